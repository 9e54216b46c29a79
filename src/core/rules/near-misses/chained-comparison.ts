import { isTruthValued } from "../../meaning/truth.js";
import { comparators, isComparison, isEquality, isNull } from "../../syntax/forms.js";
import { operatorToken } from "../../syntax/rewrite.js";
import { type Binary, isSame, outerTextOf, textOf } from "../../syntax/tree.js";
import { on, quote, type Rule } from "../rule.js";

export const chainedComparison: Rule = {
  name: "chained-comparison",
  summary: "The outcome of one comparison is compared again.",
  why: "`a < b < c` is `(a < b) < c`: the second comparison sees 0 or 1, not `b`.",
  evidence: "near miss",
  examples: {
    flagged: ["0 < x < 9", "NULL == actor == NULL", "mode == mode == READ", "(a < b) > 5"],
    clean: [
      "(a < 0) == (b < 0)",
      "a < 0 != b < 0",
      "std::get<0>(t) > 1",
      "(a < b) == is_reversed",
      "(a == b) == 0",
      "io::run<fast ? quick : slow>(a, b) != OK",
    ],
  },
  checkPart: on(comparators, (part, { scope }) => {
    if (!isComparison(part.left) || isTruthValued(scope, part.right)) return undefined;
    const { left: inner, right, operator } = part;
    if (inner.parens === 0 && mayBeTemplate(part, inner)) return undefined;
    const value = scope.valueOf(right);
    const isBit = right.kind === "number" && (value === 0n || value === 1n);
    const asksTruth = isBit && (isEquality(part) || (value === 0n && operator === ">"));
    if (inner.parens > 0 && (right.kind !== "number" || asksTruth)) return undefined;
    // `a < b == c` may ask whether the order is as `c` says.
    const mayBeMeant = isEquality(part) && (isBit || (!scope.isConstant(right) && !isEquality(inner)));

    let fix: string | undefined;
    if (isSame(inner.left, right) && isNull(right)) fix = `${outerTextOf(inner.right)} ${operator} ${textOf(right)}`;
    else if (isSame(inner.left, inner.right)) fix = `${outerTextOf(inner.right)} ${operator} ${outerTextOf(right)}`;
    else if (
      inner.parens === 0 &&
      !isEquality(part) &&
      operator[0] === inner.operator[0] &&
      inner.right.kind === "name" &&
      part.parens === 0
    )
      fix = `${textOf(inner)} && ${textOf(inner.right)} ${operator} ${outerTextOf(right)}`;
    const inverts = isNull(right) && operator === "==";
    return {
      at: part,
      confidence: mayBeMeant ? 0.45 : 0.96,
      headline: `This compares the outcome of ${quote(inner)}, which is 0 or 1, with ${quote(right)}.`,
      consequence: inverts
        ? `It is true exactly when ${quote(inner)} is false.`
        : `${quote(inner.right)} itself is never compared with ${quote(right)}.`,
      ...(fix && { fix }),
    };
  }),
};

/** `as<T> x`, or `size<a == b>` over several lines: nobody means a range by those. */
function mayBeTemplate({ operator, tokens }: Binary, inner: Binary): boolean {
  const isMixed = (one: string, other: string): boolean => one === "<" && other === ">";
  if (
    isMixed(inner.operator, operator) ||
    (inner.left.kind === "binary" && isMixed(inner.left.operator, inner.operator))
  )
    return true;
  const less = operatorToken(inner);
  return (
    tokens.language === "cpp" &&
    inner.operator === "<" &&
    operator !== "<" &&
    tokens.end(less - 1) === tokens.start(less)
  );
}
