/** What earlier tests have established, and nothing has changed since. */

import type { Site } from "../judging/site.js";
import { isRepeatable } from "../meaning/effects.js";
import { consequencesOf, type Outcome, zeroTestOf } from "../syntax/outcomes.js";
import type { Statement } from "../syntax/statements.js";
import { type Expression, isSame, partsOf } from "../syntax/tree.js";
import { rangesOf, stepsNaming, type Trail } from "./history.js";
import { mayChange } from "./writes.js";

export interface Guard extends Outcome {
  statement: Statement;
  /** All that may have run after it. */
  since: Trail;
}

/** The earlier tests that name something in the expression and still hold, farthest first. */
export function guardsOn(site: Site, expression: Expression, trustsCalls = false): Guard[] {
  return earlierTests(site, expression).filter((guard) => stillHolds(site, guard, trustsCalls));
}

/** As `guardsOn`, before the costly question of `stillHolds`. */
export function earlierTests(site: Site, expression: Expression): Guard[] {
  const guards: Guard[] = [];
  for (const { statement, truth, since } of stepsNaming(site, expression)) {
    const whole = truth === undefined ? undefined : site.body!.expressionOf(statement);
    if (!whole) continue;
    for (const outcome of consequencesOf({ test: whole, truth: truth! }).map(withoutAssignment)) {
      const { test } = outcome;
      guards.push({
        test,
        truth: outcome.truth,
        statement,
        since: { range: [test.last + 1, whole.last], rest: since },
      });
    }
  }
  return guards.reverse();
}

export function stillHolds(site: Site, { test, since }: Guard, trustsCalls = false): boolean {
  const { scope } = site;
  return isRepeatable(scope, test) && sameLocals(site, test) && !mayChange(scope, test, rangesOf(since), trustsCalls);
}

/** After `!(p = f())` was false, `p` is true. */
function withoutAssignment({ test, truth }: Outcome): Outcome {
  return { test: test.kind === "assignment" ? test.left : test, truth };
}

/** An inner declaration may hide a name that the earlier test used. */
function sameLocals({ scope, body, condition }: Site, test: Expression): boolean {
  return partsOf(test).every(
    (part) => part.kind !== "name" || scope.localOf(part) === body!.localsAt(part.name, condition.first)[0],
  );
}

/** Whether an earlier test has ruled out null. */
export function isGuardedAgainstNull(site: Site, pointer: Expression, trustsCalls = false): Guard | undefined {
  return guardsOn(site, pointer, trustsCalls).find((guard) => {
    const test = zeroTestOf(guard);
    return test && !test.isZero && isSame(test.subject, pointer);
  });
}
