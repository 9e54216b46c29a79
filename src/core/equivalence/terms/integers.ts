/** Integers of a fixed width, which wrap around. Where C leaves a result undefined, the caller notes that. */

import { distribute, holds, isChoiceOfConstants, mapCases, not } from "./logic.js";
import { inOrder, type IntegerOperator, isConstant, signedValue, type Term, unsignedValue } from "./term.js";

export type Overflowing = "add" | "sub" | "mul";

/** By C's spelling. */
export const overflowing: Record<string, Overflowing> = { "+": "add", "-": "sub", "*": "mul" };

const commutative = new Set<IntegerOperator>(["add", "mul", "and", "or", "xor"]);

export function calculate(operator: IntegerOperator, one: Term, other: Term): Term {
  const [left, right] = commutative.has(operator) ? inOrder(one, other) : [one, other];
  const { terms, sort } = left;
  const constant = signedValue(right);
  if (constant !== undefined && isConstant(left)) return terms.integer(sort, fold(operator, left, right));
  const spread = distribute(left, right, (a, b) => calculate(operator, a, b));
  if (spread) return spread;
  if (left === right && (operator === "sub" || operator === "xor")) return terms.integer(sort, 0);
  if (left === right && (operator === "and" || operator === "or")) return left;
  if (constant === undefined) return terms.make(operator, sort, [left, right]);

  if (operator === "sub") return calculate("add", left, terms.integer(sort, -constant));
  if (operator === "shl" && constant >= 0n && constant < Number(sort))
    return calculate("mul", left, terms.integer(sort, 1n << constant));
  if (constant === 0n && (operator === "mul" || operator === "and")) return right;
  if (constant === 0n && !/div|rem/.test(operator)) return left;
  if (constant === 1n && /mul|div/.test(operator)) return left;
  if (constant === -1n && operator === "and") return left;
  if (commutative.has(operator) && left.operator === operator && isConstant(left.args[1]!))
    return calculate(operator, left.args[0]!, calculate(operator, left.args[1]!, right));
  return terms.make(operator, sort, [left, right]);
}

/** As SMT-LIB defines them, a division by zero included. */
function fold(operator: IntegerOperator, left: Term, right: Term): bigint {
  const isSigned = operator === "sdiv" || operator === "srem" || operator === "ashr";
  const a = isSigned ? signedValue(left)! : unsignedValue(left)!;
  const b = isSigned && operator !== "ashr" ? signedValue(right)! : unsignedValue(right)!;
  const count = b < 256n ? b : 256n;
  switch (operator) {
    case "add":
    case "sub":
    case "mul":
      return exactly(operator, a, b);
    case "sdiv":
    case "udiv":
      if (b !== 0n) return a / b;
      return a < 0n ? 1n : -1n;
    case "srem":
    case "urem":
      return b === 0n ? a : a % b;
    case "and":
      return a & b;
    case "or":
      return a | b;
    case "xor":
      return a ^ b;
    case "shl":
      return a << count;
    case "lshr":
    case "ashr":
      return a >> count;
  }
}

export function exactly(operator: Overflowing, a: bigint, b: bigint): bigint {
  if (operator === "mul") return a * b;
  return operator === "add" ? a + b : a - b;
}

export function resize(term: Term, bits: number, signed: boolean): Term {
  const { terms, args } = term;
  const from = term.sort as number;
  if (from === bits) return term;
  if (isConstant(term)) return terms.integer(bits, valueOf(term, signed)!);
  if (isChoiceOfConstants(term)) return mapCases(term, (value) => resize(value, bits, signed));
  if (isWidened(term) && (bits < from || signed || term.name === "unsigned"))
    return resize(args[0]!, bits, term.name === "signed");
  return terms.make("resize", bits, [term], bits < from ? "" : signOf(signed));
}

export function equal(one: Term, other: Term): Term {
  const [left, right] = inOrder(one, other);
  const { terms } = left;
  if (left === right) return terms.true;
  if (isConstant(left)) return terms.false;
  const spread = distribute(left, right, equal);
  if (spread) return spread;
  const [inner, operand] = left.args as [Term, Term];
  if (isConstant(right)) {
    if (isWidened(left)) {
      const narrow = resize(right, inner.sort as number, false);
      return resize(narrow, left.sort as number, left.name === "signed") === right ? equal(inner, narrow) : terms.false;
    }
    if (left.operator === "add" && isConstant(operand)) return equal(inner, calculate("sub", right, operand));
    if (right.value === 0n && (left.operator === "sub" || left.operator === "xor")) return equal(inner, operand);
  } else if (withoutConstant(left) === withoutConstant(right)) return terms.false;
  return holds(terms.make("equal", "bool", [left, right]));
}

export function isZero(term: Term): Term {
  return equal(term, term.terms.integer(term.sort, 0));
}

export function less(left: Term, right: Term, signed: boolean): Term {
  const { terms, sort } = left;
  const [a, b] = [valueOf(left, signed), valueOf(right, signed)];
  if (left === right) return terms.false;
  if (a !== undefined && b !== undefined) return terms.bool(a < b);
  const spread = distribute(left, right, (one, other) => less(one, other, signed));
  if (spread) return spread;
  // `4 < x` is `!(x < 5)`.
  if (a !== undefined)
    return a === rangeOf(sort as number, signed)[1]
      ? terms.false
      : not(less(right, terms.integer(sort, a + 1n), signed));
  if (b !== undefined) {
    if (isWidened(left) && (signed || left.name === "unsigned")) return widenedIsLess(left, b);
    const [least] = rangeOf(sort as number, signed);
    if (b === least) return terms.false;
    if (b === least + 1n) return equal(left, terms.integer(sort, least));
  }
  return holds(terms.make("less", "bool", [left, right], signOf(signed)));
}

function widenedIsLess({ terms, args, name }: Term, bound: bigint): Term {
  const inner = args[0]!;
  const [least, most] = rangeOf(inner.sort as number, name === "signed");
  if (bound <= least || bound > most) return terms.bool(bound > most);
  return less(inner, terms.integer(inner.sort, bound), name === "signed");
}

/** Whether the signed result does not fit. */
export function overflows(operator: Overflowing, left: Term, right: Term): Term {
  const { terms, sort } = left;
  const [a, b] = [signedValue(left), signedValue(right)];
  if (a === undefined || b === undefined) return holds(terms.make("overflows", "bool", [left, right], operator));
  const exact = exactly(operator, a, b);
  return terms.bool(exact !== BigInt.asIntN(sort as number, exact));
}

export function rangeOf(bits: number, signed: boolean): [least: bigint, most: bigint] {
  const count = 1n << BigInt(bits);
  return signed ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}

export function valueOf(term: Term, signed: boolean): bigint | undefined {
  return signed ? signedValue(term) : unsignedValue(term);
}

export function signOf(signed: boolean): string {
  return signed ? "signed" : "unsigned";
}

function isWidened({ operator, name }: Term): boolean {
  return operator === "resize" && name !== "";
}

function withoutConstant(term: Term): Term {
  return term.operator === "add" && isConstant(term.args[1]!) ? term.args[0]! : term;
}
