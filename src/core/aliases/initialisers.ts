/** Gives a variable its first value, from an expression or from braces. */

import type { ValueType } from "../meaning/types.js";
import { splitAtCommas } from "../syntax/ambiguities.js";
import { T } from "../syntax/token-kinds.js";
import type { Declaration, Expression } from "../syntax/tree.js";
import { callUnknown } from "./calls.js";
import { converted, evaluate } from "./expressions.js";
import type { Frame } from "./frame.js";
import type { Path } from "./paths.js";
import { addressOf, fieldStep, offsetBy, unseal } from "./places.js";
import { advance, anywhereIn, type Value } from "./values.js";

interface Part {
  address: Value;
  type: ValueType | undefined;
}

export function isBraced(value: Expression | undefined): boolean {
  return value?.kind === "opaque" && value.tokens.kind(value.first) === T.OpenBrace;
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
  const { memory } = frame;
  const { tokens, first, last } = initial;
  if (!isBraced(initial)) {
    const value = evaluate(frame, initial, path);
    const fits = whole.type?.kind !== "array" || initial.kind === "string";
    const address = whole.type?.kind === "array" ? anywhereIn(whole.address.root, memory.blank().key) : whole.address;
    const isText = fits && address !== whole.address;
    path.moment = memory.write(path.moment, address, isText ? memory.blank() : converted(frame, value, whole.type));
    return;
  }
  const order = whole.type?.kind === "record" ? frame.run.layouts.orderOf(whole.type.name) : undefined;
  let position: number | undefined = tokens.crossesDirective(first, last) ? undefined : 0;
  for (const [from, to] of splitAtCommas(tokens, first + 1, last - 1)) {
    const isDesignated = tokens.kind(from) === T.Member || tokens.kind(from) === T.OpenBracket;
    const equals = isDesignated ? tokens.find(T.Assign, from, to) : -1;
    const value = frame.scope.names.file.parser.parseOrOpaque(tokens, equals < 0 ? from : equals + 1, to);
    const name = equals === from + 2 ? tokens.word(from + 1) : undefined;
    if (isDesignated) position = name && order?.includes(name) ? order.indexOf(name) : undefined;
    let part = partOf(frame, whole, name ?? (position === undefined ? undefined : order?.[position]), position);
    // Inner braces can be left out, and the values then run on into the next field.
    const isAggregate = part?.type?.kind === "array" || part?.type?.kind === "record" || !part?.type;
    if (isAggregate && !isBraced(value) && value.kind !== "string" && !name) [part, position] = [undefined, undefined];
    fill(frame, part ?? { address: anywhereIn(whole.address.root, memory.blank().key), type: undefined }, value, path);
    if (position !== undefined) position++;
  }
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
