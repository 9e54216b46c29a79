/** Brings variables into being: locals, parameters, constants and temporaries, with their initial values. */

import { isBraced, type Item, itemsIn } from "../../constructs/braces.js";
import { type Declaration, type Expression, keyOf } from "../../syntax/tree.js";
import { objectAddress, storageOf, withoutObjects } from "../terms/memory.js";
import { subtermsOf, Undecidable } from "../terms/term.js";
import { evaluate, locate } from "./expressions.js";
import { evaluateOpaque } from "./opaque.js";
import { addressOf, assign, elementPlace, fieldPlace, leavesOf, load, type Place, placeOf } from "./places.js";
import type { Run, Variable } from "./run.js";
import { boundOf, type ExactType, INT, integerValue, isAggregate, nameOf, sortOf, type Value } from "./values.js";

/** Runs the work in a block of its own. */
export function inBlock(run: Run, work: () => void): void {
  const { frame, objectCount } = run;
  const block = new Map<string, Variable>();
  frame.blocks.push(block);
  work();
  frame.blocks.pop();
  const own = [...block.values()].filter(({ declaration }) => !declaration.reference);
  // Where a lock is let go matters. The function's own block ends the same way on every path.
  if (run.isLive && frame.blocks.length > 1)
    for (const { type } of own.reverse()) if (isClass(run, type)) run.call("query", `#~${nameOf(type)}`, []);
  const ended = own.flatMap(({ address }) => (address && storageOf(address) === "local" ? address : []));
  if (ended.length > 0 && run.isLive) run.world = withoutObjects(run.world, (root) => ended.includes(root));
  run.objectCount = objectCount;
}

export function declare(run: Run, declaration: Declaration): void {
  const { terms, frame } = run;
  const { name, qualifiers, initial } = declaration;
  if (qualifiers.includes("typedef")) {
    if (!run.setup.inReview) throw new Undecidable(`the type \`${name}\` is defined inside the function`);
    return;
  }
  if (qualifiers.includes("extern") && frame.blocks.some((block) => block.has(name)))
    throw new Undecidable(`\`extern\` hides the local \`${name}\``);
  if (declaration.type.kind === "function" || qualifiers.includes("extern")) return;
  const type = typeWithLength(run, declaration);
  if (type.volatile && type.kind !== "pointer" && !qualifiers.includes("static") && !run.setup.inReview)
    throw new Undecidable(`the local \`${name}\` is volatile`);
  const bind = (variable: Variable): Variable => bindName(run, variable);
  if (qualifiers.includes("static")) {
    const isConstant = qualifiers.includes("const") && initial && type.kind !== "pointer";
    const key = `${frame.body.extent.name} ${name} ${initial && keyOf(initial)}`;
    const address = objectAddress(terms, "hidden", key, boundOf(type));
    bind((isConstant && constantVariable(run, declaration, false)) || { declaration, type, address });
  } else if (!run.isLive) bind(createVariable(run, declaration, type));
  else if (declaration.reference && initial) {
    const place = locate(run, initial);
    bind({ declaration, type: isAuto(type) ? place.type : type, address: addressOf(run, place) });
  } else if (isAuto(type) && initial) {
    const value = evaluate(run, initial);
    assign(run, placeOf(run, bind(createVariable(run, declaration, value.type))), value);
  } else construct(run, placeOf(run, bind(createVariable(run, declaration, type))), initial);
}

/** A review takes a class that is given a value to do no more than hold it, unless it sounds like a lock. */
function construct(run: Run, place: Place, initial: Expression | undefined): void {
  if (initial) initialise(run, place, initial, true);
  if (!isClass(run, place.type)) return;
  const name = nameOf(place.type);
  if (initial && !run.setup.inReview) run.call("query", `#${name}`, [load(run, place).term]);
  else if (!initial || /lock|guard|scope/i.test(name)) run.call("query", `#${name}`, []);
}

export function bindName(run: Run, variable: Variable): Variable {
  const { name } = variable.declaration;
  const block = run.frame.blocks.at(-1)!;
  if (name !== "" && block.has(name) && !run.setup.inReview) throw new Undecidable(`\`${name}\` is declared twice`);
  block.set(name, variable);
  return variable;
}

export function createVariable(run: Run, declaration: Declaration, type: ExactType): Variable {
  const { terms } = run;
  if (run.setup.discoveries.inMemory.has(declaration))
    return { declaration, type, address: objectAddress(terms, "local", String(run.objectCount++), boundOf(type)) };
  const variable = { declaration, type };
  run.set(variable, terms.unknown(isAggregate(type) ? "world" : sortOf(type), "unset"));
  return variable;
}

const madeUp = new WeakMap<object, Declaration>();

/** For a variable that the source does not declare. The same owner always gets the same one. */
export function declarationFor(owner: object): Declaration {
  let declaration = madeUp.get(owner);
  if (!declaration) {
    const type = { kind: "named", name: "" } as const;
    declaration = { name: "", token: -1, type, qualifiers: [], reference: false, initial: undefined, bits: undefined };
    madeUp.set(owner, declaration);
  }
  return declaration;
}

export function temporary(run: Run, value: Value, expression: Expression): Place {
  // What a call returns may be a reference.
  if (value.type.kind === "untyped")
    return { type: value.type, address: run.terms.unknown(64, "referent", [value.term]), path: "" };
  const place = placeOf(run, createVariable(run, declarationFor(expression), value.type));
  assign(run, place, value);
  return place;
}

/** Undefined if its value is not known before the program runs. */
export function constantVariable(run: Run, declaration: Declaration, isGlobal = true): Variable | undefined {
  const key = `${declaration.name} ${declaration.token}`;
  if (!run.constants.has(key)) {
    const { state } = run;
    run.constants.set(key, undefined);
    run.state = { ...state, guard: run.terms.true };
    const variable = { declaration, type: typeWithLength(run, declaration) };
    const fill = (): void => initialise(run, placeOf(run, variable), declaration.initial!, true);
    if (isGlobal) run.outsideFunctions(fill);
    else fill();
    const fixed = run.state.world === state.world && variable.type.kind !== "untyped" ? run.get(variable) : undefined;
    if (fixed && !subtermsOf([fixed]).some(({ operator }) => operator === "input"))
      run.constants.set(key, { ...variable, fixed });
    run.state = state;
  }
  return run.constants.get(key);
}

function initialise(run: Run, place: Place, initial: Expression, isWhole = false): void {
  const { type, holder } = place;
  const items = isAggregate(type) ? itemsOf(run, initial) : undefined;
  const targets = items && targetsOf(run, place, items);
  if (!targets) {
    if (type.kind !== "array") assign(run, place, evaluate(run, initial));
    else run.call("query", "#initialise", [addressOf(run, place), evaluateOpaque(run, initial).term]);
    return;
  }
  if (isWhole && holder) run.set(holder, run.terms.make("constant", "world", [], "zeros"));
  else if (isWhole && boundOf(type) > 4096) run.call("query", "#clear", [addressOf(run, place)]);
  else if (isWhole) for (const leaf of leavesOf(place)) assign(run, leaf, integerValue(run.terms, INT, 0));
  items.forEach(({ value }, at) => initialise(run, targets[at]!, value));
}

function itemsOf({ program }: Run, initial: Expression | undefined): Item[] | undefined {
  return initial && isBraced(initial) ? itemsIn(program.file.parser, initial) : undefined;
}

/** Undefined where braces are left out, or an index is given. */
function targetsOf(run: Run, place: Place, items: Item[]): Place[] | undefined {
  const { type } = place;
  const fields = type.kind === "struct" ? type.fields() : [];
  const targets: Place[] = [];
  let position = 0;
  for (const { value, isDesignated, field } of items) {
    if (isDesignated && !field) return undefined;
    if (field) position = fields.findIndex(({ path }) => path === `.${field}`);
    const target =
      type.kind === "array"
        ? elementPlace({ ...place, type }, run.terms.integer(64, position))
        : fields[position] && fieldPlace(place, fields[position]!);
    if (!target || position < 0) return undefined;
    if (isAggregate(target.type) ? !isBraced(value) : value.kind === "opaque") return undefined;
    targets.push(target);
    position++;
  }
  return targets;
}

function typeWithLength(run: Run, declaration: Declaration): ExactType {
  const type = run.program.typeOf(declaration, run.frame.scope);
  if (type.kind !== "array" || type.length !== undefined || declaration.type.kind !== "array") return type;
  const { size } = declaration.type;
  const count = size ? evaluate(run, size).term.value : countOf(itemsOf(run, declaration.initial));
  return { ...type, length: count ? Number(count) : undefined };
}

function countOf(items: Item[] | undefined): number | undefined {
  return items?.some(({ isDesignated }) => isDesignated) ? undefined : items?.length;
}

function isAuto(type: ExactType): boolean {
  return (type.kind === "pointer" && isAuto(type.to)) || (type.kind === "untyped" && type.name === "auto");
}

/** It may have a constructor and a destructor that do something. Those of the standard containers do not. */
function isClass({ program }: Run, type: ExactType): boolean {
  if (!program.isCpp || type.kind !== "untyped") return false;
  return /lock|guard|stream|thread/.test(type.name) || !/^(?:|auto|\w+_t|long double|(?:std::.*))$/.test(type.name);
}
