/** Runs a function's body: for a call, or as the function that is compared. */

import { labelsIn } from "../../constructs/labels.js";
import type { FunctionExtent } from "../../syntax/outline.js";
import { T } from "../../syntax/token-kinds.js";
import type { Call, Declaration, Type } from "../../syntax/tree.js";
import { and, any } from "../terms/logic.js";
import { objectAddress, splitAddress, storageOf, withoutObjects } from "../terms/memory.js";
import { type Term, Undecidable } from "../terms/term.js";
import { checkDirectives } from "./builds.js";
import { evaluateOpaque } from "./opaque.js";
import { executePart } from "./parts.js";
import { assign, leavesOf, load, type Place, placeOf } from "./places.js";
import { type Frame, merge, Run, type Setup } from "./run.js";
import { execute } from "./statements.js";
import {
  type ExactType,
  INT,
  integerValue,
  noValue,
  pointerTo,
  strideOf,
  UNTYPED,
  type Value,
  VOID,
} from "./values.js";
import { bindName, createVariable, declarationFor, inBlock } from "./variables.js";

/** What a function does, as terms over its inputs. */
export interface Outcome extends Pick<Run, "faults" | "doubts" | "loops"> {
  /** The paths that come to an end. */
  ends: Term;
  /** Those of them that end the program or throw, and so give no result. */
  halts: Term;
  /** The paths that go past the bound. */
  cut: Term;
  world: Term;
  /** One for each scalar in what it returns. */
  results: { path: string; type: ExactType; term: Term }[];
  parameters: ExactType[];
}

const mostPasses = 12;

export function outcomeOf(setup: Setup): Outcome {
  for (let pass = 0; pass < mostPasses; pass++) {
    setup.onPass?.();
    const run = new Run(setup);
    const outcome = runEntry(run);
    if (!run.stale) return outcome;
  }
  throw new Undecidable("its loops are too intricate to follow");
}

function runEntry(run: Run): Outcome {
  const { terms, program, setup } = run;
  const scope = program.scopes.of(setup.entry);
  const parameters = scope.body!.parameters.map((parameter) => {
    const type = program.typeOf(parameter, scope);
    return parameter.reference ? pointerTo(type) : type;
  });
  const args = parameters.map((type, at): Value => {
    const { name, reference } = scope.body!.parameters[at]!;
    const parts = scalarsOf(run, type).map((leaf, part) =>
      reference
        ? setup.inputs.parameter(`&${at} ${part}`, `&${name}`, leaf.type)
        : setup.inputs.parameter(`${at} ${part}`, name + pathOf(leaf), leaf.type),
    );
    return type.kind === "struct" ? { type, term: terms.integer(64, 0), parts } : { type, term: parts[0]! };
  });
  const { type, term, parts = [term] } = runFunction(run, setup.entry, args);
  const leaves = type.kind === "void" || setup.part ? [] : scalarsOf(run, type);
  const { guard, world } = merge(run.state, run.halted);
  return {
    ends: guard,
    halts: run.halted?.guard ?? terms.false,
    cut: any(terms.false, ...run.cuts),
    world: withoutObjects(world, (root) => storageOf(root) === "local" || storageOf(root) === "parameter"),
    results: leaves.map((leaf, at) => ({ path: pathOf(leaf), type: leaf.type, term: parts[at]! })),
    parameters,
    faults: run.faults,
    doubts: run.doubts,
    loops: run.loops,
  };
}

/** All that a caller can see of it. */
export function outputsOf({ world, results }: Outcome): Term[] {
  return [world, ...results.map(({ term }) => term)];
}

/** For each way to crash, the paths that do. */
export function crashesOf({ faults }: Outcome): Term[] {
  return Array.from(faults, ([cause, guard]) => and(guard, cause));
}

function scalarsOf({ terms }: Run, type: ExactType): Place[] {
  return leavesOf({ type, address: objectAddress(terms, "local", "", 0), path: "" });
}

function pathOf({ address, path, type }: Place): string {
  const [base, offset] = splitAddress(address);
  const index = base.operator === "member" ? `${base.name}[${Number(offset.value) / strideOf(type)}]` : "";
  return index + path;
}

/** The argument for a reference is its address. */
export function runFunction(run: Run, extent: FunctionExtent, args: Value[]): Value {
  const { terms, program, setup, state } = run;
  const scope = program.scopes.of(extent);
  const body = scope.body!;
  const type = returnTypeOf(run, extent);
  const result = createVariable(run, declarationFor(extent), type);
  const caller = run.frame as Frame | undefined;
  if (run.isLive) {
    if (!setup.inReview) checkDirectives(body);
    const labelsAhead = new Set(labelsIn(body.root).map(({ first }) => body.tokens.word(first)));
    run.frame = { scope, body, caller, blocks: [], result, jumps: new Map(), labelsAhead };
    if (extent.name === "main") assign(run, placeOf(run, result), integerValue(terms, INT, 0));
    inBlock(run, () => {
      body.parameters.forEach((parameter, at) => receive(run, parameter, args[at]!, at));
      // A constructor's initialisers.
      const colon = program.isCpp ? body.tokens.find(T.Colon, body.tokens.after(extent.parameters), extent.body) : -1;
      const part = caller ? undefined : setup.part;
      if (colon >= 0 && !part) evaluateOpaque(run, { tokens: body.tokens, first: colon, last: extent.body - 1 });
      if (part) executePart(run, part);
      else execute(run, body.root);
      run.land(result);
    });
    if (run.frame.jumps.size > 0) throw new Undecidable("it jumps into a loop, or to a label that is not there");
    run.frame = caller ?? run.frame;
  }
  const value = type.kind === "void" ? noValue(terms) : load(run, placeOf(run, result));
  run.keepVariablesOf(state);
  return value;
}

function receive(run: Run, declaration: Declaration, argument: Value, position: number): void {
  const { terms, program, frame, setup } = run;
  const type = program.typeOf(declaration, frame.scope);
  if (declaration.reference) bindName(run, { declaration, type, address: argument.term });
  else if (type.kind === "untyped" && !frame.caller && setup.discoveries.inMemory.has(declaration)) {
    // Its fields are not known, so they are inputs one by one, as they are read.
    const address = objectAddress(terms, "parameter", String(position), 0);
    setup.inputs.labels.set(address, declaration.name);
    bindName(run, { declaration, type, address });
  } else assign(run, placeOf(run, bindName(run, createVariable(run, declaration, type))), argument);
}

function returnTypeOf({ program }: Run, extent: FunctionExtent): ExactType {
  const type = program.headOf(extent)?.type;
  if (type?.kind !== "function") return extent.owner === extent.name ? VOID : UNTYPED;
  return program.resolve(type.returns, program.scopes.of(extent));
}

/** Undefined where there are overloads, or no declaration. */
export function signatureOf(
  { frame, program }: Run,
  { callee }: Call,
): Extract<Type, { kind: "function" }> | undefined {
  const declarations = frame.scope.declarationsOf(callee);
  const types = declarations.map(({ type }) => (type.kind === "pointer" ? type.to : type));
  const [first] = types;
  if (first?.kind !== "function" || declarations[0]!.reference || (program.isCpp && types.length > 2)) return undefined;
  const agree = types.every((type) => type.kind === "function" && spell(type) === spell(first));
  return agree ? first : undefined;
}

function spell(type: Type): string {
  if (type.kind === "function")
    return `${spell(type.returns)}(${type.parameters.map((each) => spell(each.type)).join()})`;
  return type.kind === "named" ? type.name : `${spell(type.kind === "array" ? type.of : type.to)}*`;
}

export function signatureNamed({ frame, program }: Run, name: string): { returns: ExactType; parameters: ExactType[] } {
  const [definition] = frame.scope.names.definitionsOf(name);
  const type = definition?.kind === "declaration" ? definition.declaration.type : undefined;
  if (type?.kind !== "function") return { returns: UNTYPED, parameters: [] };
  const parameters = type.parameters.map((parameter) => program.typeOf(parameter, frame.scope));
  return { returns: program.resolve(type.returns, frame.scope), parameters };
}
