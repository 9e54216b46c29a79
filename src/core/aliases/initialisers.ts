/** Gives a variable its first value, from an expression or from braces. */

import { isBraced, itemsIn } from "../constructs/braces.js";
import type { ValueType } from "../meaning/types.js";
import type { Declaration, Expression } from "../syntax/tree.js";
import { callUnknown } from "./calls.js";
import { converted, evaluate } from "./expressions.js";
import { type Frame, isScalar } from "./frame.js";
import type { Path } from "./paths.js";
import { addressOf, fieldStep, offsetBy, unseal } from "./places.js";
import { advance, anywhereIn, type Value } from "./values.js";

interface Part {
  address: Value;
  type: ValueType | undefined;
}

export function initialise(frame: Frame, declaration: Declaration, address: Value, path: Path): void {
  const { initial, reference } = declaration;
  const type = frame.scope.resolve(declaration.type);
  if (reference) {
    const referred = initial ? unseal(addressOf(frame, initial, path, false)) : frame.memory.unknown();
    path.moment = frame.memory.write(path.moment, address, referred);
  } else if (frame.isClass(type)) callUnknown(frame, initial ? [initial] : [], path);
  else if (initial) fill(frame, { address, type }, initial, path);
}

function fill(frame: Frame, whole: Part, initial: Expression, path: Path): void {
  if (isBraced(initial)) return fillFromBraces(frame, whole, initial, path);
  const { memory } = frame;
  const value = evaluate(frame, initial, path);
  const isArray = whole.type?.kind === "array";
  const { address } = isArray ? anyPartOf(frame, whole) : whole;
  const isText = isArray && initial.kind === "string";
  path.moment = memory.write(
    path.moment,
    address,
    isText ? memory.blank() : converted(frame, value, whole.type, initial),
  );
}

function fillFromBraces(frame: Frame, whole: Part, braces: Expression, path: Path): void {
  const order = whole.type?.kind === "record" ? frame.run.layouts.orderOf(whole.type.name) : undefined;
  let position: number | undefined = braces.tokens.crossesDirective(braces.first, braces.last) ? undefined : 0;
  for (const { value, isDesignated, field } of itemsIn(frame.scope.names.file.parser, braces)) {
    if (isDesignated) position = field && order?.includes(field) ? order.indexOf(field) : undefined;
    let part = partOf(frame, whole, field ?? (position === undefined ? undefined : order?.[position]), position);
    // Inner braces can be left out, and the values then run on into the next field.
    const runsOn = !field && !isScalar(part?.type) && !isBraced(value) && value.kind !== "string";
    if (runsOn) [part, position] = [undefined, undefined];
    fill(frame, part ?? anyPartOf(frame, whole), value, path);
    if (position !== undefined) position++;
  }
}

function anyPartOf({ memory }: Frame, { address }: Part): Part {
  return { address: anywhereIn(address.root, memory.blank().key), type: undefined };
}

function partOf(frame: Frame, { address, type }: Part, field?: string, position?: number): Part | undefined {
  const { scope, memory } = frame;
  if (type?.kind === "array" && position !== undefined)
    return { address: offsetBy(frame, address, type, memory.number(position), 1), type: scope.resolve(type.of) };
  if (type?.kind !== "record" || field === undefined) return undefined;
  const [member, other] = scope.names.membersOf(type.name, field);
  const held = member?.kind === "declaration" && !other ? scope.resolve(member.declaration.type) : undefined;
  return { address: advance(address, fieldStep(frame, type, field, held)), type: held };
}
