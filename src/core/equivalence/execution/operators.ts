/** C's arithmetic and comparisons. Signed overflow wraps, and is noted as a doubt. */

import { calculateFloat, floatIsLess, floatsEqual, negateFloat } from "../terms/floats.js";
import { calculate, equal, isZero, less, overflowing, overflows, rangeOf, resize } from "../terms/integers.js";
import { and, choose, not, or } from "../terms/logic.js";
import { addressesEqual, splitAddress } from "../terms/memory.js";
import { type FloatOperator, type IntegerOperator, isConstant, type Term } from "../terms/term.js";
import { calculateUntyped, ordered } from "../terms/untyped.js";
import { sizeType } from "./literals.js";
import { advance } from "./places.js";
import type { Run } from "./run.js";
import {
  boxed,
  commonType,
  convert,
  type ExactType,
  hasKnownSize,
  INT,
  type IntegerType,
  integerType,
  integerValue,
  isArithmetic,
  nameOf,
  promoted,
  strideOf,
  truthValue,
  UNTYPED,
  type Value,
} from "./values.js";

const onFloats: Record<string, FloatOperator> = { "+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv" };
const onBits: Record<string, IntegerOperator> = { "&": "and", "|": "or", "^": "xor" };

export function operate(run: Run, operator: string, left: Value, right: Value): Value {
  const test = compare(operator, left, right);
  if (test) return truthValue(test);
  const [a, b] = [left.type, right.type];
  if (a.kind === "pointer" && b.kind === "pointer" && operator === "-") return distance(run, left, right, a.to);
  if (b.kind === "pointer" && operator === "+" && a.kind !== "pointer") return operate(run, operator, right, left);
  if (a.kind === "pointer" && (operator === "+" || (operator === "-" && b.kind === "integer"))) {
    const count = operator === "+" ? indexOf(right) : calculate("sub", run.terms.integer(64, 0), indexOf(right));
    return { type: a, term: advance(left.term, count, a.to) };
  }
  if (a.kind === "integer" && b.kind === "integer") return operateOnIntegers(run, operator, left, right);
  if (isArithmetic(a) && isArithmetic(b) && onFloats[operator]) {
    const type = commonType(a, b);
    return { type, term: calculateFloat(onFloats[operator], convert(left, type).term, convert(right, type).term) };
  }
  // Whatever the integer types are, they agree with their widened values on the bits that they have.
  if (onBits[operator]) return { type: UNTYPED, term: calculate(onBits[operator], boxed(left), boxed(right)) };
  // A class's `+` or `*` may depend on the order, as a string's does.
  const isOrdered = run.program.isCpp && (operator === "+" || operator === "*");
  return { type: UNTYPED, term: untyped(isOrdered ? `${operator} ${ordered}` : operator, left, right) };
}

export function operateOnOne(run: Run, operator: string, operand: Value): Value {
  const { terms } = run;
  if (operator === "+") return convert(operand, promoted(operand.type));
  if (operator === "~") {
    const type = promoted(operand.type);
    return operate(run, "^", operand, integerValue(terms, type.kind === "integer" ? type : INT, -1));
  }
  if (operand.type.kind === "float") return { type: operand.type, term: negateFloat(operand.term) };
  return operate(run, "-", integerValue(terms, INT, 0), operand);
}

/** In 64 bits. */
export function indexOf(value: Value): Term {
  return convert(value, integerType(64, true)).term;
}

function operateOnIntegers(run: Run, operator: string, left: Value, right: Value): Value {
  const { terms } = run;
  const isShift = operator === "<<" || operator === ">>";
  const type = (isShift ? promoted(left.type) : commonType(left.type, right.type)) as IntegerType;
  const { bits, signed } = type;
  const [a, b] = [convert(left, type).term, convert(right, type).term];
  if (onBits[operator]) return { type, term: calculate(onBits[operator], a, b) };
  if (overflowing[operator]) {
    if (signed) run.doubt(overflows(overflowing[operator], a, b));
    return { type, term: calculate(overflowing[operator], a, b) };
  }
  if (operator === "/" || operator === "%") {
    run.fault(isZero(b));
    if (signed)
      run.fault(and(equal(b, terms.integer(bits, -1)), equal(a, terms.integer(bits, rangeOf(bits, true)[0]))));
    return { type, term: calculate(`${signed ? "s" : "u"}${operator === "/" ? "div" : "rem"}`, a, b) };
  }
  if (!isShift) return { type: UNTYPED, term: untyped(operator, left, right) };

  const isInRange = less(boxed(right), terms.integer(64, bits), false);
  const rightwards = signed ? "ashr" : "lshr";
  const shifted = calculate(operator === "<<" ? "shl" : rightwards, a, b);
  run.doubt(not(isInRange));
  // `1 << 31` is everywhere, and every compiler takes it.
  if (operator === "<<" && signed && !(a.value === 1n && isConstant(b)))
    run.doubt(or(less(a, terms.integer(bits, 0), true), not(equal(calculate("ashr", shifted, b), a))));
  return { type, term: choose(isInRange, shifted, terms.unknown(bits, `undefined ${operator}`, [a, b])) };
}

function distance(run: Run, left: Value, right: Value, element: ExactType): Value {
  const [[base, offset], [otherBase, otherOffset]] = [splitAddress(left.term), splitAddress(right.term)];
  const bytes = base === otherBase ? calculate("sub", offset, otherOffset) : calculate("sub", left.term, right.term);
  if (base !== otherBase && !hasKnownSize(element)) run.doubt(not(isZero(bytes)));
  const count = calculate("sdiv", bytes, run.terms.integer(64, strideOf(element)));
  const { bits } = sizeType(run);
  return { type: integerType(bits, true), term: resize(count, bits, true) };
}

function compare(operator: string, left: Value, right: Value): Term | undefined {
  switch (operator) {
    case "==":
      return areEqual(left, right);
    case "!=":
      return not(areEqual(left, right));
    case "<":
      return isLess(left, right);
    case ">":
      return isLess(right, left);
    case "<=":
      // With a NaN, neither `a <= b` nor `a > b` holds.
      return mayBeNaN(left) || mayBeNaN(right)
        ? or(isLess(left, right), areEqual(left, right))
        : not(isLess(right, left));
    case ">=":
      return compare("<=", right, left);
    default:
      return undefined;
  }
}

function mayBeNaN({ type }: Value): boolean {
  return type.kind === "float" || type.kind === "untyped";
}

function areEqual(left: Value, right: Value): Term {
  if (!isArithmetic(left.type) || !isArithmetic(right.type)) return addressesEqual(boxed(left), boxed(right));
  const type = commonType(left.type, right.type);
  return (type.kind === "float" ? floatsEqual : equal)(convert(left, type).term, convert(right, type).term);
}

function isLess(left: Value, right: Value): Term {
  if (left.type.kind === "pointer" && right.type.kind === "pointer") return less(left.term, right.term, false);
  if (!isArithmetic(left.type) || !isArithmetic(right.type)) return untyped("<", left, right);
  const type = commonType(left.type, right.type);
  const [a, b] = [convert(left, type).term, convert(right, type).term];
  return type.kind === "integer" ? less(a, b, type.signed) : floatIsLess(a, b);
}

function untyped(operator: string, left: Value, right: Value): Term {
  const known = [left, right].map(({ type }) => promoted(type)).filter(({ kind }) => kind !== "untyped");
  const names = known.map(nameOf).filter((name) => name !== nameOf(INT));
  return calculateUntyped([operator, ...names].join(" "), boxed(left), boxed(right));
}
