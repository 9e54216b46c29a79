import { type Terms, Undecidable, unlessUndecidable } from "../terms/term.js";

const stepsForOneTask = 150_000;
const stepsForOneReview = 3_000_000;
const questionsForOneReview = 20;

/** Bounds a review's comparisons, in steps and not in time, so that it says the same each time. */
export class Budget {
  private steps = stepsForOneReview;
  private questions = questionsForOneReview;

  get isSpent(): boolean {
    return this.steps <= 0;
  }

  spend<Result>(terms: Terms, work: () => Result): Result | Undecidable {
    if (this.isSpent) return new Undecidable("the pull request rewrites too much");
    const before = terms.steps;
    terms.allowSteps(stepsForOneTask);
    const result = unlessUndecidable(work);
    this.steps -= terms.steps - before;
    return result;
  }

  maySolve(): boolean {
    return this.questions-- > 0;
  }
}
