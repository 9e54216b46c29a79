/** Evaluates an expression on one path, which it changes as the expression would. */

import type { Integer, ValueType } from "../meaning/types.js";
import { isConstantName, isNull, isTest, truthLiteral, withoutHints } from "../syntax/forms.js";
import { T } from "../syntax/token-kinds.js";
import type { Assignment, Binary, Conditional, Expression, Unary } from "../syntax/tree.js";
import { split } from "./branches.js";
import { call, callUnknown } from "./calls.js";
import { type Frame, isScalar } from "./frame.js";
import type { Path } from "./paths.js";
import { addressOf, isPlace, offsetBy, unseal } from "./places.js";
import { numberOf, type Value } from "./values.js";

/** Every integer type holds this much, so arithmetic below it needs no widths. */
const largestFolded = 127;

export function evaluate(frame: Frame, hinted: Expression, path: Path): Value {
  const { memory, scope } = frame;
  const expression = withoutHints(hinted);
  memory.spend(10);
  if (isTest(expression)) {
    const [yes, no] = split(frame, expression, path.fork());
    return path.rejoin(
      memory,
      [...yes, ...no],
      [...yes.map(() => memory.number(1)), ...no.map(() => memory.number(0))],
    );
  }
  switch (expression.kind) {
    case "name":
      return constantOf(frame, expression) ?? load(frame, expression, path);
    case "number":
    case "char":
      return constantOf(frame, expression) ?? memory.blank();
    case "sizeof":
      return memory.blank();
    case "string":
      // Equal strings, and strings with equal ends, may share memory.
      return memory.unknown(0);
    case "member":
    case "index":
      return load(frame, expression, path);
    case "cast":
      return cast(frame, expression, path);
    case "unary":
      return unary(frame, expression, path);
    case "update": {
      const { operand, operator, prefix } = expression;
      if (frame.isClass(scope.typeOf(operand))) return callUnknown(frame, [operand], path);
      const address = addressOf(frame, operand, path, true);
      const old = memory.read(path.moment, address);
      const value = arithmetic(frame, operator[0]!, old, scope.typeOf(operand), memory.number(1));
      path.moment = memory.write(path.moment, address, value);
      return prefix ? value : old;
    }
    case "binary":
      return binary(frame, expression, path);
    case "assignment":
      return assign(frame, expression, path);
    case "conditional":
      return conditional(frame, expression, path);
    case "call":
      return call(frame, expression, path);
    default:
      return unstructured(frame, expression, path);
  }
}

function constantOf({ memory, scope }: Frame, expression: Expression): Value | undefined {
  if (isNull(expression)) return memory.number(0);
  const truth = truthLiteral(expression);
  if (truth !== undefined) return memory.number(Number(truth));
  if (expression.kind === "name" && !isConstantName(expression.name) && scope.localOf(expression)) return undefined;
  const value = scope.valueOf(expression);
  if (value === undefined) return undefined;
  return value >= 0n && value < 2n ** 31n ? memory.number(Number(value)) : memory.blank();
}

function load(frame: Frame, place: Expression, path: Path): Value {
  const { memory, scope, run } = frame;
  const type = scope.typeOf(place);
  const isFunction = type
    ? type.kind === "function"
    : place.kind === "name" && run.followed.has(place.name) && !scope.localOf(place);
  const decays = isFunction || type?.kind === "array";
  const address = addressOf(frame, place, path, !decays);
  if (decays) return unseal(address);
  if (frame.isClass(type)) return memory.blur([address]);
  if (place.kind === "name" && scope.localOf(place)?.declaration.qualifiers.includes("volatile"))
    return memory.blurContents(address);
  const value = memory.read(path.moment, address);
  // A field of unknown type that was never set may be an array.
  const mayDecay = !type && place.kind !== "name" && address.root.kind === "storage" && value.root.kind !== "storage";
  return mayDecay ? memory.blur([address, value]) : value;
}

function cast(frame: Frame, expression: Expression & { kind: "cast" }, path: Path): Value {
  const { memory, scope } = frame;
  const { operand, checked } = expression;
  const value = evaluate(frame, operand, path);
  // A cast between classes can move the address.
  if (checked || (scope.isCpp && changesClass(frame, expression, operand))) return memory.blur([value]);
  const type = scope.typeOf(expression);
  // `(void *)-1`, or a device's address.
  const isMadeUp = value.root.kind === "blank" && type?.kind === "pointer" && !isAddress(scope.typeOf(operand));
  return isMadeUp ? memory.unknown(0) : converted(frame, value, type, operand);
}

/** The value of `source` as the type holds it. A number is kept only where it surely fits. */
export function converted(frame: Frame, value: Value, type: ValueType | undefined, source: Expression): Value {
  const { memory, scope } = frame;
  const number = numberOf(value);
  if (number === undefined) {
    if (type?.kind === "bool") return memory.blank();
    return type?.kind === "integer" && isWider(scope.typeOf(source), type) ? opaqueResult(frame, [value]) : value;
  }
  if (number <= 1) return value;
  const fits = type?.kind === "integer" ? number < 2 ** (type.leastBits - 1) : type?.kind === "pointer";
  return fits ? value : memory.blank();
}

function isWider(type: ValueType | undefined, than: Integer): boolean {
  return type?.kind === "integer"
    ? type.mostBits > than.mostBits || type.leastBits > than.leastBits
    : type?.kind === "float";
}

function changesClass(frame: Frame, one: Expression, other: Expression): boolean {
  const [to, from] = [one, other].map((side) => {
    const type = frame.scope.typeOf(side);
    const pointee = type && frame.scope.pointee(type);
    return pointee?.kind === "record" && frame.isClass(pointee) ? pointee.name : undefined;
  });
  return to !== undefined && from !== undefined && to !== from;
}

function unary(frame: Frame, expression: Unary, path: Path): Value {
  const { memory, run } = frame;
  const { operator, operand } = expression;
  if (operator === "*") {
    // `*f` is `f`, for a function.
    const type = frame.scope.typeOf(operand);
    return type?.kind === "function" ? evaluate(frame, operand, path) : load(frame, expression, path);
  }
  if (operator === "&") return unseal(addressOf(frame, operand, path, false));
  const value = evaluate(frame, operand, path);
  if (operator === "delete") {
    if (!path.ended) run.observer.free?.(expression, operand, value, path);
    const type = frame.scope.typeOf(operand);
    const pointee = type && frame.scope.pointee(type);
    if (run.behaviourOf("delete") || (pointee && !frame.isClass(pointee))) return memory.blank();
  } else if (operator.length === 1) return opaqueResult(frame, [value]);
  memory.escape(value);
  path.moment = memory.clobber(path.moment);
  path.ended ||= operator === "throw";
  return memory.unknown();
}

function binary(frame: Frame, { operator, left, right }: Binary, path: Path): Value {
  const { scope } = frame;
  if (operator !== "," && [left, right].some((side) => frame.isClass(scope.typeOf(side))))
    return callUnknown(frame, [left, right], path);
  const one = evaluate(frame, left, path);
  const other = evaluate(frame, right, path);
  if (operator === ",") return other;
  if (operator === "-" && isAddress(scope.typeOf(right))) return opaqueResult(frame, [one, other]);
  return operator === "+" && isAddress(scope.typeOf(right))
    ? arithmetic(frame, operator, other, scope.typeOf(right), one)
    : arithmetic(frame, operator, one, scope.typeOf(left), other);
}

function arithmetic(frame: Frame, operator: string, left: Value, type: ValueType | undefined, right: Value): Value {
  if (operator !== "+" && operator !== "-") return opaqueResult(frame, [left, right]);
  const sign = operator === "+" ? 1 : -1;
  const [one, other] = [numberOf(left), numberOf(right)];
  if (one !== undefined && other !== undefined) {
    if (isAddress(type)) return frame.memory.unknown(0);
    const result = one + sign * other;
    return result >= 0 && result <= largestFolded ? frame.memory.number(result) : frame.memory.blank();
  }
  const isOffset = isAddress(type) || (other !== undefined && !isScalar(type));
  return isOffset ? offsetBy(frame, left, type, right, sign) : opaqueResult(frame, [left, right]);
}

/** Arithmetic on an address that was cast to an integer can give an address again. */
function opaqueResult({ memory }: Frame, operands: Value[]): Value {
  const areNumbers = operands.every(({ root }) => root.kind === "number" || root.kind === "blank");
  return areNumbers ? memory.blank() : memory.blur(operands);
}

function isAddress(type: ValueType | undefined): boolean {
  return type?.kind === "pointer" || type?.kind === "array";
}

function assign(frame: Frame, { operator, left, right }: Assignment, path: Path): Value {
  const { memory, scope } = frame;
  const type = scope.typeOf(left);
  if (frame.isClass(type)) return callUnknown(frame, [left, right], path);
  let value = evaluate(frame, right, path);
  if (scope.isCpp && changesClass(frame, left, right) && value.root.kind !== "number") value = memory.blur([value]);
  const address = addressOf(frame, left, path, true);
  if (operator !== "=")
    value = arithmetic(frame, operator.slice(0, -1), memory.read(path.moment, address), type, value);
  value = converted(frame, value, type, right);
  path.moment = memory.write(path.moment, address, value);
  if (!isPlace(left)) frame.forget(left, path);
  return value;
}

function conditional(frame: Frame, { test, whenTrue, whenFalse }: Conditional, path: Path): Value {
  if (!whenTrue) {
    const first = evaluate(frame, test, path);
    const arms = [path.fork(0.5), path.fork(0.5)];
    return path.rejoin(frame.memory, arms, [first, evaluate(frame, whenFalse, arms[1]!)]);
  }
  const [yes, no] = split(frame, test, path.fork());
  const values = [
    ...yes.map((arm) => evaluate(frame, whenTrue, arm)),
    ...no.map((arm) => evaluate(frame, whenFalse, arm)),
  ];
  return path.rejoin(frame.memory, [...yes, ...no], values);
}

/** `new`, a lambda, braces, or a macro's odd argument. */
function unstructured(frame: Frame, expression: Expression, path: Path): Value {
  const { memory, run } = frame;
  const { tokens, first, last, kind } = expression;
  const isPlainNew = kind === "new" && tokens.kind(first + 1) === T.TypeWord && tokens.find(T.Star, first, last) < 0;
  if (kind !== "new" || tokens.kind(first + 1) === T.OpenParen) {
    frame.forget(expression, path);
    return memory.unknown();
  }
  const value = memory.create(`${frame.chain} ${first}`, { initially: isPlainNew ? "blank" : "unknown" });
  if (!isPlainNew) {
    memory.escape(value);
    frame.forget(expression, path);
  }
  run.observer.allocate?.(expression, value, path);
  return value;
}
