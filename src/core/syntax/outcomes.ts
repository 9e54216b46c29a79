/** What a test says about its subject, and what holds once it has gone one way. */

import {
  type Comparator,
  isComparison,
  isJunction,
  isNull,
  isUnary,
  isZero,
  opposite,
  orient,
  truthLiteral,
  withoutCasts,
  withoutHints,
} from "./forms.js";
import type { Expression } from "./tree.js";

/** An expression and the way it went. */
export interface Outcome {
  test: Expression;
  truth: boolean;
}

/** Without the `!`s and hints around it. */
export function bare({ test, truth }: Outcome): Outcome {
  for (test = withoutHints(test); isUnary(test, "!"); test = withoutHints(test.operand)) truth = !truth;
  return { test, truth };
}

/** All that surely holds: both sides of a true `&&` or of a false `||`. */
export function consequencesOf(outcome: Outcome): Outcome[] {
  return split(outcome, false, []);
}

/** The basic blocks of a condition, each with the value that helps to make the whole as given. */
export function leavesOf(outcome: Outcome): Outcome[] {
  return split(outcome, true, []);
}

function split(outcome: Outcome, splitsAlternatives: boolean, outcomes: Outcome[]): Outcome[] {
  const plain = bare(outcome);
  const { test, truth } = plain;
  if (isJunction(test) && (splitsAlternatives || (test.operator === "&&") === truth)) {
    split({ test: test.left, truth }, splitsAlternatives, outcomes);
    split({ test: test.right, truth }, splitsAlternatives, outcomes);
  } else outcomes.push(plain);
  return outcomes;
}

/** A basic block as `subject operator bound`. A truth test has no bound, and stands for `!= 0` or `== 0`. */
export interface Relation {
  subject: Expression;
  operator: Comparator;
  bound: Expression | undefined;
}

export function relationOf(outcome: Outcome): Relation {
  const { test, truth } = bare(outcome);
  if (!isComparison(test)) return { subject: test, operator: truth ? "!=" : "==", bound: undefined };
  const { subject, operator, bound } = orient(test);
  return { subject, operator: truth ? operator : opposite[operator], bound };
}

/** `p`, `!p`, `p == NULL`, `0 != p`. */
export function zeroTestOf(outcome: Outcome): { subject: Expression; isZero: boolean } | undefined {
  const { subject, operator, bound } = relationOf(outcome);
  const plain = bound && withoutCasts(bound);
  const isAgainstZero = !plain || isNull(plain) || isZero(plain) || truthLiteral(plain) === false;
  if (!isAgainstZero || (operator !== "==" && operator !== "!=") || isJunction(subject)) return undefined;
  return { subject, isZero: operator === "==" };
}

/** `x` for `(x = f())`. */
export function assignedOrSelf(expression: Expression): Expression {
  return expression.kind === "assignment" ? expression.left : expression;
}
