import { type Terms, Undecidable, unlessUndecidable } from "../terms/term.js";

/** A million steps take about a second. A difference is worth more where it would get a comment. */
const limits = {
  refactoring: { task: 150_000, review: 2_000_000, questions: 20 },
  other: { task: 30_000, review: 200_000, questions: 8 },
};

/** Bounds a review's comparisons, in steps and not in time, so that it says the same each time. */
export class Budget {
  private readonly left: (typeof limits)["other"];

  constructor(isRefactoring: boolean) {
    this.left = { ...limits[isRefactoring ? "refactoring" : "other"] };
  }

  spend<Result>(terms: Terms, work: () => Result): Result | Undecidable {
    if (this.left.review <= 0) return new Undecidable("the pull request rewrites too much");
    const before = terms.steps;
    terms.allowSteps(this.left.task);
    const result = unlessUndecidable(work);
    this.left.review -= terms.steps - before;
    return result;
  }

  maySolve(): boolean {
    return this.left.questions-- > 0;
  }
}
