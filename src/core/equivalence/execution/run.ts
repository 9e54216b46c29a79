/** A symbolic run of one function. All paths run at once: states fork at a test and merge where the paths meet. */

import type { Macro } from "../../meaning/definitions.js";
import type { Scope } from "../../meaning/scope.js";
import type { FunctionBody } from "../../syntax/function-body.js";
import type { FunctionExtent } from "../../syntax/outline.js";
import type { Statement } from "../../syntax/statements.js";
import type { Declaration, Expression } from "../../syntax/tree.js";
import { and, choose, given, not, or } from "../terms/logic.js";
import { call, type CallKind } from "../terms/memory.js";
import type { Term, Terms } from "../terms/term.js";
import type { Inputs } from "./inputs.js";
import type { Part } from "./parts.js";
import type { Program } from "./program.js";
import { type ExactType, sortOf, type Value } from "./values.js";

export interface Variable {
  declaration: Declaration;
  type: ExactType;
  /** Where it lies in the world. Without that the state holds its value, or a small world with its parts. */
  address?: Term;
  /** The parts of a constant table. */
  fixed?: Term;
}

export interface State {
  /** The inputs for which the run is here. */
  readonly guard: Term;
  readonly world: Term;
  readonly variables: ReadonlyMap<Variable, Term>;
}

export interface Frame {
  scope: Scope;
  body: FunctionBody;
  caller: Frame | undefined;
  /** Innermost last. */
  blocks: Map<string, Variable>[];
  result: Variable;
  /** The states on their way to a label, a `case`, or the end of a loop or of the function. */
  jumps: Map<unknown, State>;
  labelsAhead: Set<string>;
  breaksTo?: unknown;
  continuesTo?: unknown;
}

/** A loop run once, for an iteration of which nothing is known. */
export interface LoopSummary {
  enters: Term;
  repeats: Term;
  /** The symbol for the world, if the loop changes it. */
  world?: Term;
  /** By the symbol that stands for a variable at the start of the iteration. */
  variables: Map<Term, { first: Term; next: Term }>;
}

/** What one pass finds out that it should have known from its start. */
export class Discoveries {
  readonly inMemory = new Set<Declaration>();
  /** Functions that turned out to be beyond following. */
  readonly unfollowed = new Set<FunctionExtent>();
  readonly varying = new Map<Statement, Set<Declaration | "world">>();
}

export interface Setup {
  terms: Terms;
  inputs: Inputs;
  program: Program;
  /** The version that this one is compared with. */
  other: Program;
  entry: FunctionExtent;
  part?: Part;
  /** How far loops and recursion are followed. Without it, each loop is summarised. */
  bound?: number;
  /** In a review each function is judged on its own, and what cannot be followed exactly is approximated. */
  inReview: boolean;
  discoveries: Discoveries;
  onPass?(): void;
  onStatement?(statement: Statement, guard: Term): void;
  afterStatement?(statement: Statement, guard: Term): void;
  onCall?(made: Term, guard: Term): void;
  onValue?(expression: Expression, value: Value, guard: Term): void;
}

export class Run {
  readonly terms: Terms;
  readonly program: Program;
  state: State;
  frame!: Frame;
  /** Where the run crashes, or may: by what goes wrong, the guard under which it is tried. */
  readonly faults = new Map<Term, Term>();
  /** Any other undefined behaviour, and paths that may not be real. They rule out a counterexample. */
  readonly doubts: Term[] = [];
  /** The paths that went past the bound. */
  readonly cuts: Term[] = [];
  readonly loops = new Map<string, LoopSummary>();
  readonly constants = new Map<string, Variable | undefined>();
  /** The paths that ended the program, or threw. */
  halted: State | undefined;
  /** The pass made a discovery, and has to be made again. */
  stale = false;
  objectCount = 0;
  readonly expanding: Macro[] = [];

  constructor(readonly setup: Setup) {
    ({ terms: this.terms, program: this.program } = setup);
    this.state = { guard: this.terms.true, world: this.terms.make("input", "world", []), variables: new Map() };
  }

  get isLive(): boolean {
    return this.state.guard !== this.terms.false;
  }

  get world(): Term {
    return given(this.state.guard, this.state.world);
  }

  set world(world: Term) {
    this.state = { ...this.state, world };
  }

  get(variable: Variable): Term | undefined {
    const term = variable.fixed ?? this.state.variables.get(variable);
    return term && given(this.state.guard, term);
  }

  set(variable: Variable, term: Term): void {
    this.state = { ...this.state, variables: new Map(this.state.variables).set(variable, term) };
  }

  local(name: string): Variable | undefined {
    return this.frame.blocks.findLast((block) => block.has(name))?.get(name);
  }

  /** For the initial value of a global, in which no local is seen. */
  outsideFunctions<Result>(work: () => Result): Result {
    const { frame } = this;
    this.frame = { ...frame, blocks: [new Map()] };
    const result = work();
    this.frame = frame;
    return result;
  }

  /** Returns the world after the call, on which its results depend. */
  call(kind: CallKind, name: string, args: readonly Term[]): Term {
    const made = (this.world = call(this.world, kind, name, args));
    this.setup.onCall?.(made, this.state.guard);
    return made;
  }

  /** Something that the call which made the world gives back. */
  resultOf(made: Term, type: ExactType, name = "result"): Value {
    const { terms } = this;
    const term = terms.callsAreTame
      ? terms.unknown(sortOf(type), `${name} ${made.name}`, made.args.slice(1))
      : terms.unknown(sortOf(type), name, [made]);
    return { type, term: this.setup.inputs.typed(term, type) };
  }

  fault(cause: Term): void {
    if (cause !== this.terms.false)
      this.faults.set(cause, or(this.faults.get(cause) ?? this.terms.false, this.state.guard));
  }

  doubt(cause: Term): void {
    const doubt = and(this.state.guard, cause);
    if (doubt !== this.terms.false) this.doubts.push(doubt);
  }

  /** Takes away the paths on which the test holds, and returns their state. */
  split(test: Term): State {
    const { state } = this;
    this.state = { ...state, guard: and(state.guard, not(test)) };
    return { ...state, guard: and(state.guard, test) };
  }

  /** Runs each side on its own paths, and merges them. A side that no path takes is told so by `isLive`. */
  branch<Result>(test: Term, whenTrue: () => Result, whenFalse: () => Result): [Result, Result] {
    const otherwise = this.split(not(test));
    const one = whenTrue();
    const { state } = this;
    this.state = otherwise;
    const other = whenFalse();
    this.state = merge(state, this.state);
    return [one, other];
  }

  jump(target: unknown, test = this.terms.true): void {
    const state = this.split(test);
    if (state.guard !== this.terms.false) this.frame.jumps.set(target, merge(state, this.frame.jumps.get(target)));
  }

  land(target: unknown): void {
    this.state = merge(this.state, this.frame.jumps.get(target));
    this.frame.jumps.delete(target);
  }

  halt(): void {
    this.halted = merge(this.split(this.terms.true), this.halted);
  }

  cut(): void {
    this.cuts.push(this.split(this.terms.true).guard);
  }

  /** Forgets the variables that are younger than the earlier state. */
  keepVariablesOf(earlier: State): void {
    const variables = [...this.state.variables].filter(([variable]) => earlier.variables.has(variable));
    this.state = { ...this.state, variables: new Map(variables) };
  }
}

export function merge(one: State, other: State | undefined): State {
  const { terms } = one.guard;
  if (!other || other.guard === terms.false) return one;
  if (one.guard === terms.false) return other;
  const guard = or(one.guard, other.guard);
  const isOne = given(guard, one.guard);
  const world = choose(isOne, one.world, other.world);
  if (one.variables === other.variables) return { guard, world, variables: one.variables };
  const variables = new Map(other.variables);
  for (const [variable, term] of one.variables)
    variables.set(variable, choose(isOne, term, variables.get(variable) ?? term));
  return { guard, world, variables };
}
