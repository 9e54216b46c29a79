/** Questions about an expression that its syntax alone answers. */

import type { Binary, Expression, Unary } from "./tree.js";

export const equalities = ["==", "!="] as const;
export const orderings = ["<", "<=", ">", ">="] as const;
export const comparators = [...equalities, ...orderings] as const;
export const junctions = ["&&", "||"] as const;
export const bitwise = ["&", "|", "^"] as const;
type Arithmetic = "+" | "-" | "*" | "/" | "%" | "<<" | ">>";

/** What sort of expression one is: its operator if it is binary, and else its kind. */
export type Label =
  | Exclude<Expression["kind"], "binary">
  | (typeof comparators | typeof junctions | typeof bitwise)[number]
  | Arithmetic
  | ",";
export type Labelled<Wanted extends Label> = Wanted extends Expression["kind"]
  ? Expression & { kind: Wanted }
  : Binary & { operator: Wanted };

export function labelOf(expression: Expression): string {
  return expression.kind === "binary" ? expression.operator : expression.kind;
}

export type Comparator = (typeof comparators)[number];
export type Comparison = Binary & { operator: Comparator };
export type Junction = Binary & { operator: "&&" | "||" };

/** `a < b` is `b > a`. */
export const mirrored: Record<Comparator, Comparator> = {
  "==": "==",
  "!=": "!=",
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
};
/** `!(a < b)` is `a >= b`, for integers. */
export const opposite: Record<Comparator, Comparator> = {
  "==": "!=",
  "!=": "==",
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
};

export function isBinary<const Operator extends string>(
  expression: Expression,
  ...operators: Operator[]
): expression is Binary & { operator: Operator } {
  return expression.kind === "binary" && operators.includes(expression.operator as Operator);
}

export function isUnary<const Operator extends string>(
  expression: Expression,
  operator: Operator,
): expression is Unary & { operator: Operator } {
  return expression.kind === "unary" && expression.operator === operator;
}

export function isComparison(expression: Expression): expression is Comparison {
  if (expression.kind !== "binary") return false;
  const { operator } = expression;
  return (
    operator === "==" ||
    operator === "!=" ||
    operator === "<" ||
    operator === ">" ||
    operator === "<=" ||
    operator === ">="
  );
}

export function isEquality(expression: Expression): expression is Binary & { operator: "==" | "!=" } {
  return expression.kind === "binary" && (expression.operator === "==" || expression.operator === "!=");
}

export function isJunction(expression: Expression): expression is Junction {
  return expression.kind === "binary" && (expression.operator === "&&" || expression.operator === "||");
}

/** A comparison, `!`, `&&` or `||`: its value is 0 or 1. */
export function isTest(expression: Expression): boolean {
  return isComparison(expression) || isJunction(expression) || isUnary(expression, "!");
}

/** The operands of `a && b && c`, however it is parenthesised. */
export function operandsOf(expression: Expression, operator: string, operands: Expression[] = []): Expression[] {
  if (expression.kind === "binary" && expression.operator === operator) {
    operandsOf(expression.left, operator, operands);
    operandsOf(expression.right, operator, operands);
  } else operands.push(expression);
  return operands;
}

const oneArgumentHint = /(?:^|_)(?:un)?likely$|^(?:un)?expected$/i;

/** `likely(x)` and its kin only advise the compiler. */
export function withoutHints(expression: Expression): Expression {
  if (expression.kind !== "call" || expression.callee.kind !== "name" || !expression.args[0]) return expression;
  const { name } = expression.callee;
  const isHint =
    expression.args.length === 1
      ? oneArgumentHint.test(name) || name === "expect_true" || name === "expect_false"
      : name === "__builtin_expect";
  return isHint ? withoutHints(expression.args[0]) : expression;
}

export function withoutCasts(expression: Expression): Expression {
  return expression.kind === "cast" && !expression.checked ? withoutCasts(expression.operand) : expression;
}

export function isNull(expression: Expression): boolean {
  return expression.kind === "name" && (expression.name === "NULL" || expression.name === "nullptr");
}

export function isZero(expression: Expression): boolean {
  return expression.kind === "number" && /^(?:0[xX])?0+[uUlL]*$/.test(expression.text);
}

/** The value of `true`, `FALSE` and the like. */
export function truthLiteral(expression: Expression): boolean | undefined {
  if (expression.kind !== "name") return undefined;
  const { name } = expression;
  if (name === "true" || name === "TRUE") return true;
  return name === "false" || name === "FALSE" ? false : undefined;
}

/** A number or a character, or a negative one. */
export function isLiteral(expression: Expression): boolean {
  if (expression.kind === "unary") return expression.operator === "-" && expression.operand.kind === "number";
  return expression.kind === "number" || expression.kind === "char";
}

/** Spelt as macros and enumerators are: `MAX_LEN`, `Mode::READ`, `kLimit`. */
export function isConstantName(name: string): boolean {
  return /(?:^|::)(?:_*[A-Z][A-Z\d_]+|k[A-Z]\w*)$/.test(name);
}

/** A literal, a name spelt as a constant, or arithmetic on those. */
export function looksConstant(expression: Expression): boolean {
  switch (expression.kind) {
    case "number":
    case "char":
    case "string":
    case "sizeof":
      return true;
    case "name":
      return isConstantName(expression.name) || isNull(expression) || truthLiteral(expression) !== undefined;
    case "unary":
      return expression.operator !== "*" && expression.operator !== "&" && looksConstant(expression.operand);
    case "cast":
      return looksConstant(expression.operand);
    case "binary":
      return looksConstant(expression.right) && looksConstant(expression.left);
    default:
      return false;
  }
}

/** A comparison turned so that its constant side, if it has one, is on the right. */
export function orient({ left, operator, right }: Comparison): {
  subject: Expression;
  operator: Comparator;
  bound: Expression;
} {
  return looksConstant(left) && !looksConstant(right)
    ? { subject: right, operator: mirrored[operator], bound: left }
    : { subject: left, operator, bound: right };
}

/** The last name in `f`, `ns::f<T>` or `p->f`. */
export function lastNameOf(expression: Expression): string | undefined {
  if (expression.kind === "member") return expression.field;
  return expression.kind === "name" ? unqualified(expression.name) : undefined;
}

export function unqualified(name: string): string {
  return /[:<]/.test(name) ? name.replace(/<.*>/, "").replace(/^.*::/, "") : name;
}

/** The name of the function or macro called, without `std::` or `::`; undefined for a method or a pointer. */
export function functionNameOf(expression: Expression): string | undefined {
  if (expression.kind !== "call" || expression.callee.kind !== "name") return undefined;
  const { name } = expression.callee;
  return name.includes("::") ? name.replace(/^(?:std)?::/, "") : name;
}
