/** IEEE 754 arithmetic, rounding to nearest. Only identities that hold for NaN and both zeros are applied. */

import { equal, less, rangeOf, signOf, valueOf } from "./integers.js";
import { and, distribute, holds, isChoiceOfConstants, mapCases } from "./logic.js";
import { type FloatOperator, floatValue, inOrder, isConstant, isFloat, type Sort, type Term } from "./term.js";

/** These give the same bits in every C library. */
const exactFunctions: Record<string, (x: number) => number> = {
  fabs: Math.abs,
  sqrt: Math.sqrt,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  round: (x) => (x < 0 ? -Math.round(-x) : Math.round(x)),
};

/** These may be off in the last place, so they are worked out only in a trial, which allows for that. */
// prettier-ignore
export const inexactFunctions: Record<string, (...args: number[]) => number> = {
  sin: Math.sin, cos: Math.cos, tan: Math.tan, asin: Math.asin, acos: Math.acos, atan: Math.atan, atan2: Math.atan2,
  sinh: Math.sinh, cosh: Math.cosh, tanh: Math.tanh, exp: Math.exp, expm1: Math.expm1, log: Math.log, log2: Math.log2,
  log10: Math.log10, log1p: Math.log1p, cbrt: Math.cbrt, hypot: Math.hypot, fmod: (x, y) => x % y,
  pow: (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y),
};

export function isMathFunction(name: string): boolean {
  return Object.hasOwn(exactFunctions, name) || Object.hasOwn(inexactFunctions, name);
}

export function math(name: string, args: readonly Term[]): Term {
  const first = args[0]!;
  const { terms, sort } = first;
  const exact = exactFunctions[name];
  if (exact && isConstant(first)) return terms.float(sort, exact(floatValue(first)!));
  if (name === "fabs" && first.operator === "fneg") return math(name, first.args);
  return terms.make("math", sort, args, name);
}

const arithmetic: Record<FloatOperator, (a: number, b: number) => number> = {
  fadd: (a, b) => a + b,
  fsub: (a, b) => a - b,
  fmul: (a, b) => a * b,
  fdiv: (a, b) => a / b,
};

export function calculateFloat(operator: FloatOperator, one: Term, other: Term): Term {
  const [left, right] = operator === "fadd" || operator === "fmul" ? inOrder(one, other) : [one, other];
  const { terms, sort } = left;
  const [a, b] = [floatValue(left), floatValue(right)];
  if (a !== undefined && b !== undefined) return terms.float(sort, arithmetic[operator](a, b));
  if (b === 1 && (operator === "fmul" || operator === "fdiv")) return left;
  if (operator === "fadd" && left === right) return calculateFloat("fmul", left, terms.float(sort, 2));
  // Dividing by a power of two is exact.
  if (operator === "fdiv" && b !== undefined && b > 1 && b < 2 ** 64 && b === 2 ** Math.round(Math.log2(b)))
    return calculateFloat("fmul", left, terms.float(sort, 1 / b));
  return distribute(left, right, (x, y) => calculateFloat(operator, x, y)) ?? terms.make(operator, sort, [left, right]);
}

export function negateFloat(term: Term): Term {
  if (isConstant(term)) return term.terms.float(term.sort, -floatValue(term)!);
  return term.operator === "fneg" ? term.args[0]! : term.terms.make("fneg", term.sort, [term]);
}

/** C's `==`, for which the two zeros are equal and NaN is equal to nothing. */
export function floatsEqual(one: Term, other: Term): Term {
  const [left, right] = inOrder(one, other);
  const { terms } = left;
  if (isConstant(left)) return terms.bool(left.value === right.value);
  if (isConstant(right) && left.operator === "fneg") return floatsEqual(left.args[0]!, negateFloat(right));
  if (right.value === 0 && left.operator === "math" && left.name === "fabs") return floatsEqual(left.args[0]!, right);
  return (
    compareAsIntegers(left, right, equal) ??
    distribute(left, right, floatsEqual) ??
    holds(terms.make("fequal", "bool", [left, right]))
  );
}

export function floatIsLess(left: Term, right: Term): Term {
  const { terms } = left;
  if (left === right) return terms.false;
  if (isConstant(left) && isConstant(right)) return terms.bool(left.value! < right.value!);
  if ([left, right].every((side) => isConstant(side) || side.operator === "fneg"))
    return floatIsLess(negateFloat(right), negateFloat(left));
  return (
    compareAsIntegers(left, right, less) ??
    distribute(left, right, floatIsLess) ??
    holds(terms.make("fless", "bool", [left, right].map(withoutNegativeZero)))
  );
}

function withoutNegativeZero(term: Term): Term {
  return term.value === 0 ? term.terms.float(term.sort, 0) : term;
}

/** `n < 2.0` is `n < 2`. */
function compareAsIntegers(left: Term, right: Term, compare: typeof less): Term | undefined {
  const [converted, constant] = isConstant(left) ? [right, left] : [left, right];
  const integer = converted.args[0];
  if (converted.operator !== "to-float" || converted.sort !== "double" || integer?.sort !== 32) return undefined;
  const signed = converted.name === "signed";
  const bound = Number.isInteger(constant.value) ? toInteger(constant, 32, signed) : constant;
  if (bound.sort !== 32 || !isConstant(bound)) return undefined;
  return converted === left ? compare(integer, bound, signed) : compare(bound, integer, signed);
}

/** From an integer, or from a float of the other size. */
export function toFloat(term: Term, sort: Sort, signed: boolean): Term {
  const { terms } = term;
  if (term.sort === sort) return term;
  if (isChoiceOfConstants(term)) return mapCases(term, (value) => toFloat(value, sort, signed));
  const value = floatValue(term) ?? valueOf(term, signed);
  // Rounding twice, by way of a double, could be off.
  const isExact = typeof value === "number" || sort === "double" || Number.isSafeInteger(Number(value));
  if (value !== undefined && isExact) return terms.float(sort, Number(value));
  if (sort === "float" && term.operator === "to-float" && term.args[0]!.sort === sort) return term.args[0]!;
  return terms.make("to-float", sort, [term], isFloat(term.sort) ? "" : signOf(signed));
}

/** A value that does not fit has no result, and stays as a term. */
export function toInteger(term: Term, bits: number, signed: boolean): Term {
  const value = floatValue(term);
  const [least, most] = rangeOf(bits, signed);
  if (value !== undefined && Math.trunc(value) >= least && Math.trunc(value) <= most)
    return term.terms.integer(bits, Math.trunc(value));
  return term.terms.make("to-integer", bits, [term], signOf(signed));
}

export function fitsInteger(term: Term, bits: number, signed: boolean): Term {
  const [least, most] = rangeOf(bits, signed);
  const limit = (value: bigint): Term => term.terms.float(term.sort, Number(value));
  return and(floatIsLess(limit(least - 1n), term), floatIsLess(term, limit(most + 1n)));
}

/** The same bits as a float or as an integer. Those of a NaN vary between machines. */
export function reinterpret(term: Term, sort: Sort): Term {
  const { terms, value } = term;
  if (term.sort === sort) return term;
  if (value === undefined || Number.isNaN(value)) return terms.make("reinterpret", sort, [term]);
  if (typeof value === "bigint") return terms.float(sort, floatOfBits(value, sort));
  return terms.integer(sort, bitsOfFloat(value, term.sort));
}

export function bitsOfFloat(value: number, sort: Sort): bigint {
  return sort === "float"
    ? BigInt(new Uint32Array(Float32Array.of(value).buffer)[0]!)
    : new BigUint64Array(Float64Array.of(value).buffer)[0]!;
}

export function floatOfBits(bits: bigint, sort: Sort): number {
  return sort === "float"
    ? new Float32Array(Uint32Array.of(Number(bits)).buffer)[0]!
    : new Float64Array(BigUint64Array.of(bits).buffer)[0]!;
}
