import { compare } from "../../meaning/logic.js";
import { rangeOf } from "../../meaning/types.js";
import { comparators, isEquality, isJunction, isTest, orient } from "../../syntax/forms.js";
import { assignedOrSelf } from "../../syntax/outcomes.js";
import { textOf } from "../../syntax/tree.js";
import { on, quote, type Rule } from "../rule.js";

export const outOfTypeRange: Rule = {
  name: "out-of-type-range",
  summary: "A value is compared with a constant that its type cannot hold.",
  why: "The outcome is the same for every input. The variable is too narrow, or it is the wrong one.",
  evidence: "proof",
  examples: {
    flagged: [
      "uint8_t b = get();\nif (b > 300) act();",
      "bool ok = get();\nif (ok == -1) act();",
      "char c;\nwhile ((c = getchar()) != EOF) act(c);",
      "uint16_t n = get();\nif (n == -1) act();",
      "bool send(void);\n\nsend() < 0",
    ],
    clean: [
      "long v = get();\nif (v > INT_MAX) act();",
      "sizeof(long) == 8",
      "unsigned n = get();\nif (n == -1) act();",
      "uint8_t b = get();\nif (b == 255) act();",
      "typedef int BOOL;\n\nBOOL ok = get();\nif (ok == -1) act();",
      "int8_t reg = get();\nif (reg == 0xFFFFFFFF) act();",
      "bool poll(int ms);\n\npoll(fds, 1, -1) < 0",
    ],
  },
  checkPart: on(comparators, (part, site) => {
    const { scope, condition } = site;
    const { subject, operator, bound } = orient(part);
    if (isTest(subject) || subject.kind === "cast" || site.body?.extent.generic) return undefined;
    const value = scope.valueOf(bound);
    // Every type can hold 0 and 1.
    if (value === undefined || (isEquality(part) && (value === 0n || value === 1n))) return undefined;
    const type = scope.typeOf(subject);
    // From `int` up, a constant is converted to the variable's type.
    const range = type?.kind === "bool" || (type?.kind === "integer" && type.mostBits < 32) ? rangeOf(type) : undefined;
    if (!range || scope.valueOf(subject) !== undefined) return undefined;
    const name = quote(assignedOrSelf(subject));
    if (
      type?.kind === "integer" &&
      type.signed === undefined &&
      type.mostBits === 8 &&
      textOf(bound) === "EOF" &&
      subject.kind === "assignment"
    ) {
      const consequence =
        "Where `char` is unsigned the end of input is never seen, and elsewhere the byte 0xFF passes for it.";
      return {
        at: part,
        confidence: 0.88,
        headline: `${name} is a \`char\`, which cannot hold both \`EOF\` and every byte.`,
        consequence,
      };
    }
    const [least, most] = range;
    // A negative value is converted to an unsigned constant's type.
    if (least < 0n && value >= 2n ** 31n) return undefined;
    const outcome = compare(least, operator, value);
    const isConstant = isEquality(part) ? value < least || value > most : outcome === compare(most, operator, value);
    if (!isConstant || (value === 0n && type?.kind !== "bool")) return undefined;
    // `b <= 255` and a limit kept in a macro are precautions against a later change of type.
    const isLoop = condition.kind === "for" || condition.kind === "while";
    const parent = site.parentOf(part);
    const isPrecaution =
      !isEquality(part) &&
      !isLoop &&
      type?.kind !== "bool" &&
      (bound.kind !== "number" || value <= most + 1n || (parent !== undefined && isJunction(parent)));
    return {
      at: part,
      confidence: isPrecaution || condition.kind === "assert" ? 0.45 : 0.92,
      headline: `${name} ${type?.kind === "bool" ? "is a `bool`" : `can hold only ${least} to ${most}`}, so ${quote(part)} is always ${outcome}.`,
    };
  }),
};
