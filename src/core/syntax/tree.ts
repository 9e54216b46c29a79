/** The engine's own tree of expressions, types and declarations. No tree-sitter node is ever part of it. */

import type { Tokens } from "./tokens.js";

/** `first` to `last` leaves out the node's own parentheses, of which there are `parens` pairs. */
interface Node {
  tokens: Tokens;
  first: number;
  last: number;
  parens: number;
}

/** It may be qualified and hold template arguments: `std::is_same_v<A,B>`. `NULL`, `true` and `this` are names. */
export interface Name extends Node {
  kind: "name";
  name: string;
}

/** A string takes in its neighbours, and the macros between them. */
export interface Literal extends Node {
  kind: "number" | "char" | "string";
  text: string;
}

/** `! ~ - + * &`, and `delete`, `throw`, `co_await` and `co_yield`. */
export interface Unary extends Node {
  kind: "unary";
  operator: string;
  operand: Expression;
}

/** `++` or `--`. */
interface Update extends Node {
  kind: "update";
  operator: string;
  prefix: boolean;
  operand: Expression;
}

/** Includes `&&`, `||` and the comma. */
export interface Binary extends Node {
  kind: "binary";
  operator: string;
  left: Expression;
  right: Expression;
}

export interface Assignment extends Node {
  kind: "assignment";
  operator: string;
  left: Expression;
  right: Expression;
}

export interface Conditional extends Node {
  kind: "conditional";
  test: Expression;
  /** Absent in `a ?: b`. */
  whenTrue: Expression | undefined;
  whenFalse: Expression;
}

/** Also a macro, `T(x)` and `T{x}`. */
export interface Call extends Node {
  kind: "call";
  callee: Expression;
  args: Expression[];
}

export interface Member extends Node {
  kind: "member";
  operator: string;
  object: Expression;
  field: string;
}

interface Index extends Node {
  kind: "index";
  object: Expression;
  index: Expression;
}

/** `(T)x` and `static_cast<T>(x)`. */
interface Cast extends Node {
  kind: "cast";
  type: Type;
  operand: Expression;
  /** `dynamic_cast`, which may give null. */
  checked: boolean;
}

/** Also `alignof`. A type is an opaque operand, unless it is a lone name. */
export interface Sizeof extends Node {
  kind: "sizeof";
  operator: string;
  operand: Expression;
}

/** `new …`, or what has no structure here: a lambda, braces, a statement expression, a macro's odd argument. */
interface Opaque extends Node {
  kind: "new" | "opaque";
}

export type Expression =
  Name | Literal | Unary | Update | Binary | Assignment | Conditional | Call | Member | Index | Cast | Sizeof | Opaque;

export type Type =
  /** `name` is `unsigned long`, `size_t`, `std::vector<int>`, or a tag without its keyword; "" when it is unclear. */
  | { kind: "named"; name: string; tag?: "record" | "enum" }
  | { kind: "pointer"; to: Type }
  | { kind: "array"; of: Type; size: Expression | undefined }
  | { kind: "function"; returns: Type; parameters: Declaration[]; variadic: boolean };

export interface Declaration {
  /** "" for a parameter that has none. */
  name: string;
  /** Where the name stands. */
  token: number;
  type: Type;
  /** The keywords beside the type, such as `static`, `typedef`, `const` and `volatile`. */
  qualifiers: string[];
  reference: boolean;
  /** What follows `=`; opaque for `(…)` and `{…}` with other than one value. */
  initial: Expression | undefined;
  /** The width of a bit-field. */
  bits: Expression | undefined;
}

export function opaque(tokens: Tokens, first: number, last: number): Expression {
  return { kind: "opaque", tokens, first, last, parens: 0 };
}

export function childrenOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case "unary":
    case "update":
    case "cast":
    case "sizeof":
      return [expression.operand];
    case "binary":
    case "assignment":
      return [expression.left, expression.right];
    case "conditional":
      return [expression.test, expression.whenTrue, expression.whenFalse].filter((child) => child !== undefined);
    case "call":
      return [expression.callee, ...expression.args];
    case "member":
      return [expression.object];
    case "index":
      return [expression.object, expression.index];
    default:
      return [];
  }
}

/** The expression and all within it that runs, parents first. The operand of `sizeof` does not run. */
export function partsOf(expression: Expression, parts: Expression[] = []): Expression[] {
  parts.push(expression);
  if (expression.kind !== "sizeof") for (const child of childrenOf(expression)) partsOf(child, parts);
  return parts;
}

/** As written, on one line, without its own parentheses. */
export function textOf({ tokens, first, last }: Expression): string {
  return tokens.spell(first, last);
}

/** As written, with its own parentheses. */
export function outerTextOf({ tokens, first, last, parens }: Expression): string {
  return tokens.spell(first - parens, last + parens);
}

/** Equal for two expressions that differ at most in layout and parentheses. */
export function keyOf(expression: Expression): string {
  switch (expression.kind) {
    case "name":
      return expression.name;
    case "unary":
    case "sizeof":
      return `(${expression.operator} ${keyOf(expression.operand)})`;
    case "binary":
    case "assignment":
      return `(${keyOf(expression.left)} ${expression.operator} ${keyOf(expression.right)})`;
    case "call":
      return `${keyOf(expression.callee)}(${expression.args.map(keyOf).join(",")})`;
    case "member":
      return keyOf(expression.object) + expression.operator + expression.field;
    case "index":
      return `${keyOf(expression.object)}[${keyOf(expression.index)}]`;
    case "number":
    case "char":
      return expression.text;
    default:
      return `(${expression.tokens.canonical(expression.first, expression.last)})`;
  }
}

export function isSame(one: Expression, other: Expression): boolean {
  if (one.kind !== other.kind) return false;
  // Most differ at the top, which shows without spelling them out.
  if (one.kind === "name") return one.name === (other as Name).name;
  if (one.kind === "member" && one.field !== (other as Member).field) return false;
  if (one.kind === "call" && !isSame(one.callee, (other as Call).callee)) return false;
  if (one.kind === "binary") {
    const { operator, left, right } = other as Binary;
    return one.operator === operator && isSame(one.right, right) && isSame(one.left, left);
  }
  return keyOf(one) === keyOf(other);
}
