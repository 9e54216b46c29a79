import { isLoop } from "../../flow/branches.js";
import { valueBehind } from "../../flow/stores.js";
import type { Site } from "../../judging/site.js";
import { isUnsigned } from "../../meaning/types.js";
import { isBinary, isZero, orderings, orient, withoutCasts } from "../../syntax/forms.js";
import { assignedOrSelf, relationOf } from "../../syntax/outcomes.js";
import { type Expression, isSame, outerTextOf } from "../../syntax/tree.js";
import { graded, on, quote, type Rule } from "../rule.js";

export const unsignedBelowZero: Rule = {
  name: "unsigned-below-zero",
  summary: "An unsigned value is tested for being negative.",
  why: "It never is: an error code stored in it, or a difference below zero, has wrapped round to a large number.",
  evidence: "proof",
  examples: {
    flagged: [
      "size_t n = read(fd, b, 4);\nif (n < 0) return;",
      "unsigned i;\nfor (i = 9; i >= 0; i--) act(i);",
      "size_t have = get(), want = get();\nif (have - want < 0) act();",
    ],
    clean: [
      "size_t n = get();\nif (n < 0 || n > MAX) return;",
      "size_t n = get();\nif (n <= 0) return;",
      "ssize_t n = read(fd, b, 4);\nif (n < 0) return;",
      "uint8_t a = get(), b = get();\nif (a - b < 0) act();",
    ],
  },
  checkPart: on(orderings, (part, site) => {
    const { subject, operator, bound } = orient(part);
    if (!isZero(bound) || !isUnsigned(site.scope.typeOf(subject))) return undefined;
    if (site.body?.extent.generic || site.scope.valueOf(subject) !== undefined) return undefined;
    if (operator === "<=" || operator === ">") {
      if (!isBinary(subject, "-")) return undefined;
      const [one, other] = [subject.left, subject.right].map(outerTextOf);
      return {
        at: part,
        confidence: 0.55,
        headline: `${quote(subject)} is unsigned, so it wraps round when ${quote(subject.right)} is the larger.`,
        consequence: `This is the same as ${quote(`${one} ${operator === ">" ? "!=" : "=="} ${other}`)}.`,
        ...(subject.left.kind !== "binary" && { fix: `${one} ${operator} ${other}` }),
      };
    }
    const { kind } = site.condition;
    const source = withoutCasts(valueBehind(site, subject));
    const mayBeNegative = source !== subject && source.kind === "call" && !isUnsigned(site.scope.typeOf(source));
    const missed = mayBeNegative && `A negative result of ${quote(`${outerTextOf(source.callee)}()`)} is missed.`;
    const consequence = isLoop(site.condition) ? "It cannot end the loop." : missed;
    return {
      at: part,
      confidence: graded(
        [hasUpperBound(part, subject, site) || kind === "assert", 0.2],
        [consequence || isBinary(source, "-"), 0.94],
        [source.kind === "call" && operator === "<", 0.8],
        0.5,
      ),
      headline: `${quote(assignedOrSelf(subject))} is unsigned, so ${quote(part)} is always ${operator === ">="}.`,
      ...(consequence && { consequence }),
    };
  }),
};

/** `n < 0 || n > MAX` catches a wrapped value all the same. */
function hasUpperBound(part: Expression, subject: Expression, site: Site): boolean {
  return (site.chainAround(part)?.operands ?? []).some((test) => {
    const relation = relationOf({ test, truth: true });
    return (
      test !== part &&
      relation.bound &&
      [relation.subject, relation.bound].some((side) => isSame(withoutCasts(side), assignedOrSelf(subject)))
    );
  });
}
