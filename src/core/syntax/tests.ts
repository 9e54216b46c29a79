/** What a test says about its subject, and what holds once it has gone one way. */

import {
  type Comparator,
  functionNameOf,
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
import { childrenOf, type Expression } from "./tree.js";

/** An expression and the way it went. */
export interface Outcome {
  test: Expression;
  truth: boolean;
}

/** Without the `!`s and hints around it. */
export function bare({ test, truth }: Outcome): Outcome {
  const plain = withoutHints(test);
  return isUnary(plain, "!") ? bare({ test: plain.operand, truth: !truth }) : { test: plain, truth };
}

/** All that surely holds: both sides of a true `&&` or of a false `||`. */
export function consequencesOf(outcome: Outcome): Outcome[] {
  const { test, truth } = bare(outcome);
  if (!isJunction(test) || (test.operator === "&&") !== truth) return [{ test, truth }];
  return [...consequencesOf({ test: test.left, truth }), ...consequencesOf({ test: test.right, truth })];
}

/** The basic blocks of a condition, each with the value that helps to make the whole as given. */
export function leavesOf(outcome: Outcome): Outcome[] {
  const { test, truth } = bare(outcome);
  if (!isJunction(test)) return [{ test, truth }];
  return [...leavesOf({ test: test.left, truth }), ...leavesOf({ test: test.right, truth })];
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

export interface Access {
  pointer: Expression;
  at: Expression;
}

const readsArguments = /^(?:strlen|strn?(?:case)?cmp|strr?chr|strstr|atoi|string_view|string)$/;

/** The pointers that the expression itself reads through. `&p->m` reads nothing. */
export function accessesBy(at: Expression): Access[] {
  if (at.kind === "index" || (at.kind === "member" && at.operator === "->")) return [{ pointer: at.object, at }];
  if (isUnary(at, "*")) return [{ pointer: at.operand, at }];
  if (at.kind !== "call" || !readsArguments.test(functionNameOf(at) ?? "")) return [];
  const isBounded = /^str(?:n|ing)/.test(functionNameOf(at)!) && at.args.length > 1;
  const pointers = isBounded ? [] : functionNameOf(at)!.endsWith("chr") ? at.args.slice(0, 1) : at.args;
  return pointers.map((pointer) => ({ pointer, at }));
}

/** The accesses that happen whenever the expression runs. `isMacro` tells whose arguments may not run at all. */
export function sureAccesses(expression: Expression, isMacro: (callee: Expression) => boolean): Access[] {
  const plain = withoutHints(expression);
  if (plain.kind === "sizeof" || isUnary(plain, "&") || (plain.kind === "call" && isMacro(plain.callee))) return [];
  const children = childrenOf(plain);
  const sure = isJunction(plain) || plain.kind === "conditional" ? children.slice(0, 1) : children;
  return [...sure.flatMap((child) => sureAccesses(child, isMacro)), ...accessesBy(plain)];
}
