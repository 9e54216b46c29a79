import { isBinary } from "../../syntax/forms.js";
import { grouping, operatorToken, rewrite } from "../../syntax/rewrite.js";
import { type Binary, outerTextOf } from "../../syntax/tree.js";
import { graded, on, quote, type Rule } from "../rule.js";

export const arithmeticPrecedence: Rule = {
  name: "arithmetic-precedence",
  summary: "Arithmetic groups otherwise than its numbers or its spacing suggest.",
  why: "`/` and `%` bind tighter than `+` and `-`, so `n + 7 / 8` adds nothing and `a-b % 2` takes the remainder of `b` alone.",
  evidence: "near miss",
  examples: {
    flagged: ["i < bits + 7 / 8", "(argc-first % 2) == 1", "bpp >= 1.5 * bits - 1 / 16"],
    clean: ["i < (bits + 7) / 8", "i < bits + 8 / 4", "a - b % 2 == 1", "x < a + 1.0 / 8"],
  },
  checkPart: on(["+", "-"], (part, { scope }) => {
    if (!isBinary(part.right, "/", "%") || part.right.parens > 0) return undefined;
    const { left, right } = part;
    const [dividend, divisor] = [scope.valueOf(right.left), scope.valueOf(right.right)];
    const isZero = right.operator === "/" && right.left.kind === "number" && dividend! > 0n && dividend! < divisor!;
    if (!isZero && (isSpaced(part) || !isSpaced(right))) return undefined;
    // Only `n + 7 / 8` is surely an attempt to round up; `1 / 16` may have been meant as a fraction.
    if (isZero && (part.operator === "-" || dividend! + 1n !== divisor || dividend === 1n))
      return { at: right, confidence: 0.92, headline: `${quote(right)} divides integers, so it is 0.` };
    const meant = quote(`${outerTextOf(left)} ${part.operator} ${outerTextOf(right.left)}`);
    return {
      at: part,
      confidence: graded([isZero, 0.95], [right.operator === "%", 0.88], 0.6),
      headline: `\`${right.operator}\` applies to ${quote(right.left)} only, not to ${meant}.`,
      consequence: isZero ? `${quote(right)} is 0.` : "The spacing suggests otherwise.",
      fix: rewrite(part, ...grouping(left, right.left)),
    };
  }),
};

function isSpaced(expression: Binary): boolean {
  const [{ tokens }, token] = [expression, operatorToken(expression)];
  return tokens.end(token - 1) < tokens.start(token) || tokens.end(token) < tokens.start(token + 1);
}
