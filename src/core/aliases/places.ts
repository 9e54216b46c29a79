/** The addresses of the expressions that can be assigned to. */

import { wordsBehind } from "../constructs/macros.js";
import type { Scope } from "../meaning/scope.js";
import type { ValueType } from "../meaning/types.js";
import { unqualified, withoutCasts } from "../syntax/forms.js";
import type { Expression, Name, Type } from "../syntax/tree.js";
import { callUnknown } from "./calls.js";
import { evaluate } from "./expressions.js";
import { type Frame, isScalar } from "./frame.js";
import type { Path } from "./paths.js";
import { advance, type FieldStep, numberOf, type Value } from "./values.js";

export function isPlace(expression: Expression): boolean {
  const { kind } = expression;
  return kind === "name" || kind === "member" || kind === "index" || (kind === "unary" && expression.operator === "*");
}

/** `accessed`: the memory there is read or written, and not only its address taken. */
export function addressOf(frame: Frame, expression: Expression, path: Path, accessed: boolean): Value {
  const { scope, memory } = frame;
  const pointed = (pointer: Expression): Value => {
    const type = scope.typeOf(pointer);
    if (frame.isClass(type)) return callUnknown(frame, [pointer], path);
    if (type?.kind === "array" && isPlace(pointer)) return addressOf(frame, pointer, path, accessed);
    const value = evaluate(frame, pointer, path);
    if (accessed && !path.ended) frame.run.observer.use?.("dereferenced", pointer, value, path, expression);
    return value;
  };

  if (expression.kind === "name") return addressOfName(frame, expression, path);
  if (expression.kind === "unary" && expression.operator === "*") return pointed(expression.operand);
  if (expression.kind === "index") {
    const base = pointed(expression.object);
    return offsetBy(frame, base, scope.typeOf(expression.object), evaluate(frame, expression.index, path), 1);
  }
  if (expression.kind === "member" && (expression.operator === "." || expression.operator === "->")) {
    const { object, operator, field } = expression;
    const outer = scope.typeOf(object);
    const record = operator === "." ? outer : outer && scope.pointee(outer);
    const base = operator === "." ? addressOf(frame, object, path, accessed) : pointed(object);
    const address = advance(base, fieldStep(frame, record, field, scope.typeOf(expression)));
    // A reference or a static member is kept somewhere else.
    const isElsewhere = scope
      .declarationsOf(expression)
      .some(({ reference, qualifiers }) => reference || qualifiers.includes("static"));
    return isElsewhere ? memory.blur([address]) : address;
  }
  return mayBeReference(scope, expression)
    ? addressOfReferent(frame, expression, path)
    : addressOfTemporary(frame, expression, path);
}

function mayBeReference(scope: Scope, expression: Expression): boolean {
  if (!scope.isCpp || expression.kind !== "call") return scope.isCpp;
  return scope.declarationsOf(expression.callee).length === 0 || returnsReference(scope, expression.callee);
}

export function returnsReference(scope: Scope, callee: Expression): boolean {
  return scope.declarationsOf(callee).some(({ reference }) => reference);
}

function addressOfReferent(frame: Frame, expression: Expression, path: Path): Value {
  const inner = withoutCasts(expression);
  if (inner !== expression && isPlace(inner)) return frame.memory.blur([addressOf(frame, inner, path, false)]);
  // It may be a reference to anything that it names.
  frame.forget(expression, path);
  return frame.memory.blur([evaluate(frame, expression, path)]);
}

function addressOfTemporary(frame: Frame, expression: Expression, path: Path): Value {
  const { scope, memory } = frame;
  const value = evaluate(frame, expression, path);
  if (expression.kind === "call" && scope.macroOf(expression.callee)) return memory.blur([value]);
  const temporary = memory.create(`${frame.chain} ${expression.first}`, {});
  path.moment = memory.write(path.moment, temporary, value);
  return temporary;
}

/** Notes that a pointer to the place now exists. */
export function unseal(address: Value): Value {
  if (address.root.kind === "storage") address.root.sealed = false;
  return address;
}

function addressOfName(frame: Frame, name: Name, path: Path): Value {
  const { scope, memory, run } = frame;
  const local = scope.localsOf(name).at(-1)?.declaration;
  if (local && local.type.kind !== "function")
    return local.reference ? memory.read(path.moment, frame.local(local)) : frame.local(local);
  const definitions = scope.definitionsOf(name);
  const isGlobal = definitions.every(
    (each) => each.kind === "declaration" && each.owner === "" && !each.declaration.reference,
  );
  if (run.followed.has(name.name) || (definitions.length > 0 && isGlobal))
    return frame.global(unqualified(name.name), scope.typeOf(name));
  if (exposeNamesInMacro(frame, name)) return memory.unknown();
  // A member of `this`, or a name that is not declared. It stays in one place, which others may point to.
  const key = `${scope.body?.extent.owner ? frame.chain : ""}?${name.name}`;
  if (!run.globals.has(key)) {
    const step: FieldStep = { ...fieldStep(frame, undefined, name.name, scope.typeOf(name)), place: "later" };
    run.globals.set(key, advance(memory.unknown(0), step));
  }
  return run.globals.get(key)!;
}

/** A macro's body can name the locals where it is used. False if the name is no macro. */
export function exposeNamesInMacro(frame: Frame, name: Expression): boolean {
  const { scope, run } = frame;
  const macros = scope.definitionsOf(name).filter((each) => each.kind === "macro");
  for (const { text, parameters } of macros) {
    const own = (text.match(/(?<![.>\w])[a-z_]\w*/gi) ?? []).filter((word) => !parameters?.includes(word));
    const words = run.trustsMacros ? own : wordsBehind(scope.names, own.join(" "), () => false);
    for (const word of words) frame.expose(word, name.first);
  }
  return macros.length > 0;
}

export function fieldStep(
  { run }: Frame,
  outer: ValueType | undefined,
  name: string,
  type: ValueType | undefined,
): FieldStep {
  const record = outer?.kind === "record" ? unqualified(outer.name) : "";
  return { kind: "field", name, record, place: run.layouts.placeOf(record, name), holds: holdingOf(type) };
}

function holdingOf(type: ValueType | undefined): FieldStep["holds"] {
  if (isScalar(type)) return "scalar";
  return type?.kind === "array" ? "array" : "other";
}

/** `pointer + sign * count`, for a pointer of that type. */
export function offsetBy(frame: Frame, pointer: Value, type: ValueType | undefined, count: Value, sign: 1 | -1): Value {
  const number = numberOf(count);
  const unit = unitOf(frame.scope, type);
  const variable = number === undefined ? `${sign}*(${count.key})` : "";
  // A key that grew at each step would cost ever more to compare.
  const short = variable.length > 80 ? frame.memory.blank().key : variable;
  return advance(pointer, { kind: "index", unit, offset: sign * (number ?? 0), variable: short });
}

function unitOf(scope: Scope, type: ValueType | undefined): string {
  if (type?.kind === "array") return nameOfType(scope, type.of);
  return type?.kind === "pointer" ? nameOfType(scope, type.to) : "";
}

/** The same for types of the same size; "" if it is not known. */
function nameOfType(scope: Scope, type: Type): string {
  const resolved = scope.resolve(type);
  if (!resolved) return "";
  if (resolved.kind === "integer") return `integer ${resolved.leastBits} ${resolved.mostBits}`;
  if (resolved.kind !== "array") return "name" in resolved ? unqualified(resolved.name) : resolved.kind;
  const length = resolved.size && scope.valueOf(resolved.size);
  const element = nameOfType(scope, resolved.of);
  return element && length !== undefined ? `${element} by ${length}` : "";
}
