import type { Site } from "../../judging/site.js";
import { equalities, isEquality, isJunction, isNull, isUnary, isZero, orient } from "../../syntax/forms.js";
import { type Expression, textOf } from "../../syntax/tree.js";
import { graded, on, quote, type Rule } from "../rule.js";

export const addressAsTruth: Rule = {
  name: "address-as-truth",
  summary: "An array, a function or an address is tested for null.",
  why: "It never is null. Its contents, or a call, were probably meant.",
  evidence: "proof",
  examples: {
    flagged: [
      "char b[8];\nif (!b) return;",
      "static int is_ready(void) { return 1; }\n\nis_ready",
      "struct user { char name[32]; };\n\nstruct user *u = get();\nif (u->name) act();",
      "&buffer.length && more",
    ],
    clean: [
      "void f(char b[8]) { if (!b) return; }",
      "char b[8];\nif (!b[0]) return;",
      "int (*hook)(void) = get();\nif (hook) hook();",
      "extern int hook(void) __attribute__((weak));\n\nhook",
      "static int jobs[2];\nint PREFIX(run)(int *jobs) { return jobs ? 1 : 0; }\n\nready",
      "static int src(void) { return 1; }\n\nEACH_SOURCE(op, src) { if (src == 0) act(); }",
    ],
  },
  checkPart: on([...equalities, "name", "member", "unary"], (part, site) => {
    const comparison = isEquality(part) ? orient(part) : undefined;
    const isNullTest = comparison && (isNull(comparison.bound) || isZero(comparison.bound));
    const subject = isNullTest ? comparison.subject : part;
    if (subject.kind !== "name" && subject.kind !== "member" && !isUnary(subject, "&")) return undefined;
    const what = isNullTest || site.isTested(part) ? neverNull(subject, site) : undefined;
    // A macro named like a hint may take an address, as `static_branch_unlikely(&key)` does.
    if (!what || !site.body || site.parentOf(part)?.kind === "call") return undefined;
    const parent = site.parentOf(site.parentOf(part)?.kind === "unary" ? site.parentOf(part)! : part);
    return {
      at: part,
      confidence: graded([site.condition.kind === "assert", 0.25], [parent && isJunction(parent), 0.86], 0.93),
      headline: `${quote(subject)} is ${what}, so it is never null.`,
      consequence:
        what === "a function"
          ? "A call may have been meant."
          : "The test has no effect: drop it, or test what was meant.",
    };
  }),
};

function neverNull(subject: Expression, { scope, body }: Site): string | undefined {
  if (isUnary(subject, "&")) {
    const { operand } = subject;
    // A weak symbol's address may be null, and so may that of a reference to nothing or of a first field.
    const local = scope.localOf(operand)?.declaration;
    const isObject =
      operand.kind === "member"
        ? operand.operator === "." || !scope.isCpp
        : local && !local.reference && !local.qualifiers.includes("extern");
    return isObject && body ? "an address" : undefined;
  }
  const type = scope.typeOf(subject);
  const declarations = type?.kind === "array" || type?.kind === "function" ? scope.declarationsOf(subject) : [];
  if (declarations.length === 0) return undefined;
  // A typedef may hide an array, which a parameter receives as a pointer.
  if (type?.kind === "array")
    return declarations.every(
      (each) => each.type.kind === "array" && (each.type.size || !each.qualifiers.includes("extern")),
    )
      ? "an array"
      : undefined;
  // Only one that is defined here is surely no weak symbol.
  const isDefined =
    subject.kind === "name" &&
    declarations.every(
      ({ qualifiers, type: declared }) => qualifiers.includes("static") && declared.kind === "function",
    );
  // A macro may have declared a variable of that name.
  const isVariable = (token: number): boolean =>
    subject.tokens.is(token + 1, "=") || body!.statementAt(token).kind === "other-compound";
  return isDefined &&
    body &&
    !scope.isCpp &&
    !scope.localOf(subject) &&
    !body.mentionsOf(textOf(subject)).some(isVariable)
    ? "a function"
    : undefined;
}
