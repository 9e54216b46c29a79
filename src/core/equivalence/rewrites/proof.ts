/** Tries to prove that a function, or a part of one, does in both versions the same. */

import type { FunctionExtent } from "../../syntax/outline.js";
import { type Outcome, outputsOf } from "../execution/functions.js";
import type { Part } from "../execution/parts.js";
import type { Program } from "../execution/program.js";
import { objection, Pair } from "../pair.js";
import { solve, type Solver } from "../terms/smt.js";
import { subtermsOf, type Term, TooLarge, Undecidable } from "../terms/term.js";
import { comesOut } from "../trials/search.js";
import type { Budget } from "./budget.js";
import { type Both, both } from "./regions.js";

const solverSteps = 300_000;

interface Attempt {
  pair: Pair;
  outcomes: Both<Outcome>;
  goal: Term;
}

export class Proof {
  private readonly attempts = new Map<Both<Program>, Attempt | Undecidable>();
  private solved: boolean | undefined;

  constructor(
    /** For each target, the commonest first. */
    private readonly programs: Both<Program>[],
    private readonly extents: Both<FunctionExtent>,
    private readonly budget: Budget,
    private readonly parts?: Both<Part>,
  ) {}

  /** Whether the terms alone show it. */
  get isPlain(): boolean {
    return this.onEveryTarget(({ goal }) => goal === goal.terms.false);
  }

  get isTooLarge(): boolean {
    return this.attemptOn(this.programs[0]!) instanceof TooLarge;
  }

  holds(solver: Solver): boolean {
    return (this.solved ??= this.onEveryTarget((attempt) => {
      const { goal } = attempt;
      if (goal === goal.terms.false) return true;
      const question = { goal, steps: solverSteps, exactFloats: false, wantsInputs: false };
      const isProved = (): boolean =>
        isWorthSolving(attempt) && this.budget.maySolve() && solve(solver, question)?.possible === false;
      return this.budget.spend(goal.terms, isProved) === true;
    }));
  }

  private onEveryTarget(isProved: (attempt: Attempt) => boolean): boolean {
    for (const programs of this.programs) {
      const attempt = this.attemptOn(programs);
      if (attempt instanceof Undecidable || !isProved(attempt)) return false;
      if (!this.programs[0]!.some(({ dependsOnTarget }) => dependsOnTarget)) break;
    }
    return true;
  }

  private attemptOn(programs: Both<Program>): Attempt | Undecidable {
    let attempt = this.attempts.get(programs);
    if (!attempt) {
      const pair = new Pair(
        ...both((at) => ({ program: programs[at], entry: this.extents[at], part: this.parts?.[at] })),
        "review",
      );
      attempt = this.budget.spend(pair.terms, () => {
        const outcomes = pair.run();
        return { pair, outcomes, goal: objection(...outcomes) };
      });
      this.attempts.set(programs, attempt);
    }
    return attempt;
  }
}

/** Only if both versions touch the same things, and agree in every trial. */
function isWorthSolving({ pair, outcomes, goal }: Attempt): boolean {
  if (touchedBy(outcomes[0]) !== touchedBy(outcomes[1])) return false;
  return !comesOut(pair.inputs, goal, (outcome) => outcome !== goal.terms.false);
}

function touchedBy(outcome: Outcome): string {
  const all = subtermsOf(outputsOf(outcome));
  const names = all.flatMap(({ operator, name }) => (/^(?:call|store|read|object)$/.test(operator) ? name : []));
  return [...new Set(names)].sort().join("\n");
}
