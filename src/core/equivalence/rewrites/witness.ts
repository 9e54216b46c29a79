/**
 * Looks for an input on which a rewritten condition sends the function another way, and a caller can tell. Both whole
 * functions are run, so that the tests before the condition count. On the way to it an unknown call may return
 * anything, but the difference itself must not rest on what that is.
 */

import type { Condition } from "../../syntax/locate.js";
import type { Outcome } from "../execution/functions.js";
import { isTrue } from "../execution/values.js";
import { Pair, unequal, type Version } from "../pair.js";
import { and, not, or, xor } from "../terms/logic.js";
import { solve, type Solver } from "../terms/smt.js";
import { isConstant, subtermsOf, type Term } from "../terms/term.js";
import { Landmarks } from "../trials/choosers.js";
import { climb, pathThrough } from "../trials/climb.js";
import { differenceIn } from "../trials/difference.js";
import type { Trial } from "../trials/trial.js";
import type { Budget } from "./budget.js";
import { type Parting, partingIn } from "./parting.js";
import { callsIn } from "./proof.js";
import { type Both, both, type Region } from "./regions.js";
import { entering, isValue, leaving, Trace } from "./trace.js";

export interface Witness extends Parting {
  /** What each version then does. */
  old: string;
  new: string;
}

const bound = 2;
const mostGoals = 12;
const pathsForOneGoal = 6;
const solverSteps = 300_000;

export class WitnessSearch {
  readonly found = new Map<Condition, Witness>();
  private readonly pair: Pair;
  private readonly traces: Both<Trace>;
  private outcomes!: Both<Outcome>;
  private landmarks!: Landmarks;
  /** What each version's rewritten conditions are made of. */
  private tested!: Both<Set<Term>>;
  private sharedCalls!: Set<string>;
  /** Those that no trial has met, though one of their paths would do. */
  private readonly openGoals = new Set<Term>();

  constructor(
    versions: Both<Version>,
    private readonly region: Region,
    private readonly budget: Budget,
    /** Any difference in what the function returns comes from the region's conditions. */
    private readonly isSoleCause: boolean,
  ) {
    this.pair = new Pair(...versions, "witness");
    this.traces = both((at) => new Trace(versions[at].program.file.bodyOf(versions[at].entry), region[at]));
  }

  byTrials(): void {
    const { terms } = this.pair;
    const goals = this.budget.spend(terms, () => this.prepare());
    for (const goal of Array.isArray(goals) ? goals : []) {
      if (this.found.size === this.region[1].conditions.length) return;
      this.budget.spend(terms, () => {
        const paths = new Map<string, Term[]>();
        for (let seed = 0; seed < 5 * pathsForOneGoal && paths.size < pathsForOneGoal; seed++) {
          const path = pathThrough(goal, seed);
          if (this.isFair(path)) paths.set(path.map(({ id }) => id).join(), path);
        }
        const isMet = [...paths.values()].some((path, seed) => this.follow(path, seed));
        if (!isMet && paths.size > 0) this.openGoals.add(goal);
      });
    }
  }

  /** For the inputs that trials are unlikely to hit on. */
  bySolver(solver: Solver): void {
    const [goal] = this.openGoals;
    if (!goal || this.found.size > 0 || !this.budget.maySolve()) return;
    this.budget.spend(goal.terms, () => {
      const sound = this.soundness().reduce(and, goal);
      const answer = solve(solver, { goal: sound, steps: solverSteps, exactFloats: true, wantsInputs: true });
      if (answer?.possible && this.isFair(subtermsOf([goal]).filter(({ operator }) => operator === "test")))
        this.follow([goal], 0, answer.inputs);
    });
  }

  private prepare(): Term[] {
    const { pair, traces, region } = this;
    const { terms } = pair;
    const [old, now] = (this.outcomes = pair.run(bound, [traces[0].watcher, traces[1].watcher]));
    const valuesIn = ({ events }: Trace): Term[] =>
      events.flatMap((event) => (event.kind === "test" ? isTrue(event.value) : []));
    this.tested = both((at) => new Set(subtermsOf(valuesIn(traces[at]))));
    const [calls, callsNow] = both((at) => callsIn([this.outcomes[at].world]));
    this.sharedCalls = new Set([...calls].filter((name) => callsNow.has(name)));

    const apart = (one: Term[], other: Term[]): Term[] =>
      [0, 1, Math.min(one.length, other.length)].map((time) =>
        xor(one[time] ?? terms.false, other[time] ?? terms.false),
      );
    const ever = (guards: Term[]): Term => guards.reduce(or, terms.false);
    const steps = [leaving, ...[...traces[1].ownSteps].filter((text) => traces[0].ownSteps.has(text))];
    const goals = steps.flatMap((text) => {
      const guards = both((at) => traces[at].guardsOf(text));
      return [xor(ever(guards[0]), ever(guards[1])), ...apart(...guards)];
    });
    if (region[0].conditions.length === region[1].conditions.length) {
      region[1].conditions.forEach((condition, position) => {
        if (!isValue(condition)) return;
        const holds = both((at) => traces[at].truthsOf(region[at].conditions[position]!));
        goals.push(...apart(...holds));
      });
    }
    if (this.isSoleCause)
      goals.push(
        ...old.results
          .map(({ term }, at) => unequal(and(old.ends, now.ends), term, now.results[at]!.term))
          .flatMap(disjunctsOf),
      );
    const arrives = and(ever(traces[0].guardsOf(entering)), ever(traces[1].guardsOf(entering)));
    const open = [...new Set(goals.map((goal) => and(arrives, goal)))]
      .filter((goal) => goal !== terms.false)
      .slice(0, mostGoals);
    this.landmarks = new Landmarks([...open, old.world, now.world, ...old.results.map(({ term }) => term)]);
    return open;
  }

  /**
   * What only one version tests must be plain data. And if each reads something that the other does not, the one may
   * be the other under a new name.
   */
  private isFair(path: Term[]): boolean {
    const own = both((at) =>
      path.map(({ args }) => args[0]!).filter((atom) => this.tested[at].has(atom) && !this.tested[1 - at]!.has(atom)),
    );
    const sources = both((at) => sourcesOf(own[at]));
    if (sources.flat().some(isUnknown)) return false;
    const readsMore = (at: 0 | 1): boolean =>
      sourcesOf([...this.tested[at]]).some((term) => term.operator !== "input" && !this.tested[1 - at]!.has(term));
    return !readsMore(0) || !readsMore(1);
  }

  private soundness(): Term[] {
    return this.outcomes
      .flatMap(({ cut, doubts, faults }) => [
        cut,
        ...doubts,
        ...Array.from(faults, ([cause, guard]) => and(guard, cause)),
      ])
      .map(not);
  }

  private follow(path: Term[], seed: number, start?: ReadonlyMap<Term, Term>): boolean {
    const { pair, landmarks } = this;
    const wanted = [...path, ...this.soundness()];
    const witness = climb({
      inputs: pair.inputs,
      landmarks,
      seed,
      wanted,
      start,
      accept: (trial) => this.witnessIn(trial),
    });
    if (witness && !this.found.has(witness.condition)) this.found.set(witness.condition, witness);
    return witness !== undefined;
  }

  private witnessIn(trial: Trial): (Witness & { trial: Trial }) | undefined {
    const parting = partingIn(trial, this.traces, this.region, this.isSoleCause);
    const difference = parting && differenceIn(trial, ...this.outcomes, this.sharedCalls);
    return difference && { ...parting, trial, old: difference.old, new: difference.new };
  }
}

function disjunctsOf(term: Term): Term[] {
  return term.args[0]?.operator === "any" ? [...term.args[0].args] : [term];
}

/** The inputs, cells and unknown values that the terms are computed from. Where a cell lies does not count. */
function sourcesOf(roots: Term[]): Term[] {
  const isSource = ({ operator }: Term): boolean =>
    operator === "input" || operator === "read" || operator === "unknown";
  const seen = new Set(roots);
  for (const term of seen) if (!isSource(term)) for (const argument of term.args) seen.add(argument);
  return [...seen].filter((term) => isSource(term) && term.sort !== "world" && !isConstant(term));
}

function isUnknown({ operator, args }: Term): boolean {
  return operator === "unknown" || (operator === "read" && args[0]!.operator === "call");
}
