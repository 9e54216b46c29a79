/** C's types on one target, values of those types, and the conversions between them. */

import { floatsEqual, toFloat, toInteger } from "../terms/floats.js";
import { isZero, resize } from "../terms/integers.js";
import { choose, mapCases, not } from "../terms/logic.js";
import { addressesEqual, offsetAddress, splitAddress } from "../terms/memory.js";
import type { Sort, Term, Terms } from "../terms/term.js";
import { convertUntyped } from "../terms/untyped.js";

export interface IntegerType {
  kind: "integer";
  bits: number;
  signed: boolean;
  flavour?: "bool" | "enum";
}

export interface Field {
  /** `.name`, or `.name|` for a member of a union. */
  path: string;
  type: ExactType;
}

export type ExactType = (
  | IntegerType
  | { kind: "float"; sort: "float" | "double" }
  | { kind: "pointer"; to: ExactType }
  /** `size` is the length as it is written. */
  | { kind: "array"; of: ExactType; length: number | undefined; size: string }
  /** Its fields are worked out late, since one may point to the struct itself. */
  | { kind: "struct"; name: string; fields: () => Field[] }
  | { kind: "void" | "function" }
  /** A class, a union, or whatever no declaration explains. `name` is "" if not even that is known. */
  | { kind: "untyped"; name: string }
) & { volatile?: boolean };

/** A struct has a term for each of its `leavesOf`; any other value has one. */
export interface Value {
  type: ExactType;
  term: Term;
  parts?: Term[];
}

export const INT: IntegerType = { kind: "integer", bits: 32, signed: true };
export const BOOL: IntegerType = { kind: "integer", bits: 1, signed: false, flavour: "bool" };
export const DOUBLE: ExactType = { kind: "float", sort: "double" };
export const FLOAT: ExactType = { kind: "float", sort: "float" };
export const VOID: ExactType = { kind: "void" };
export const UNTYPED: ExactType = { kind: "untyped", name: "" };

export function integerType(bits: number, signed: boolean): IntegerType {
  return { kind: "integer", bits, signed };
}

export function pointerTo(to: ExactType): ExactType {
  return { kind: "pointer", to };
}

export function sortOf(type: ExactType): Sort {
  if (type.kind === "integer") return type.bits;
  return type.kind === "float" ? type.sort : 64;
}

export function isAggregate({ kind }: ExactType): boolean {
  return kind === "struct" || kind === "array";
}

export function isArithmetic({ kind }: ExactType): boolean {
  return kind === "integer" || kind === "float";
}

export function nameOf(type: ExactType): string {
  if (type.kind === "integer") return `${type.signed ? "int" : "uint"}${type.bits}`;
  if (type.kind === "float") return type.sort;
  return "name" in type ? type.name : type.kind;
}

/** Layouts are not known. Any stride tells a struct's elements apart, and `sizeof` does not give this one away. */
const nominalStride = 1024;

export function strideOf(type: ExactType): number {
  if (type.kind === "array") return (type.length ?? nominalStride) * strideOf(type.of);
  if (!hasKnownSize(type)) return nominalStride;
  if (type.kind === "integer") return Math.ceil(type.bits / 8);
  if (type.kind === "void") return 1;
  return sortOf(type) === "float" ? 4 : 8;
}

export function hasKnownSize(type: ExactType): boolean {
  if (type.kind === "array") return type.length !== undefined && hasKnownSize(type.of);
  return type.kind !== "struct" && type.kind !== "untyped";
}

/** The size that an index is checked against, or 0. An array of one or no elements may be a struct's flexible end. */
export function boundOf(type: ExactType): number {
  return type.kind === "array" && (type.length ?? 0) > 1 ? strideOf(type) : 0;
}

export function integerValue(terms: Terms, type: IntegerType, value: bigint | number): Value {
  return { type, term: terms.integer(type.bits, value) };
}

export function noValue(terms: Terms): Value {
  return { type: VOID, term: terms.integer(64, 0) };
}

export function truthValue(test: Term, type = INT): Value {
  return { type, term: choose(test, test.terms.integer(type.bits, 1), test.terms.integer(type.bits, 0)) };
}

export function isTrue({ type, term }: Value): Term {
  if (type.kind === "float") return not(floatsEqual(term, term.terms.float(term.sort, 0)));
  return not(type.kind === "integer" ? isZero(term) : addressesEqual(term, term.terms.integer(64, 0)));
}

export function promoted(type: ExactType): ExactType {
  return type.kind === "integer" && type.bits < 32 ? INT : type;
}

/** By the usual arithmetic conversions. */
export function commonType(one: ExactType, other: ExactType): ExactType {
  const [a, b] = [promoted(one), promoted(other)];
  if (a.kind !== "integer" || b.kind !== "integer")
    return [a, b].some((type) => sortOf(type) === "double") ? DOUBLE : FLOAT;
  if (a.bits === b.bits) return integerType(a.bits, a.signed && b.signed);
  return a.bits > b.bits ? a : b;
}

export function convert(value: Value, type: ExactType): Value {
  if (value.parts && type.kind === "struct") return value;
  return { type, term: convertedTerm(value, type) };
}

function convertedTerm(value: Value, to: ExactType): Term {
  const { type: from, term, parts } = value;
  const { terms } = term;
  if (to.kind === "void") return terms.integer(64, 0);
  if (parts) return terms.unknown(sortOf(to), "whole", parts);
  if (to.kind === "integer" && to.flavour === "bool") return truthValue(isTrue(value), BOOL).term;
  if (to.kind === "untyped") {
    const isKept = from.kind === "pointer" || (from.kind === "untyped" && from.name === to.name);
    return isKept ? term : convertUntyped(boxed(value), 64, `?${to.name}`);
  }
  if (from.kind === "untyped") return isArithmetic(to) ? convertUntyped(term, sortOf(to), nameOf(to)) : term;
  const signed = from.kind === "integer" && from.signed;
  if (to.kind === "float") return toFloat(term, to.sort, signed);
  const bits = sortOf(to) as number;
  if (from.kind === "pointer") return resize(recast(term, from, to), bits, false);
  return from.kind === "float" ? toInteger(term, bits, to.kind === "integer" && to.signed) : resize(term, bits, signed);
}

/** An offset in nominal strides is no number of bytes, so a cast to or from such a pointer hides it. */
function recast(address: Term, from: ExactType, to: ExactType): Term {
  const [old, now] = [from, to].map((type) =>
    type.kind === "pointer" && !hasKnownSize(type.to) ? unitOf(type.to) : "",
  );
  if (old === now) return address;
  if (address.operator === "choice") return mapCases(address, (each) => recast(each, from, to));
  if (address.operator !== "offset") return address;
  const [base, offset] = splitAddress(address);
  return offsetAddress(base, address.terms.unknown(64, `from ${old} to ${now}`, [offset]));
}

function unitOf(type: ExactType): string {
  return type.kind === "array" ? `${unitOf(type.of)}[]` : `?${nameOf(type)}`;
}

/** In the 64 bits of an untyped value. */
export function boxed({ type, term, parts }: Value): Term {
  if (parts) return term.terms.unknown(64, "whole", parts);
  if (type.kind === "integer") return resize(term, 64, type.signed);
  if (type.kind !== "float") return term;
  return term.value === 0 ? term.terms.integer(64, 0) : term.terms.unknown(64, "boxed", [term]);
}
