import { isTruthValued } from "../../meaning/truth.js";
import { isBinary, isTest } from "../../syntax/forms.js";
import { graded, quote, type Rule } from "../rule.js";

export const ternaryPrecedence: Rule = {
  name: "ternary-precedence",
  summary: "A `?:` tests a whole sum or mask, where only its last operand was meant.",
  why: "`?:` binds more loosely than arithmetic, so `n + wide ? 2 : 1` is `(n + wide) ? 2 : 1` and `n` is never added.",
  evidence: "near miss",
  examples: {
    flagged: ["size = n + is_wide ? 2 : 1;", "set(BASE | (i == current) ? ON : OFF);", "len = 4 + extra ? 8 : 0;"],
    clean: [
      "size = n + (is_wide ? 2 : 1);",
      "x = flags & BIG ? 8 : 4;",
      "x = a - b ? 1 : 0;",
      "x = is_a | is_b ? 1 : 0;",
    ],
  },
  check({ root, condition, scope }) {
    if (condition.kind !== "ternary" || root.parens > 0 || !isBinary(root, "+", "-", "*", "|", "<<")) return undefined;
    const { left, right, operator } = root;
    if (isTruthValued(scope, left)) return undefined;
    // `4 + n` and `FLAG | n` are hardly ever zero.
    const isNeverZero = scope.isConstant(left) && !scope.isConstant(right) && (operator === "+" || operator === "|");
    const endsInTest = isTest(right) || (isTruthValued(scope, right) && !scope.isConstant(right));
    if (!isNeverZero && !endsInTest && operator !== "+") return undefined;
    return {
      at: root,
      confidence: graded([endsInTest, 0.95], [isNeverZero, 0.9], 0.5),
      headline: `The \`?\` tests all of ${quote(root)}, not just ${quote(right)}.`,
      consequence: `${quote(left)} is no part of the result; put the \`?:\` in parentheses.`,
    };
  },
};
