/** Finds inputs for one path through a function: starts from the plainest, and changes those of the first test that fails. */

import type { Inputs } from "../execution/inputs.js";
import { holds, not } from "../terms/logic.js";
import { subtermsOf, type Term } from "../terms/term.js";
import { fixedChooser, type Landmarks, randomChooser } from "./choosers.js";
import { randomNumbers } from "./random.js";
import { simplest } from "./search.js";
import { Trial } from "./trial.js";

const mostChanges = 60;

/** The tests on one way through the diagram to true, oldest first. Each seed gives its own way. */
export function pathThrough(goal: Term, seed: number): Term[] {
  const { terms } = goal;
  const tests: Term[] = [];
  const random = randomNumbers(seed);
  for (let node = goal; node.operator === "test";) {
    const [atom, whenTrue, whenFalse] = node.args as [Term, Term, Term];
    const isTaken = whenFalse === terms.false || (whenTrue !== terms.false && random() < 0.5);
    tests.unshift(isTaken ? holds(atom) : not(holds(atom)));
    node = isTaken ? whenTrue : whenFalse;
  }
  return tests;
}

export interface Climb<Found> {
  inputs: Inputs;
  landmarks: Landmarks;
  seed: number;
  /** All must be true. */
  wanted: Term[];
  start?: ReadonlyMap<Term, Term>;
  /** Undefined sends the search on. */
  accept: (trial: Trial) => Found | undefined;
}

export function climb<Found extends { trial: Trial }>({
  inputs,
  landmarks,
  seed,
  wanted,
  start,
  accept,
}: Climb<Found>): Found | undefined {
  const values = new Map(start);
  const chance = randomNumbers(seed);
  const failingIn = (trial: Trial): Term | undefined => wanted.find((term) => trial.apply(term) !== term.terms.true);
  let loose = new Set<Term>();
  for (let change = 0; change < mostChanges; change++) {
    const own = seed * mostChanges + change;
    const [fixed, random] = [fixedChooser(values, landmarks), randomChooser(landmarks, own, change > mostChanges / 3)];
    const trial = new Trial(
      inputs,
      (input, type, current, original) => {
        const value = (loose.has(original) ? random : fixed)(input, type, current, original);
        if (value) values.set(original, value);
        return value;
      },
      { choosesUnknowns: true },
    );
    const failing = failingIn(trial);
    const found = failing ? undefined : accept(trial);
    if (found) {
      return simplest(found, (plainer) => {
        const again = new Trial(inputs, fixedChooser(plainer, landmarks), { choosesUnknowns: true });
        return failingIn(again) ? undefined : accept(again);
      });
    }
    const suspects = failing ? subtermsOf([failing]).filter((term) => values.has(term)) : [...values.keys()];
    if (suspects.length === 0) return undefined;
    const pick = (): Term => suspects[Math.floor(chance() * suspects.length)]!;
    loose = new Set(change % 2 === 0 ? [pick()] : [pick(), pick()]);
  }
  return undefined;
}
