/** Places are what can be assigned to: a variable, or a part of one or of the world. */

import { fitsInteger } from "../terms/floats.js";
import { calculate } from "../terms/integers.js";
import { allCasesOf, and, not } from "../terms/logic.js";
import { cellAt, isInvalid, memberAddress, objectAddress, offsetAddress, read, store } from "../terms/memory.js";
import { type Term, Undecidable } from "../terms/term.js";
import type { Run, Variable } from "./run.js";
import {
  boundOf,
  convert,
  type ExactType,
  type Field,
  isAggregate,
  pointerTo,
  sortOf,
  strideOf,
  type Value,
} from "./values.js";

export interface Place {
  type: ExactType;
  address: Term;
  path: string;
  /** The variable that holds it, unless the world does. */
  holder?: Variable;
  /** The addresses that must be valid for it to be used. */
  through?: Term[];
}

const mostLeaves = 256;

export function placeOf({ terms }: Run, variable: Variable): Place {
  const { type, address } = variable;
  if (address) return { type, address, path: "" };
  return { type, address: objectAddress(terms, "local", "", boundOf(type)), path: "", holder: variable };
}

export function pointee({ type, term }: Value, fallback: ExactType): Place {
  return { type: type.kind === "pointer" ? type.to : fallback, address: term, path: "", through: [term] };
}

export function fieldPlace(place: Place, { path, type }: Field): Place {
  return { ...place, type: place.type.volatile ? { ...type, volatile: true } : type, path: place.path + path };
}

/** `index` has 64 bits. */
export function elementPlace(array: Place & { type: { of: ExactType } }, index: Term): Place {
  const address = advance(addressWithin(array), index, array.type.of);
  return { ...array, type: array.type.of, address, path: "", through: [...(array.through ?? []), address] };
}

export function advance(address: Term, count: Term, type: ExactType): Term {
  return offsetAddress(address, calculate("mul", count, count.terms.integer(64, strideOf(type))));
}

function addressWithin({ address, path, type }: Place): Term {
  const cell = cellAt(address, path, 64);
  return memberAddress(cell.address, cell.path, address.terms.integer(64, boundOf(type)));
}

export function addressOf(run: Run, place: Place): Term {
  const { holder } = place;
  if (holder?.fixed) {
    const table = objectAddress(run.terms, "hidden", run.program.fingerprint(holder.declaration.name), 0);
    return run.terms.unknown(64, "within", [table, addressWithin(place)]);
  }
  if (holder) moveToMemory(run, holder);
  return addressWithin(place);
}

function moveToMemory(run: Run, { declaration }: Variable): void {
  const { inMemory } = run.setup.discoveries;
  run.stale ||= !inMemory.has(declaration);
  inMemory.add(declaration);
}

export function load(run: Run, place: Place): Value {
  const { type } = place;
  if (type.kind === "array") return { type: pointerTo(type.of), term: addressOf(run, place) };
  if (type.kind === "function") return { type: pointerTo(type), term: place.address };
  if (type.kind !== "struct") return { type, term: loadScalar(run, place) };
  return { type, term: run.terms.integer(64, 0), parts: leavesOf(place).map((leaf) => loadScalar(run, leaf)) };
}

/** Returns the value as it is stored. */
export function assign(run: Run, place: Place, value: Value): Value {
  const converted = convertChecked(run, value, place.type);
  if (place.type.kind !== "struct") {
    storeScalar(run, place, converted.term);
    return converted;
  }
  const leaves = leavesOf(place);
  const parts = leaves.map(({ type }, at) => {
    const part = converted.parts?.length === leaves.length ? converted.parts[at] : undefined;
    return part?.sort === sortOf(type)
      ? part
      : run.terms.unknown(sortOf(type), `part ${at}`, converted.parts ?? [converted.term]);
  });
  leaves.forEach((leaf, at) => storeScalar(run, leaf, parts[at]!));
  return { ...converted, parts };
}

/** A float that does not fit the integer is undefined behaviour. */
export function convertChecked(run: Run, value: Value, type: ExactType): Value {
  const converted = convert(value, type);
  if (value.type.kind === "float" && type.kind === "integer" && type.flavour !== "bool")
    run.doubt(not(fitsInteger(value.term, type.bits, type.signed)));
  return converted;
}

/** The scalars within a struct or an array, in order. */
export function leavesOf(place: Place, leaves: Place[] = []): Place[] {
  const { type, address } = place;
  address.terms.step();
  if (leaves.length > mostLeaves) throw new Undecidable("a struct is too large to copy field by field");
  if (type.kind === "struct") for (const field of type.fields()) leavesOf(fieldPlace(place, field), leaves);
  else if (type.kind !== "array") leaves.push(place);
  else
    for (let at = 0; at < (type.length ?? Infinity); at++)
      leavesOf(elementPlace({ ...place, type }, address.terms.integer(64, at)), leaves);
  return leaves;
}

function loadScalar(run: Run, place: Place): Term {
  const { terms } = run;
  const { type, holder } = place;
  const cell = cellAt(place.address, place.path, sortOf(type));
  check(run, place);
  if (holder && !isAggregate(holder.type)) return wholeOf(run, holder, place) ?? terms.unknown(cell.sort, "unset");
  if (holder) return read(run.get(holder) ?? terms.unknown("world", "unset"), cell);
  if (type.volatile)
    return terms.unknown(cell.sort, "volatile", [run.call("query", `#read ${cell.path}`, [cell.address])]);
  run.setup.inputs.noteCell(cell, type);
  return read(run.world, cell);
}

function storeScalar(run: Run, place: Place, term: Term): void {
  const { type, holder } = place;
  const cell = cellAt(place.address, place.path, term.sort);
  check(run, place);
  if (holder && isAggregate(holder.type))
    run.set(holder, store(run.get(holder) ?? run.terms.unknown("world", "unset"), cell, term));
  else if (holder && place.path === "" && place.address.operator === "object") run.set(holder, term);
  else if (holder) moveToMemory(run, holder);
  else if (type.volatile) run.call("effect", `#write ${cell.path}`, [cell.address, term]);
  else {
    run.setup.inputs.noteCell(cell, type);
    run.world = store(run.world, cell, term);
  }
}

/** A variable of an unknown type turns out to be a struct when a field of it is used. */
function wholeOf(run: Run, holder: Variable, { path, address }: Place): Term | undefined {
  if (path === "" && address.operator === "object") return run.get(holder);
  moveToMemory(run, holder);
  return undefined;
}

function check(run: Run, { through = [] }: Place): void {
  for (const address of through) {
    if (address.operator !== "choice") run.fault(isInvalid(address));
    else for (const [guard, each] of allCasesOf(address)) run.fault(and(guard, isInvalid(each)));
  }
}
