import { isComparison, isJunction, isNull, isZero, truthLiteral } from "../../syntax/forms.js";
import { withOperator } from "../../syntax/rewrite.js";
import type { Expression } from "../../syntax/tree.js";
import { graded, on, quote, type Rule } from "../rule.js";

export const assignmentForComparison: Rule = {
  name: "assignment-for-comparison",
  summary: "`=` stands where `==` was meant.",
  why: "The variable is overwritten, and the test depends only on the value assigned.",
  evidence: "near miss",
  examples: {
    flagged: ["mode = 3", "(err = TIMED_OUT)", "argc = i + 2", "kind = TOKEN && size > 0", "assert(owner = self());"],
    clean: [
      "(entry = next(dir))",
      "*to++ = *from++",
      "entry = next(dir)",
      "if (auto *w = find(k)) use(w);",
      "ready && (seen = 1)",
      "Node *DC = get(), *MI;\nif ((MI = DC)) act();",
    ],
  },
  checkPart: on(["assignment"], (part, site) => {
    const { left, right, operator } = part;
    const parent = site.parentOf(part);
    const isAssert = site.condition.kind === "assert";
    if (isAssert && operator === "|=" && parent && isComparison(parent)) {
      const consequence = "The assertion then tests the bits that it has just set.";
      return { at: part, confidence: 0.9, headline: `This sets bits in ${quote(left)}.`, consequence };
    }
    if (operator !== "=" || !site.isTested(part)) return undefined;

    let value = right;
    while (isJunction(value) && value.parens === 0) value = value.left;
    const report = {
      at: part,
      headline: `This assigns to ${quote(left)} instead of comparing it.`,
      fix: withOperator(part, "=="),
    };
    const isMacro = site.scope.macroOf(value) !== undefined && site.scope.likelyValueOf(value) === undefined;
    if (site.scope.isConstant(value) && !isMacro && value.kind !== "sizeof") {
      // `ready && (seen = 1)` and `a || (p = NULL)` set a value on the way.
      const isFlag =
        isZero(value) || isNull(value) || truthLiteral(value) !== undefined || site.scope.valueOf(value) === 1n;
      const isOnTheWay =
        (parent !== undefined && isJunction(parent) && parent.right === part) ||
        !site.leaves.some(({ test }) => test === part);
      const consequence = `The test then depends only on ${quote(right)}.`;
      return {
        ...report,
        consequence,
        confidence: graded([!isOnTheWay && site.condition.kind !== "ternary", 0.97], [isFlag, 0.2], 0.5),
      };
    }
    if (part.parens > 0 || part !== site.root) return undefined;
    if (isAssert) {
      const consequence =
        "The assertion checks only that the value is not zero, and the assignment goes with it in a release build.";
      return {
        ...report,
        consequence,
        confidence: isDropped(part.tokens.word(site.condition.keyword), value) ? 0.88 : 0.4,
      };
    }
    // Keeping the result of a call or a pointer is an old idiom; keeping a sum to test it is not.
    const isSum = value.kind === "binary" && ["+", "-"].includes(value.operator) && value.right.kind === "number";
    return { ...report, confidence: isSum && site.condition.kind === "if" ? 0.85 : 0.2, mayBeIdiom: !isSum };
  }),
};

/** A project's own assertion may run in every build, and then it is a way to keep and check a call's result. */
function isDropped(assertion: string, value: Expression): boolean {
  return value.kind === "call" ? /^(?:assert|\w*debug_?assert)$/i.test(assertion) : /assert/i.test(assertion);
}
