/** Looks for inputs on which two versions differ, and makes those that it finds as plain as they can be. */

import { type Outcome, outputsOf } from "../execution/functions.js";
import type { Inputs } from "../execution/inputs.js";
import { floatValue, type Term, TooLarge } from "../terms/term.js";
import { fixedChooser, Landmarks, randomChooser } from "./choosers.js";
import { type Difference, differenceIn, isSound } from "./difference.js";
import { type Choice, type Chooser, Trial } from "./trial.js";

export interface Witness {
  trial: Trial;
  difference: Difference;
}

const mostTrials = 600;
const fewTrials = 12;
const searchSteps = 1_000_000;

export class Search {
  /** Whether some trial went past the bound. */
  sawCut = false;
  private readonly landmarks: Landmarks;

  constructor(
    private readonly inputs: Inputs,
    private readonly old: Outcome,
    private readonly now: Outcome,
  ) {
    this.landmarks = new Landmarks([old, now].flatMap(outputsOf));
  }

  atRandom(specials: boolean): Witness | undefined {
    this.old.world.terms.allowSteps(searchSteps);
    try {
      for (let seed = 0; seed < mostTrials; seed++) {
        const witness = this.attempt(randomChooser(this.landmarks, seed, specials));
        if (witness) return this.simplify(witness);
      }
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
    }
    return undefined;
  }

  /** A solver knows less of C than a trial does, so what it finds is checked. */
  confirm(values: ReadonlyMap<Term, Term>): Witness | undefined {
    this.old.world.terms.allowSteps(searchSteps);
    const witness = this.attempt(fixedChooser(values, this.landmarks));
    return witness && this.simplify(witness);
  }

  private attempt(chooser: Chooser): Witness | undefined {
    const { inputs, old, now } = this;
    const trial = new Trial(inputs, chooser);
    if ([old, now].some(({ cut }) => trial.apply(cut) !== cut.terms.false)) {
      this.sawCut = true;
      return undefined;
    }
    const difference = differenceIn(trial, old, now);
    if (!difference) return undefined;
    const isInexact = trial.usesInexactMath;
    const isReal = isSound(trial, [old, now]) && (!isInexact || this.survivesError(trial, difference));
    return isReal ? { trial, difference } : undefined;
  }

  /** Another C library's `sin` may be off in the last places, and must not make the difference or undo it. */
  private survivesError(trial: Trial, difference: Difference): boolean {
    const [a, b] = (difference.values ?? []).map(floatValue);
    const gap = a === undefined || b === undefined || !Number.isFinite(a - b) ? 0 : Math.abs(a - b);
    if (Number.isFinite(a! - b!) && gap <= 1e-9 * Math.abs(a!)) return false;
    return [-4, 4].every((error) => {
      const skewed = new Trial(this.inputs, fixedChooser(valuesOf(trial), this.landmarks), { error });
      const again = differenceIn(skewed, this.old, this.now);
      if (!again?.values || !difference.values) return again?.old === difference.old && again.new === difference.new;
      const slack = gap || Math.abs([a, b].find(Number.isFinite) ?? 0);
      return again.values.every((value, at) => {
        const first = difference.values![at]!;
        return value === first || Math.abs(floatValue(value)! - floatValue(first)!) < slack / 1000;
      });
    });
  }

  private simplify(first: Witness): Witness {
    this.old.world.terms.allowSteps(searchSteps);
    const attempt = (values: Map<Term, Term>): Witness | undefined =>
      this.attempt(fixedChooser(values, this.landmarks));
    // Made again, so that the inputs that play no part are plain too.
    return simplest(attempt(valuesOf(first.trial)) ?? first, attempt);
  }
}

/** Whether the goal comes out that way in one of a few trials, in which unknown functions may give anything. */
export function comesOut(inputs: Inputs, goal: Term, isSought: (outcome: Term) => boolean): boolean {
  const landmarks = new Landmarks([goal]);
  for (let seed = 0; seed < fewTrials; seed++) {
    const trial = new Trial(inputs, randomChooser(landmarks, seed, false), { choosesUnknowns: true });
    if (isSought(trial.apply(goal))) return true;
  }
  return false;
}

function valuesOf({ choices }: Trial): Map<Term, Term> {
  return new Map(Array.from(choices, ([input, { value }]) => [input, value]));
}

/** Tries a plainer value for each input in turn, while the steps last. */
export function simplest<Found extends { trial: Trial }>(
  first: Found,
  attempt: (values: Map<Term, Term>) => Found | undefined,
): Found {
  let best = first;
  try {
    for (const input of first.trial.choices.keys()) {
      const choice = best.trial.choices.get(input);
      for (const plainer of choice ? plainerValues(choice, best.trial) : []) {
        if (plainer === choice!.value) break;
        const found = attempt(valuesOf(best.trial).set(input, plainer));
        if (!found) continue;
        best = found;
        break;
      }
    }
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
  }
  return best;
}

function plainerValues({ type, value }: Choice, trial: Trial): Term[] {
  const { terms, sort } = value;
  if (type.kind === "pointer" || (type.kind === "untyped" && trial.pointerInto(value)))
    return [trial.newAddress(value)];
  const float = floatValue(value);
  const rounded = float === undefined ? [] : [1, 2, 4].map((digits) => Number(float.toPrecision(digits)));
  const negative = type.kind === "integer" && !type.signed ? [] : [-1];
  return [0, 1, ...negative, 2, 3, ...rounded].map((number) => terms.number(sort, number));
}
