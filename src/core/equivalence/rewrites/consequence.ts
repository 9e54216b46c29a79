/** What a caller can tell, once two versions have parted ways in a trial. */

import type { Outcome } from "../execution/functions.js";
import { allCasesOf } from "../terms/logic.js";
import { kindOf } from "../terms/memory.js";
import { isConstant, type Term } from "../terms/term.js";
import {
  callsIn,
  type Difference,
  differenceInCalls,
  differenceInMemory,
  differenceInResults,
} from "../trials/difference.js";
import type { Trial } from "../trials/trial.js";
import { type Both, both } from "./regions.js";
import { isUnknown, sourcesOf } from "./sources.js";

/** Without `calls`, one version made a call of its own, which may make up for anything but a returned value. */
export function consequenceIn(
  trial: Trial,
  outcomes: Both<Outcome>,
  calls: Both<Term[]> | undefined,
): Difference | undefined {
  return (
    (calls && inCalls(trial, outcomes, calls)) ??
    inResults(trial, outcomes) ??
    (calls && differenceInMemory(trial, ...outcomes))
  );
}

/** It must show in the steps, and also in all the calls, of which some may have moved into a condition. */
function inCalls(trial: Trial, outcomes: Both<Outcome>, inSteps: Both<Term[]>): Difference | undefined {
  const all = both((at) => callsIn(trial.apply(outcomes[at].world)).calls.filter(doesSomething));
  // What the trial made up for an unknown value is neither shown nor compared.
  const known = (term: Term): Term =>
    sourcesOf([term]).some(isUnknown) ? term.terms.unknown(term.sort, "") : trial.apply(term);
  const applied = both((at) =>
    inSteps[at]
      .filter((call) => doesSomething(trial.apply(call)))
      .map(({ terms, name, args: [world, ...args] }) =>
        terms.make("call", "world", [world!, ...args.map(known)], name),
      ),
  );
  return differenceInCalls(trial, ...all, () => false) && differenceInCalls(trial, ...applied, () => false);
}

const releases = /free|destroy|release|unref|delete|dispose|clean|close/i;
const looksUp =
  /(?:^|_|::)(?:[Gg]et|[Ii]s|[Hh]as|[Ff]ind|[Tt]o)(?:[A-Z_]|$)|^(?:size|length|count|empty|front|back|c?begin|c?end|data|c_str|at|(?:std::)?(?:min|max|move))$/;

/** By its name. Like `free`, a function that lets go of something is likely to take a null pointer. */
function doesSomething(call: Term): boolean {
  if (kindOf(call) === "query" && looksUp.test(call.name)) return false;
  return !releases.test(call.name) || !call.args.some(({ sort, value }) => sort === 64 && value === 0n);
}

/** Neither value may come from an unknown function, nor be decided by one that stands in for another. */
function inResults(trial: Trial, outcomes: Both<Outcome>): Difference | undefined {
  const taken = (term: Term): Term => {
    const chosen =
      term.operator === "choice" && allCasesOf(term).find(([guard]) => trial.apply(guard) === guard.terms.true);
    return chosen ? taken(chosen[1]) : term;
  };
  const results = both((at) => outcomes[at].results.map(({ term }) => term));
  const [old, now] = both((at) => sourcesOf(results[at]).filter(isUnknown));
  const isRenamed = old.some((term) => !now.includes(term)) && now.some((term) => !old.includes(term));
  if (isRenamed || sourcesOf(results.flat().map(taken)).some(isUnknown)) return undefined;
  const difference = differenceInResults(trial, ...outcomes);
  return difference?.values?.every(isConstant) ? difference : undefined;
}
