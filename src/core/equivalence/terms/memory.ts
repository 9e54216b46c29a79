/**
 * Addresses and worlds. A world is a chain of stores and calls. A cell of memory is an address with a path of fields,
 * such as `.head.next`, so that no layout is needed; `|` stands before a member of a union.
 */

import { calculate, equal, less } from "./integers.js";
import { choose, holds, mapCases, not } from "./logic.js";
import { isConstant, type Sort, type Term, type Terms, unsignedValue } from "./term.js";

export interface Cell {
  address: Term;
  path: string;
  sort: Sort;
}

/** A `local` ends with the run; a `hidden` object outlives it, but no caller can set it. */
export type Storage = "global" | "parameter" | "local" | "hidden";

/** An `effect` is made for what it does, a `query` for its result. `output` changes no memory. */
export type CallKind = "effect" | "query" | "output";

/** In a trial, each pointer points into a region of its own: a multiple of the spacing, plus less than the size. */
export const regionSpacing = 1n << 32n;
export const regionSize = 1n << 20n;

/** `bytes` is 0 if the size is not known. */
export function objectAddress(terms: Terms, storage: Storage, name: string, bytes: number): Term {
  return terms.make("object", 64, [terms.integer(64, bytes)], `${storage} ${name}`);
}

export function storageOf(address: Term): Storage | undefined {
  const root = rootOf(address);
  return root.operator === "object" ? (root.name.slice(0, root.name.indexOf(" ")) as Storage) : undefined;
}

export function memberAddress(address: Term, path: string, bytes: Term): Term {
  return path === "" ? address : address.terms.make("member", 64, [address, bytes], path);
}

export function offsetAddress(address: Term, bytes: Term): Term {
  const [base, offset] = splitAddress(address);
  const sum = calculate("add", offset, bytes);
  if (isConstant(base) && isConstant(sum)) return calculate("add", base, sum);
  return sum.value === 0n ? base : base.terms.make("offset", 64, [base, sum]);
}

export function splitAddress(address: Term): [base: Term, offset: Term] {
  return address.operator === "offset" ? (address.args as [Term, Term]) : [address, address.terms.integer(64, 0)];
}

export function rootOf(address: Term): Term {
  return address.operator === "offset" || address.operator === "member" ? rootOf(address.args[0]!) : address;
}

/** `&p->a`, then `->b`, is `p->a.b`. */
export function cellAt(address: Term, path: string, sort: Sort): Cell {
  return address.operator === "member" ? cellAt(address.args[0]!, address.name + path, sort) : { address, path, sort };
}

export function addressesEqual(one: Term, other: Term): Term {
  const [[base, offset], [otherBase, otherOffset]] = [splitAddress(one), splitAddress(other)];
  if (base === otherBase) return equal(offset, otherOffset);
  const isNullTest = [one, other].some(({ value }) => value === 0n) && [base, otherBase].some(isMember);
  return isNullTest || areApart(one, other) ? one.terms.false : equal(one, other);
}

function isMember({ operator }: Term): boolean {
  return operator === "member";
}

function areApart(one: Term, other: Term): boolean {
  const [a, b] = [rootOf(one), rootOf(other)];
  if (isConstant(a) && isConstant(b)) return unsignedValue(a)! / regionSpacing !== unsignedValue(b)! / regionSpacing;
  return a !== b && (isApartFrom(a, b) || isApartFrom(b, a));
}

function isApartFrom(object: Term, root: Term): boolean {
  if (object.operator !== "object") return false;
  return (
    root.operator === "object" || isConstant(root) || (root.operator === "input" && storageOf(object) !== "global")
  );
}

/** Whether using the address is undefined: it is null, or outside its object. */
export function isInvalid(address: Term): Term {
  const { terms } = address;
  const [base, offset] = splitAddress(address);
  const value = unsignedValue(address);
  if (value !== undefined) return terms.bool(value < regionSpacing || value % regionSpacing >= regionSize);
  if (base.operator !== "object" && base.operator !== "member") return holds(terms.make("invalid", "bool", [address]));
  const bytes = base.args.at(-1)!;
  if (bytes.value !== 0n) return not(less(offset, bytes, false));
  if (base === address) return terms.false;
  return isConstant(offset)
    ? not(less(offset, terms.integer(64, regionSize), false))
    : holds(terms.make("invalid", "bool", [address]));
}

/** Whether the two are one cell; undefined if they may overlap in some other way. */
export function coincide(one: Cell, other: Cell): Term | undefined {
  const { terms } = one.address;
  if (areApart(one.address, other.address)) return terms.false;
  if (one.path === other.path && one.sort === other.sort && !mayBeMemberOf(one, other) && !mayBeMemberOf(other, one))
    return addressesEqual(one.address, other.address);
  const [fields, otherFields] = [fieldsOf(one), fieldsOf(other)];
  if (fields === "" || otherFields === "" || (fields + otherFields).includes("|")) return undefined;
  const [names, otherNames] = [fields.split("."), otherFields.split(".")];
  return names.includes(otherNames.at(-1)!) || otherNames.includes(names.at(-1)!) ? undefined : terms.false;
}

/** Elements of two different arrays in a struct have the same, empty path. */
function mayBeMemberOf(one: Cell, other: Cell): boolean {
  const [[base], [otherBase]] = [splitAddress(one.address), splitAddress(other.address)];
  return isMember(base) && isMember(otherBase) && base.name !== otherBase.name;
}

/** All the fields on the way to the cell, those before an array's index too. */
function fieldsOf({ address, path, sort }: Cell): string {
  const [base] = splitAddress(address);
  return isMember(base) ? fieldsOf({ address: base.args[0]!, path: base.name + path, sort }) : path;
}

/** Of a `read` or a `store`. */
export function cellOf(term: Term): Cell {
  return { address: term.args[1]!, path: term.name, sort: (term.args[2] ?? term).sort };
}

export function read(start: Term, cell: Cell): Term {
  const { terms } = start;
  for (let world = start; ; world = world.args[0]!) {
    terms.step();
    if (world.operator === "call" && !mayChange(world, cell)) continue;
    if (world.operator === "choice") {
      const readCases = (): Term => mapCases(world, (branch) => read(branch, cell));
      return terms.remember(`read ${cell.sort} ${cell.path}`, world, cell.address, readCases);
    }
    // What an initialiser leaves out is zero.
    if (isConstant(world)) return terms.number(cell.sort, 0);
    const same = world.operator === "store" ? coincide(cellOf(world), cell) : undefined;
    if (!same) return terms.make("read", cell.sort, [world, cell.address], cell.path);
    if (same === terms.true) return world.args[2]!;
    if (same !== terms.false) return choose(same, world.args[2]!, read(world.args[0]!, cell));
  }
}

function mayChange(made: Term, { address }: Cell): boolean {
  if (kindOf(made) === "output") return false;
  return (
    !made.terms.callsAreTame ||
    (storageOf(address) === "local" && made.args.some((each) => rootOf(each) === rootOf(address)))
  );
}

/** Stores to different cells are kept in one order, as far back as this, so that their order does not matter. */
const reorderedStores = 12;

export function store(world: Term, cell: Cell, value: Term, depth = 0): Term {
  const { terms } = world;
  if (value.operator === "read" && depth === 0 && value === read(world, cell)) return world;
  if (world.operator === "store" && depth < reorderedStores) {
    const top = cellOf(world);
    const same = coincide(top, cell);
    if (same === terms.true) return store(world.args[0]!, cell, value, depth);
    const belongsBelow = top.address === cell.address ? cell.path < top.path : cell.address.id < top.address.id;
    if (same === terms.false && belongsBelow)
      return terms.make(
        "store",
        "world",
        world.args.with(0, store(world.args[0]!, cell, value, depth + 1)),
        world.name,
      );
  }
  return terms.make("store", "world", [world, cell.address, value], cell.path);
}

export function call(world: Term, kind: CallKind, name: string, args: readonly Term[]): Term {
  const { terms } = world;
  // The kind says how to read a difference, and is no difference itself: `f();` and `n = f();` make the same call.
  const made = terms.make("call", "world", [world, ...args], kind === "output" ? `>${name}` : name);
  if (kind === "effect") terms.effects.add(name);
  return made;
}

export function kindOf({ name, terms }: Term): CallKind {
  if (name.startsWith(">")) return "output";
  return terms.effects.has(name) ? "effect" : "query";
}

/** Without the stores to locals that have ended, unless a call may have seen them. */
export function withoutObjects(world: Term, hasEnded: (object: Term) => boolean, done = new Map<Term, Term>()): Term {
  let result = done.get(world);
  if (result) return result;
  const rest = (earlier: Term): Term => withoutObjects(earlier, hasEnded, done);
  if (world.operator === "choice") result = mapCases(world, rest);
  else if (world.operator === "store" && hasEnded(rootOf(world.args[1]!))) result = rest(world.args[0]!);
  else if (world.operator === "store" || (world.operator === "call" && kindOf(world) === "output"))
    result = world.terms.make(world.operator, "world", world.args.with(0, rest(world.args[0]!)), world.name);
  done.set(world, (result ??= world));
  return result;
}
