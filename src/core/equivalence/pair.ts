/** Two versions of a function over the same inputs, and the terms that say where they disagree. */

import type { FunctionExtent } from "../syntax/outline.js";
import { crashesOf, type Outcome, outcomeOf, outputsOf } from "./execution/functions.js";
import { Inputs } from "./execution/inputs.js";
import type { Part } from "./execution/parts.js";
import type { Program } from "./execution/program.js";
import { Discoveries, type LoopSummary, type Setup } from "./execution/run.js";
import { type ExactType, nameOf } from "./execution/values.js";
import { equal } from "./terms/integers.js";
import { and, any, casesOf, holds, not, or, xor } from "./terms/logic.js";
import { inOrder, isConstant, type Term, Terms, Undecidable } from "./terms/term.js";

export interface Version {
  program: Program;
  entry: FunctionExtent;
  /** Only this part of it is run. */
  part?: Part;
}

export type Watcher = Pick<Setup, "onPass" | "onStatement" | "afterStatement" | "onCall" | "onValue">;

/** A `review` judges each function on its own. A `witness` does too, and needs only one way that calls might behave. */
export type Purpose = "exact" | "review" | "witness";

export class Pair {
  readonly terms: Terms;
  readonly inputs: Inputs;
  private readonly discoveries = new Discoveries();

  constructor(
    readonly old: Version,
    readonly now: Version,
    private readonly purpose: Purpose,
  ) {
    this.terms = new Terms(purpose === "witness");
    this.inputs = new Inputs(this.terms);
  }

  /** With loops unrolled up to the bound, or summarised if there is none. */
  run(bound?: number, watchers: [Watcher?, Watcher?] = []): [Outcome, Outcome] {
    const { terms, inputs, discoveries } = this;
    const shared = { terms, inputs, discoveries, bound, inReview: this.purpose !== "exact" };
    const old = outcomeOf({ ...shared, ...this.old, other: this.now.program, ...watchers[0] });
    const now = outcomeOf({ ...shared, ...this.now, other: this.old.program, ...watchers[1] });
    if (!this.old.part && signatureOf(old) !== signatureOf(now))
      throw new Undecidable("the two versions take or return different types");
    return [old, now];
  }
}

function signatureOf({ parameters, results }: Outcome): string {
  return `${spellAll(results)}(${parameters.map(spell).join()})`;
}

/** A struct goes by its fields, since it may have been renamed. */
function spell(type: ExactType): string {
  if (type.kind === "struct") return `{${spellAll(type.fields())}}`;
  if (type.kind === "pointer") return `${type.to.kind === "struct" ? "struct" : spell(type.to)}*`;
  return nameOf(type);
}

function spellAll(parts: { type: ExactType }[]): string {
  return parts.map(({ type }) => spell(type)).join();
}

/** Where both versions end, but with other results or in other worlds. */
export function disagreement(old: Outcome, now: Outcome): Term {
  const bothEnd = and(old.ends, now.ends);
  const bothReturn = and(bothEnd, not(or(old.halts, now.halts)));
  const results = old.results.map(({ term }, at) => unequal(bothReturn, term, now.results[at]!.term));
  return any(unequal(bothEnd, old.world, now.world), ...results);
}

/** If this is never true, the versions are equivalent: a crash in one is a crash in the other. */
export function objection(old: Outcome, now: Outcome): Term {
  const { terms } = old.world;
  const isSame = (one: Outcome, other: Outcome): boolean =>
    [...one.faults].every(([cause, guard]) => other.faults.get(cause) === guard);
  const faults = isSame(old, now) && isSame(now, old) ? terms.false : xor(faultOf(old), faultOf(now));
  return any(disagreement(old, now), xor(old.ends, now.ends), faults, old.cut, now.cut, ...outOfStep(old, now));
}

export function faultOf(outcome: Outcome): Term {
  return any(outcome.world.terms.false, ...crashesOf(outcome));
}

/** What would break the assumption that paired loops share their symbols. A variable that nothing reads is free. */
function outOfStep(old: Outcome, now: Outcome): Term[] {
  const { terms } = old.world;
  const keys = new Set([...old.loops.keys(), ...now.loops.keys()]);
  if (keys.size === 0) return [];
  const objections: Term[] = [];
  const needed = new Set([old, now].flatMap((each) => [each.ends, ...outputsOf(each), ...[...each.faults].flat()]));
  const loopsBySymbol = new Map<Term, [LoopSummary, LoopSummary]>();
  for (const key of keys) {
    const [one, other] = [old.loops.get(key), now.loops.get(key)];
    objections.push(xor(one?.enters ?? terms.false, other?.enters ?? terms.false));
    if (!one || !other) continue;
    objections.push(xor(one.repeats, other.repeats));
    needed.add(one.repeats).add(other.repeats);
    for (const symbol of [...one.variables.keys(), ...other.variables.keys()]) loopsBySymbol.set(symbol, [one, other]);
    // A loop that never ends shows only in what it does to the world.
    if (one.world !== other.world) objections.push(one.enters);
    else if (one.world) needed.add(one.world);
  }
  for (const term of needed) {
    for (const argument of term.args) needed.add(argument);
    const [one, other] = loopsBySymbol.get(term) ?? [];
    const [a, b] = [one?.variables.get(term), other?.variables.get(term)];
    if (!one || !a || !b) continue;
    objections.push(unequal(one.enters, a.first, b.first), unequal(one.repeats, a.next, b.next));
    needed.add(a.first).add(b.first).add(a.next).add(b.next);
  }
  return objections;
}

/** Where the guard holds and the two are not the same, bit for bit. */
export function unequal(guard: Term, one: Term, other: Term): Term {
  const { terms } = guard;
  if (one === other) return terms.false;
  const cases = casesOf(one).flatMap(([a, value]) =>
    casesOf(other).map(([b, otherValue]) => {
      const both = value === otherValue ? terms.false : and(guard, and(a, b));
      return both === terms.false ? both : and(both, not(areIdentical(value, otherValue)));
    }),
  );
  return any(terms.false, ...cases);
}

function areIdentical(one: Term, other: Term): Term {
  const { terms, sort } = one;
  if (sort !== other.sort) return terms.false;
  if (typeof sort === "number") return equal(one, other);
  return isConstant(one) && isConstant(other) ? terms.false : holds(terms.make("equal", "bool", inOrder(one, other)));
}
