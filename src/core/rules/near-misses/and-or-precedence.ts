import type { Site } from "../../judging/site.js";
import { formOf } from "../../blocks/normalise.js";
import { accessesBy } from "../../syntax/accesses.js";
import { isBinary, isJunction, type Junction, lastNameOf, operandsOf } from "../../syntax/forms.js";
import { bare, relationOf, zeroTestOf } from "../../syntax/outcomes.js";
import { grouping, rewrite } from "../../syntax/rewrite.js";
import { type Expression, isSame, keyOf, partsOf } from "../../syntax/tree.js";
import { on, quote, type Report, type Rule } from "../rule.js";

export const andOrPrecedence: Rule = {
  name: "and-or-precedence",
  summary: "`&&` and `||` are mixed without parentheses, and a test is cut off from its partner.",
  why: "`&&` binds tighter than `||`, so in `p && p->a || p->b` the guard covers only the first alternative.",
  evidence: "near miss",
  examples: {
    flagged: [
      "p && p->a || p->b",
      "enabled && x != oldX || y != oldY",
      "n == 2 && is_int(a) || is_real(a)",
      "!valid(a) || !valid(b) && !valid(c)",
    ],
    clean: [
      "p && (p->a || p->b)",
      "a && b || c && d",
      "c >= 'a' && c <= 'z' || c == '_'",
      "(p && p->a) || q->b",
      "a > b || a == b && tie",
      "width != 720 || height != 486 && height != 576",
      "tag == MARKER && data == START || tag == HEADER",
    ],
  },
  checkPart: on(["||"], (part, site) => {
    const { left, right } = part;
    const isLoose = (side: Expression): side is Junction => isBinary(side, "&&") && side.parens === 0;
    if (isLoose(left) && !isJunction(right))
      return lostGuard(part, left, right, site) ?? cutOff(part, left, left.right, right);
    if (!isLoose(right) || isLoose(left)) return undefined;
    const neighbour = isBinary(left, "||") && left.parens === 0 ? left.right : left;
    return isJunction(neighbour) ? undefined : cutOff(part, right, operandsOf(right, "&&")[0]!, neighbour);
  }),
};

function lostGuard(part: Junction, guarded: Junction, outside: Expression, { scope }: Site): Report | undefined {
  const accesses = partsOf(outside).flatMap(accessesBy);
  for (const operand of operandsOf(guarded.left, "&&")) {
    const test = zeroTestOf({ test: operand, truth: true });
    if (!test || test.isZero || !accesses.some(({ pointer }) => isSame(pointer, test.subject))) continue;
    if (scope.typeOf(test.subject)?.kind === "record") continue;
    return {
      at: part,
      confidence: 0.95,
      headline: `The null check of ${quote(test.subject)} does not cover ${quote(outside)}.`,
      consequence:
        "`&&` binds tighter than `||`, so that part runs exactly when the rest is false, null pointer included.",
      fix: rewrite(part, ...grouping(guarded.right, outside)),
    };
  }
  return undefined;
}

/** `inner` is within the `&&` and stands next to its twin `outer`. */
function cutOff(part: Junction, conjunction: Junction, inner: Expression, outer: Expression): Report | undefined {
  if (isJunction(inner) || !areTwins(inner, outer)) return undefined;
  const rest = operandsOf(conjunction, "&&").filter((operand) => operand !== inner);
  const subjectOf = (test: Expression): string => keyOf(relationOf({ test, truth: true }).subject);
  // `c >= 'a' && c <= 'z' || c == '_'` and `c == 'a' || c == 'b' && more` are complete as they are.
  const isAboutOne = new Set([inner, outer, ...rest].map(subjectOf)).size < rest.length + 2;
  const allAlike = rest.every((operand) => areTwins(operand, inner));
  const [from, to] = inner.first < outer.first ? [inner, outer] : [outer, inner];
  return {
    at: part,
    confidence: isAboutOne ? 0.5 : 0.82,
    headline: `${quote(rest.at(-1)!)} goes with ${quote(inner)} only, not with ${quote(outer)}.`,
    consequence: `\`&&\` binds tighter than \`||\`, so ${quote(outer)} is enough by itself. If that is meant, parentheses would show it.`,
    ...(!allAlike && { fix: rewrite(part, ...grouping(from, to)) }),
    mayBeIdiom: true,
  };
}

/** Alike in form, and more than bare names: `x != oldX` and `y != oldY`, or `is_int(a)` and `is_real(a)`. */
function areTwins(one: Expression, other: Expression): boolean {
  if (formOf(one).text !== formOf(other).text) return false;
  const [first, second] = [one, other].map((test) => bare({ test, truth: true }).test);
  if (first!.kind !== "call" || second!.kind !== "call")
    return first!.kind === "binary" && first!.parens === second!.parens;
  const sameArguments = first!.args.length > 0 && first!.args.map(keyOf).join() === second!.args.map(keyOf).join();
  return sameArguments || lastNameOf(first!.callee) === lastNameOf(second!.callee);
}
