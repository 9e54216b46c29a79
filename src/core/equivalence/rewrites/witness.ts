/**
 * Looks for an input on which a rewritten condition sends the function another way, and a caller can tell. Both whole
 * functions are run, so that the tests before the condition count. On the way to it an unknown call may return
 * anything, but the difference itself must not rest on what that is.
 */

import type { Condition } from "../../syntax/locate.js";
import { crashesOf, type Outcome } from "../execution/functions.js";
import { isTrue } from "../execution/values.js";
import { Pair, unequal, type Version } from "../pair.js";
import { and, not, or, xor } from "../terms/logic.js";
import { solve, type Solver } from "../terms/smt.js";
import { subtermsOf, type Term } from "../terms/term.js";
import { Landmarks } from "../trials/choosers.js";
import { climb, pathThrough } from "../trials/climb.js";
import type { Trial } from "../trials/trial.js";
import type { Budget } from "./budget.js";
import { consequenceIn } from "./consequence.js";
import { type Parting, partingIn } from "./parting.js";
import { type Both, both, isPaired, type Region } from "./regions.js";
import { isUnknown, sourcesOf } from "./sources.js";
import { entering, isValue, leaving, Trace } from "./trace.js";

interface RewriteWitness extends Pick<Parting, "condition" | "when"> {
  /** What each version then does. */
  old: string;
  new: string;
}

const bound = 2;
const mostGoals = 12;
const pathsForOneGoal = 6;
const solverSteps = 300_000;
const arithmetic = /^(?:f?add|f?sub|f?mul|[suf]div|[su]rem|and|or|xor|shl|[la]shr)$/;

export class WitnessSearch {
  readonly found = new Map<Condition, RewriteWitness>();
  private readonly pair: Pair;
  private readonly traces: Both<Trace>;
  private outcomes!: Both<Outcome>;
  private landmarks!: Landmarks;
  /** What each version's rewritten conditions are made of. */
  private tested!: Both<Set<Term>>;
  /** The first that no trial has met, though one of its paths would do. */
  private openGoal: Term | undefined;
  private hasMetPath = false;

  constructor(
    versions: Both<Version>,
    private readonly region: Region,
    private readonly budget: Budget,
    /** Any difference in what the function returns comes from the region's conditions. */
    private readonly isSoleCause: boolean,
  ) {
    this.pair = new Pair(...versions, "witness");
    this.traces = both((at) => new Trace(versions[at].program.scopes.of(versions[at].entry), region[at]));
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
        this.hasMetPath = false;
        const isFound = [...paths.values()].some((path, seed) => this.follow(path, seed));
        if (!isFound && !this.hasMetPath && paths.size > 0) this.openGoal ??= goal;
      });
    }
  }

  /** For the inputs that trials are unlikely to hit on. */
  bySolver(solver: Solver): void {
    const goal = this.openGoal;
    if (!goal || !this.isFair(subtermsOf([goal]))) return;
    const computes = subtermsOf(this.ownAtoms(subtermsOf([goal])).flat()).some(({ operator }) =>
      arithmetic.test(operator),
    );
    if (!computes || !this.budget.maySolve()) return;
    this.budget.spend(goal.terms, () => {
      const sound = this.soundness().reduce(and, goal);
      const answer = solve(solver, { goal: sound, steps: solverSteps, exactFloats: true, wantsInputs: true });
      if (answer?.possible) this.follow([goal], 0, answer.inputs);
    });
  }

  private prepare(): Term[] {
    const { pair, traces, region } = this;
    const { terms } = pair;
    const [old, now] = (this.outcomes = pair.run(bound, [traces[0].watcher, traces[1].watcher]));
    const valuesIn = ({ events }: Trace): Term[] =>
      events.flatMap((event) => (event.kind === "test" ? isTrue(event.value) : []));
    this.tested = both((at) => new Set(subtermsOf(valuesIn(traces[at]))));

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
    if (isPaired(region)) {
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
   * be the other under a new name. One parameter in place of another is neither renamed nor unrelated.
   */
  private isFair(path: Term[]): boolean {
    const decisive = sourcesOf(this.ownAtoms(path).flat());
    if (decisive.some(isUnknown)) return false;
    const sources = both((at) => sourcesOf([...this.tested[at]]));
    // In `p && is_open(p)`, the call may well make the same test.
    const passed = sourcesOf(sources.flat().flatMap(({ operator, args }) => (operator === "unknown" ? args : [])));
    if (decisive.some((term) => passed.includes(term))) return false;
    const own = both((at) => sources[at].filter((term) => !sources[1 - at]!.includes(term)));
    const readsMore = own.map((terms) => terms.some(({ operator }) => operator !== "input"));
    const areUnrelated = own.every(({ length }, at) => length > 0 && length === sources[at]!.length);
    return areUnrelated ? !readsMore.includes(true) : readsMore.includes(false);
  }

  /** Those that the conditions of only one version test. */
  private ownAtoms(terms: Term[]): Both<Term[]> {
    const atoms = terms.flatMap(({ operator, args }) => (operator === "test" ? args[0]! : []));
    return both((at) => atoms.filter((atom) => this.tested[at].has(atom) && !this.tested[1 - at]!.has(atom)));
  }

  private soundness(): Term[] {
    return this.outcomes.flatMap((outcome) => [outcome.cut, ...outcome.doubts, ...crashesOf(outcome)]).map(not);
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

  private witnessIn(trial: Trial): (RewriteWitness & { trial: Trial }) | undefined {
    this.hasMetPath = true;
    const parting = partingIn(trial, this.traces, this.region, this.isSoleCause);
    if (!parting || !this.isFair(subtermsOf(parting.truths))) return undefined;
    const difference = consequenceIn(trial, this.outcomes, parting.calls);
    return difference && { ...parting, trial, old: difference.old, new: difference.new };
  }
}

function disjunctsOf(term: Term): Term[] {
  return term.args[0]?.operator === "any" ? [...term.args[0].args] : [term];
}
