import type { Site } from "../../judging/site.js";
import { isTruthValued } from "../../meaning/truth.js";
import { comparators, isComparison, isEquality, isTest, isUnary } from "../../syntax/forms.js";
import { grouping, replacingOperator, rewrite } from "../../syntax/rewrite.js";
import { type Binary, outerTextOf, type Unary } from "../../syntax/tree.js";
import { graded, on, quote, type Report, type Rule } from "../rule.js";

export const negationPrecedence: Rule = {
  name: "negation-precedence",
  summary: "`!` applies to one operand where more was meant.",
  why: "`!` binds tighter than any comparison, arithmetic or mask, so that operand is only ever 0 or 1.",
  evidence: "near miss",
  examples: {
    flagged: ["!count > 5", "!n == 5", "!flags & 4", "!now() - started > 14400", "!n % 2"],
    clean: ["!(count > 5)", "!a == !b", "!p != is_set", "!a + !b > 1", "len + !done > cap", "!!x & 1", "!a & !b"],
  },
  checkPart: on([...comparators, "&", "%", ">>", "/", "-"], (part, site) => {
    if (!isUnary(part.left, "!") || part.left.parens > 0) return undefined;
    if (isTest(part.left.operand) || isTruthValued(site.scope, part.right)) return undefined;
    return (isComparison(part) ? compared : computed)(part, part.left, site);
  }),
};

function compared(part: Binary, negation: Unary, { scope }: Site): Report {
  const { right, operator } = part;
  const value = scope.valueOf(right);
  // `!a == 0` and `!(a == 0)` agree, and a variable on the right may hold 0 or 1.
  const mayBeMeant = isEquality(part) && (right.kind === "number" ? value! <= 1n : !scope.isConstant(right));
  const fix =
    operator === "=="
      ? rewrite(part, removing(negation), replacingOperator(part, "!="))
      : rewrite(part, ...grouping(negation.operand, right));
  return {
    at: part,
    confidence: graded([mayBeMeant, 0.45], [isTruthValued(scope, negation.operand) && isEquality(part), 0.6], 0.97),
    headline: `\`!\` applies to ${quote(negation.operand)} only, not to the comparison.`,
    consequence: `This compares 0 or 1 with ${quote(right)}.`,
    ...(operator !== "!=" && { fix }),
  };
}

function computed(part: Binary, negation: Unary, site: Site): Report | undefined {
  const { right, operator } = part;
  const headline = `\`!\` applies to ${quote(negation.operand)} only`;
  const results = [0, 1].map((truth) => quote(`${truth} ${operator} ${outerTextOf(right)}`)).join(" or ");
  const parent = site.parentOf(part);
  if (operator === "-") {
    if (!parent || !isComparison(parent) || parent.left !== part || part.parens > 0 || right.kind === "number")
      return undefined;
    return {
      at: parent,
      confidence: 0.93,
      headline: `${headline}, so the difference is never tested.`,
      consequence: `This compares ${results} with ${quote(parent.right)}.`,
      fix: rewrite(parent, removing(negation)),
    };
  }
  const isSure = site.scope.isConstant(right) || operator !== "&";
  if (!isSure && isTruthValued(site.scope, negation.operand)) return undefined;
  return {
    at: part,
    confidence: isSure ? 0.97 : 0.7,
    headline: `${headline}, not to ${quote(`${outerTextOf(negation.operand)} ${operator} ${outerTextOf(right)}`)}.`,
    consequence: `This computes ${results}.`,
    fix: rewrite(part, ...grouping(negation.operand, right)),
  };
}

function removing({ tokens, first }: Unary): { start: number; end: number; text: string } {
  return { start: tokens.start(first), end: tokens.start(first + 1), text: "" };
}
