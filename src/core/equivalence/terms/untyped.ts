/**
 * Values whose type no declaration gives. They are held in 64 bits, and an operation on them is worked out only for
 * small numbers, for which every arithmetic type gives the same result.
 */

import { exactly, overflowing } from "./integers.js";
import { distribute, holds, isChoiceOfConstants, mapCases } from "./logic.js";
import { inOrder, type Sort, type Term, unsignedValue } from "./term.js";

export const mostInAnyType = 127n;

/** In an operation's name, it keeps the operands from being swapped. */
export const ordered = "ordered";

/** `name` is `+`, `<` or another operator, then the type of a known operand where that could matter. */
export function calculateUntyped(name: string, one: Term, other: Term): Term {
  const [operator = "", mark] = name.split(" ");
  const commutes = (operator === "+" || operator === "*") && mark !== ordered;
  const [left, right] = commutes ? inOrder(one, other) : [one, other];
  const { terms } = left;
  const [a, b] = [unsignedValue(left), unsignedValue(right)];
  if (a !== undefined && b !== undefined && a < 2n ** 31n && b < 2n ** 31n) {
    if (operator === "<") return terms.bool(a < b);
    const result = overflowing[operator] ? exactly(overflowing[operator], a, b) : -1n;
    if (result >= 0n && result <= mostInAnyType) return terms.integer(64, result);
  }
  // Not `+`: the type may be a float, and -0 + 0 is 0.
  if (b === 0n && name === "-") return left;
  const spread = distribute(left, right, (x, y) => calculateUntyped(name, x, y));
  if (spread) return spread;
  const term = terms.make("untyped", operator === "<" ? "bool" : 64, [left, right], name);
  return operator === "<" ? holds(term) : term;
}

/** To or from a type of which only the name is known. It might be `bool`. */
export function convertUntyped(term: Term, sort: Sort, typeName: string): Term {
  const value = unsignedValue(term);
  if (value !== undefined && value <= (typeName.startsWith("?") ? 1n : mostInAnyType))
    return term.terms.number(sort, value);
  if (isChoiceOfConstants(term)) return mapCases(term, (constant) => convertUntyped(constant, sort, typeName));
  return term.terms.make("untyped", sort, [term], typeName);
}
