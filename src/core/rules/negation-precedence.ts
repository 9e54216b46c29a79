import { isBinary, isComparison, isTest, isUnary } from "../syntax/forms.js";
import { quote, type Rule } from "./rule.js";

export const negationPrecedence: Rule = {
  name: "negation-precedence",
  summary: "`!` applies to one operand where more was meant.",
  why: "`!` binds tighter than any comparison, arithmetic or mask, so that operand is only ever 0 or 1.",
  evidence: "near miss",
  examples: { flagged: ["!count > 5", "!now() - started > 14400"], clean: ["!(count > 5)", "!a == !b"] },
  checkPart(part) {
    if (!isComparison(part) && !isBinary(part, "-", "&")) return undefined;
    const { left, right } = part;
    if (!isUnary(left, "!") || left.parens > 0 || isTest(left.operand) || isTest(right)) return undefined;
    return {
      at: part,
      confidence: 0.9,
      headline: `\`!\` applies to ${quote(left.operand)} only.`,
      consequence: `This uses 0 or 1 in its place.`,
      fix: `!(${part.tokens.spell(left.first + 1, part.last)})`,
    };
  },
};
