import { isTruthValued } from "../../meaning/truth.js";
import { bitwise, isBinary, isComparison, looksConstant } from "../../syntax/forms.js";
import { grouping, rewrite } from "../../syntax/rewrite.js";
import { outerTextOf } from "../../syntax/tree.js";
import { on, quote, type Rule } from "../rule.js";

export const maskPrecedence: Rule = {
  name: "mask-precedence",
  summary: "A comparison is made before the mask that it was meant to follow.",
  why: "`==` and `<` bind tighter than `&`, `|` and `^`, so the value is masked with 0 or 1.",
  evidence: "near miss",
  examples: {
    flagged: ["flags & 4 == 0", "type & PASS == PASS", "0 != flags & DIRTY"],
    clean: [
      "(flags & 4) == 0",
      "(a == 1) & (b == 2)",
      "a == 1 & b == 2",
      "flags & 1 << n",
      "addr == (ElfW(Addr)) &table[i]",
    ],
  },
  checkPart: on(bitwise, (part, { scope }) => {
    const { left, right, operator } = part;
    const [comparison, other] = isComparison(right) && right.parens === 0 ? [right, left] : [left, right];
    if (!isComparison(comparison) || comparison.parens > 0 || isTruthValued(scope, other)) return undefined;
    const [from, to] = comparison === right ? [left, comparison.left] : [comparison.right, right];
    const hasMask = looksConstant(to) || looksConstant(from) || isBinary(to, "<<");
    return {
      at: part,
      confidence: hasMask || operator === "&" ? 0.96 : 0.6,
      headline: `${quote(comparison)} is computed before the \`${operator}\`.`,
      consequence: `${quote(other)} is combined with 0 or 1, and ${quote(`${outerTextOf(from)} ${operator} ${outerTextOf(to)}`)} is never tested.`,
      fix: rewrite(part, ...grouping(from, to)),
    };
  }),
};
