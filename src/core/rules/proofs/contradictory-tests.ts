import { canHoldTogether } from "../../meaning/logic.js";
import { isComparison, isEquality } from "../../syntax/forms.js";
import { withOperator } from "../../syntax/rewrite.js";
import { type Expression, isSame } from "../../syntax/tree.js";
import { graded, quote, type Rule } from "../rule.js";

export const contradictoryTests: Rule = {
  name: "contradictory-tests",
  summary: "Tests joined by `&&` can never all hold, or tests joined by `||` can never all fail.",
  why: "The condition has the same value for every input. Usually `&&` and `||` were swapped.",
  evidence: "proof",
  examples: {
    flagged: [
      "n < 0 && n > 9",
      "k != 1 || k != 2",
      "mode != MODE_A || mode != MODE_B",
      "n != 0 && n < 7 && n > 12",
      'strcmp(s, "a") || strcmp(s, "b")',
      "lo > x && x > lo",
    ],
    clean: [
      "a != 1 || b != 2",
      "*p++ == 'a' && *p++ == 'b'",
      "double x = get();\nif (x < 0 || x >= 0) act();",
      "x > 0 && x < 1",
      "n == 0 && refill(&n) && n > 0",
      "n == -1 && n > 5",
      "#define RN (op >> 8)\n#define RM (op >> 4)\n\nreg != RN || reg != RM",
      "#define NONE (~0u)\n\nn > 8 && n < NONE",
      "v[i] >= 0 || v[i] <= 0",
    ],
  },
  check(site) {
    for (const { junction, operands } of site.chains) {
      const truth = junction.operator === "&&";
      const conflict = (tests: Expression[]): boolean =>
        !canHoldTogether(
          site.scope,
          tests.map((test) => ({ test, truth })),
          "distinct",
        );
      if (!conflict(operands)) continue;
      const core = operands.reduce((kept, operand) => {
        const fewer = kept.filter((each) => each !== operand);
        return conflict(fewer) ? fewer : kept;
      }, operands);
      const [first, second] = core;
      if (!first || !second) continue;
      const type = site.scope.typeOf(isComparison(first) ? first.left : first);
      // `x < 0 || x >= 0` is false for NaN.
      const mayTestNaN =
        !type &&
        !truth &&
        isComparison(first) &&
        isComparison(second) &&
        !isEquality(first) &&
        !isEquality(second) &&
        isSame(first.right, second.right);
      const isOverloaded =
        type?.kind === "record" && !/string/i.test(type.name) && (isComparison(first) || !site.isTested(junction));
      return {
        at: junction,
        confidence: graded(
          [mayTestNaN || isOverloaded, 0.5],
          [site.condition.kind === "assert" && site.isCpp, 0.85],
          0.97,
        ),
        headline: `${junction === site.root ? "This" : quote(junction)} is always ${!truth}.`,
        consequence: truth
          ? `${core.map(quote).join(" and ")} cannot ${core.length === 2 ? "both" : "all"} hold.`
          : `At least one of ${core.map(quote).join(" and ")} always holds.`,
        ...(operands.length === 2 &&
          site.isTested(junction) &&
          isComparison(first) &&
          isComparison(second) && { fix: withOperator(junction, truth ? "||" : "&&") }),
      };
    }
    for (const { junction, operands } of site.chains) {
      const [low, high] = operands;
      if (junction.operator === "&&" && low && high && isOutsideBoth(low, high))
        return {
          at: junction,
          confidence: 0.9,
          headline: "This is always false.",
          consequence: "No value is below the minimum and above the maximum at once.",
          ...(operands.length === 2 && { fix: withOperator(junction, "||") }),
        };
    }
    return undefined;
  },
};

/** `x < FOO_MIN && x > FOO_MAX`, whatever their values. */
function isOutsideBoth(one: Expression, other: Expression): boolean {
  const [first, second] = [one, other].map((test) => {
    if (!isComparison(test) || (test.operator !== "<" && test.operator !== ">")) return undefined;
    const [less, greater] = test.operator === "<" ? [test.left, test.right] : [test.right, test.left];
    return { less, greater };
  });
  if (!first || !second) return false;
  const [below, above] = isSame(first.less, second.greater) ? [first, second] : [second, first];
  const [minimum, maximum] = [below.greater, above.less].map(({ tokens, first, last }) =>
    tokens.canonical(first, last).toLowerCase(),
  );
  return isSame(below.less, above.greater) && minimum!.includes("min") && minimum!.replace("min", "max") === maximum;
}
