/**
 * Decides whether two versions of a function do the same, by the cheapest means that will: identical terms with loops
 * in lock step, then trial inputs with loops unrolled, and only then a solver.
 */

import { type Outcome, outputsOf } from "./execution/functions.js";
import { disagreement, faultOf, objection, Pair, type Version } from "./pair.js";
import { and, any, not } from "./terms/logic.js";
import { isFloatArithmetic, solve, type Solver } from "./terms/smt.js";
import { isFloat, subtermsOf, type Term, Undecidable, unlessUndecidable } from "./terms/term.js";
import { notNull, show, type Shown } from "./trials/display.js";
import { comesOut, Search, type Witness } from "./trials/search.js";

export type Comparison =
  | { verdict: "equivalent" }
  | { verdict: "different"; counterexample: Record<string, Shown>; old: string; new: string }
  /** `bound`: no difference was found in up to that many iterations of each loop and levels of recursion. */
  | { verdict: "unknown"; reason: string; bound?: number };

interface Unrolling {
  bound: number;
  outcomes: [Outcome, Outcome];
  search: Search;
  /** Whether the solver saw a way for the versions to differ within the bound, if it answered. */
  answer?: boolean;
}

const bounds = [2, 8, 32, 128];
const runSteps = 1_500_000;
const solverSteps = 5_000_000;

export function compare(old: Version, now: Version, solver: Solver): Comparison {
  return new Decision(new Pair(old, now, "exact"), solver).reach();
}

class Decision {
  private readonly unrollings: Unrolling[] = [];
  private obstacle: string | undefined;

  constructor(
    private readonly pair: Pair,
    private readonly solver: Solver,
  ) {}

  reach(): Comparison {
    const { pair, unrollings } = this;
    const inLockStep = this.attempt(() => objection(...pair.run()));
    if (inLockStep === pair.terms.false) return { verdict: "equivalent" };
    const cheap = this.attempt(() => this.unroll());
    if (cheap) return cheap;

    // An unrolling proves nothing if a trial went past its bound.
    const complete = unrollings.filter(({ search }) => !search.sawCut);
    const objections = [inLockStep, ...complete.map(({ outcomes }) => this.attempt(() => objection(...outcomes)))];
    const goals = [...new Set(objections)].filter((goal) => goal !== undefined).filter((goal) => !this.isMet(goal));
    if (goals.some((goal) => this.isImpossible(goal, false))) return { verdict: "equivalent" };
    for (const unrolling of unrollings.filter(({ bound }) => bound <= 32).slice(-2)) {
      const witness = this.attempt(() => this.solveForInputs(unrolling));
      if (witness) return this.different(witness);
    }
    const withFloats = goals.filter((goal) => subtermsOf([goal]).some(isFloatArithmetic));
    return withFloats.some((goal) => this.isImpossible(goal, true)) ? { verdict: "equivalent" } : this.unknown();
  }

  private unroll(): Comparison | undefined {
    const { pair, unrollings } = this;
    for (const bound of bounds) {
      const outcomes = this.attempt(() => pair.run(bound));
      if (!outcomes) break;
      if (this.attempt(() => objection(...outcomes)) === pair.terms.false) return { verdict: "equivalent" };
      const search = new Search(pair.inputs, ...outcomes);
      unrollings.push({ bound, outcomes, search });
      const witness = search.atRandom(false);
      if (witness) return this.different(witness);
      if (!outcomes.some(isBounded) || (!search.sawCut && bound >= 32)) break;
    }
    // An ordinary input makes a better counterexample, so NaN and its kin come last.
    const hasFloats = subtermsOf(unrollings[0]?.outcomes.flatMap(outputsOf) ?? []).some(({ sort }) => isFloat(sort));
    const witness = hasFloats ? (unrollings[1] ?? unrollings[0])?.search.atRandom(true) : undefined;
    return witness && this.different(witness);
  }

  /** The solver can take seconds to find a way that a trial sees at once. */
  private isMet(goal: Term): boolean {
    return this.attempt(() => comesOut(this.pair.inputs, goal, (outcome) => outcome === goal.terms.true)) === true;
  }

  private isImpossible(goal: Term, exactFloats: boolean): boolean {
    const question = { goal, steps: solverSteps, exactFloats, wantsInputs: false };
    return this.attempt(() => solve(this.solver, question))?.possible === false;
  }

  private solveForInputs(unrolling: Unrolling): Witness | undefined {
    const { outcomes, search } = unrolling;
    const unsound = any(
      this.pair.terms.false,
      ...outcomes.flatMap((outcome) => [faultOf(outcome), outcome.cut, ...outcome.doubts]),
    );
    const goal = and(disagreement(...outcomes), not(unsound));
    const answer = solve(this.solver, { goal, steps: solverSteps, exactFloats: true, wantsInputs: true });
    unrolling.answer = answer?.possible;
    return answer?.possible ? search.confirm(answer.inputs) : undefined;
  }

  private different({ trial, difference }: Witness): Comparison {
    const counterexample: Record<string, Shown> = {};
    for (const input of this.pair.inputs.labels.keys()) trial.apply(input);
    const choices = [...this.pair.inputs.labels.keys()].flatMap((input) => trial.choices.get(input) ?? []);
    for (const { label, type, value } of new Set([...choices, ...trial.choices.values()])) {
      const shown = show(value, type, trial, label);
      if (label !== "" && !(/^(?:&|this$)/.test(label) && shown === notNull)) counterexample[label] = shown;
    }
    return { verdict: "different", counterexample, old: difference.old, new: difference.new };
  }

  private unknown(): Comparison {
    const last = this.unrollings.at(-1);
    if (!last) return { verdict: "unknown", reason: this.obstacle! };
    const asked = this.unrollings.findLast(({ answer }) => answer !== undefined);
    if (asked?.answer)
      return { verdict: "unknown", reason: "any difference rests on a function, a type or a value that is not known" };
    const { bound, outcomes } = asked ?? last;
    if (outcomes.some(isBounded)) {
      const finding = asked ? "they agree" : "no difference was found";
      return {
        verdict: "unknown",
        reason: `${finding} in up to ${bound} iterations of each loop or levels of recursion`,
        bound,
      };
    }
    const reason = asked
      ? "any difference needs undefined behaviour"
      : "no difference was found, and no proof within the solver's limit";
    return { verdict: "unknown", reason };
  }

  /** Undefined, with the obstacle noted, if the work runs into one. */
  private attempt<Result>(work: () => Result): Result | undefined {
    this.pair.terms.allowSteps(runSteps);
    const result = unlessUndecidable(work);
    if (!(result instanceof Undecidable)) return result;
    this.obstacle = result.message;
    return undefined;
  }
}

function isBounded({ cut }: Outcome): boolean {
  return cut !== cut.terms.false;
}
