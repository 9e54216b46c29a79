import { jumpsAway } from "../../flow/branches.js";
import { lastStoreTo } from "../../flow/stores.js";
import type { Site } from "../../judging/site.js";
import {
  comparators,
  isBinary,
  isComparison,
  isEquality,
  isLiteral,
  isUnary,
  isZero,
  orient,
} from "../../syntax/forms.js";
import { consequencesOf, zeroTestOf } from "../../syntax/outcomes.js";
import { T } from "../../syntax/token-kinds.js";
import { type Expression, isSame, type Name, textOf } from "../../syntax/tree.js";
import { on, quote, type Report, type Rule } from "../rule.js";

export const pointerForValue: Rule = {
  name: "pointer-for-value",
  summary: "A pointer is tested where the value that it points to was meant.",
  why: "A pointer is never negative, never equals a character, and does not become null by moving.",
  evidence: "proof",
  examples: {
    flagged: [
      "void f(char *s) { if (s == '\\0') act(); }",
      "void f(int *length) { if (length <= 0) act(); }",
      "void f(char *s) { if (s && (s + 1)) act(); }",
      "void f(struct mode *m) { while (m && strcmp(m->name, name)) m++; }",
      "void f(char *s) { char *end = s + span(s); if (!end) return; }",
      "void f(const char *url) { if (!url || *url) return; act(url); }",
    ],
    clean: [
      "void f(char *s) { if (s == 0 || *s == '\\0') act(); }",
      "void f(char *s) { if (s == (char *)-1 || s - base < 0) act(); }",
      "void f(char *s) { while (s) { s++; s = strchr(s, ','); } }",
      "void f(char *s) { char *end; strtol(s, &end, 10); if (!end || *end) return; }",
      "void f(char *s) { char *end = s + span(s); if (!next(&end) || !end) return; }",
      "void f(struct op *op) { while (op) { if (!op->name) break; op++; } }",
    ],
  },
  checkPart: on([...comparators, "+"], (part, site) => {
    const { scope } = site;
    if (
      isBinary(part, "+") &&
      site.isTested(part) &&
      part.right.kind === "number" &&
      scope.typeOf(part)?.kind === "pointer"
    )
      return {
        at: part,
        confidence: 0.94,
        headline: `${quote(part)} is a pointer, and never null.`,
        consequence: "What it points to may have been meant.",
      };
    if (!isComparison(part)) return undefined;
    const { subject, operator, bound } = orient(part);
    if (
      !isLiteral(bound) ||
      (isEquality(part) && isZero(bound)) ||
      scope.typeOf(subject)?.kind !== "pointer" ||
      subject.kind === "cast"
    )
      return undefined;
    const pointee = scope.pointee(scope.typeOf(subject)!);
    const isNumber = pointee?.kind === "integer" && (bound.kind === "char" || pointee.leastBits > 8);
    return {
      at: subject,
      confidence: isNumber || operator === "<" || operator === ">=" ? 0.92 : 0.5,
      headline: `${quote(subject)} is a pointer, but it is compared with the ${bound.kind === "char" ? "character" : "number"} ${quote(bound)}.`,
      ...(isNumber && (subject.kind === "name" || subject.kind === "member") && { fix: `*${textOf(subject)}` }),
    };
  }),
  check(site) {
    const { root, condition } = site;
    const isLoop = condition.kind === "while" || condition.kind === "for";
    if (!site.body || (!isLoop && condition.kind !== "if")) return undefined;
    for (const outcome of isLoop ? consequencesOf({ test: root, truth: true }) : site.leaves) {
      const pointer = zeroTestOf(outcome)?.subject;
      if (pointer?.kind !== "name") continue;
      const isRead = site.parts.some(
        (part) =>
          (isUnary(part, "*") && isSame(part.operand, pointer)) ||
          (part.kind === "index" && isSame(part.object, pointer)),
      );
      const whenNotRead = isLoop ? onlyStepped : computed;
      const report = (isRead ? missingNegation : whenNotRead)(pointer, site);
      if (report) return report;
    }
    return undefined;
  },
};

function isLocalPointer(pointer: Name, { scope }: Site): boolean {
  return scope.localOf(pointer) !== undefined && scope.typeOf(pointer)?.kind === "pointer";
}

function onlyStepped(pointer: Name, site: Site): Report | undefined {
  if (!isLocalPointer(pointer, site)) return undefined;
  const { body, statement, root } = site;
  const { tokens } = pointer;
  const mentions = body!
    .mentionsBetween(pointer.name, root.last + 1, statement!.last)
    .filter((token) => tokens.kind(token - 1) !== T.Member);
  const isStep = (token: number): boolean =>
    tokens.kind(token + 1) === T.Step ||
    (tokens.kind(token - 1) === T.Step && tokens.kind(token + 1) !== T.Member) ||
    (tokens.is(token + 1, "+=") && tokens.kind(token - 1) !== T.Star);
  if (
    !mentions.some(isStep) ||
    mentions.some((token) => tokens.is(token + 1, "=") && tokens.kind(token - 1) !== T.Star) ||
    body!.escapes(pointer.name)
  )
    return undefined;
  // `p && p->name` has the real end test beside it, and `p && n--` a count.
  const others = consequencesOf({ test: root, truth: true }).filter(
    (outcome) => zeroTestOf(outcome)?.subject !== pointer,
  );
  let breaks = false;
  for (let token = root.last; token <= statement!.last; token++) breaks ||= tokens.kind(token) === T.Break;
  const element = site.scope.pointee(site.scope.typeOf(pointer)!);
  // A loop over text meets a character that ends it.
  const isText = element?.kind === "integer" && element.mostBits === 8;
  const endsAnyway =
    breaks ||
    isText ||
    others.some(({ test }) => !(isComparison(test) && test.left.kind === "call") && test.kind !== "call");
  return {
    at: pointer,
    confidence: endsAnyway ? 0.3 : 0.84,
    headline: `This loop only moves ${quote(pointer)} along, so it never becomes null.`,
    consequence: "What it points to was probably meant.",
  };
}

function computed(pointer: Name, site: Site): Report | undefined {
  const value = lastStoreTo(site, pointer, (tokens, token) => tokens.kind(token) === T.Sign)?.value;
  if (!value || !isBinary(value, "+") || !isLocalPointer(pointer, site) || site.scope.typeOf(value)?.kind !== "pointer")
    return undefined;
  const isTestedBefore =
    value.left.kind === "call" && site.body!.mentionsBetween(textOf(value.left.callee), 0, value.first - 1).length > 0;
  const isText = !isTestedBefore && (value.right.kind === "call" || value.left.kind === "call");
  return {
    at: pointer,
    confidence: isText ? 0.88 : 0.5,
    headline: `${quote(pointer)} is never null here: line ${site.lineOf(value)} sets it to ${quote(value)}.`,
    consequence:
      value.left.kind === "call"
        ? `A null result of ${quote(value.left)} is missed.`
        : `${quote(`*${pointer.name}`)} may have been meant.`,
  };
}

/** `if (!s || *s) return;` goes on only with an empty string. */
function missingNegation(pointer: Name, site: Site): Report | undefined {
  const { root, scope, body, statement } = site;
  const branch = statement!.children[0];
  if (
    !isBinary(root, "||") ||
    !branch ||
    !jumpsAway(root.tokens, branch) ||
    !isLocalPointer(pointer, site) ||
    scope.localOf(pointer)!.statement ||
    body!.mentionsOf(pointer.name).some((token) => root.tokens.is(token + 1, "=")) ||
    body!.escapes(pointer.name)
  )
    return undefined;
  const [first, second] = [root.left, root.right].map((test) => zeroTestOf({ test, truth: true }));
  const read: Expression | undefined = second?.subject;
  if (
    !first?.isZero ||
    !read ||
    second!.isZero ||
    !isUnary(read, "*") ||
    !scope.localOf(pointer)!.declaration.qualifiers.includes("const")
  )
    return undefined;
  const type = scope.typeOf(read);
  if (type?.kind !== "integer" || type.mostBits !== 8) return undefined;
  return {
    at: root.right,
    confidence: 0.88,
    headline: `This gives up on every ${quote(pointer)} that is not empty.`,
    consequence: "The code after it runs only for an empty string.",
    fix: `!${textOf(read)}`,
  };
}
