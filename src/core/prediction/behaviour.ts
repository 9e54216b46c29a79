/**
 * What one version of a function computes, and what it gives for a fixed set of inputs. It proves nothing: unknown
 * calls are taken to be tame, and a trial counts even if it meets undefined behaviour.
 */

import { type Outcome, outcomeOf } from "../equivalence/execution/functions.js";
import { Inputs } from "../equivalence/execution/inputs.js";
import { Discoveries } from "../equivalence/execution/run.js";
import type { Version } from "../equivalence/pair.js";
import { cellOf, regionSpacing } from "../equivalence/terms/memory.js";
import {
  isConstant,
  subtermsOf,
  type Term,
  Terms,
  TooLarge,
  Undecidable,
  unlessUndecidable,
} from "../equivalence/terms/term.js";
import { type Chooser, Trial } from "../equivalence/trials/trial.js";
import { hashText } from "../hash.js";

/** Hashes of values, so that those of two versions can be compared. */
export interface Observation {
  /** Its results, and the arguments of the calls that it makes. */
  outputs: number[];
  /** What it leaves in memory. */
  stores: number[];
}

/** How the inputs of two versions are matched. Giving all inputs one value needs no matching. */
export const matchings = ["name", "position", "alike"] as const;
type Matching = (typeof matchings)[number];

export interface Behaviour {
  /** Undefined for a trial that could not be followed to its end. */
  trials: Record<Matching, (Observation | undefined)[]>;
  /** Hashes of the terms that its outputs rest on, with and without the inputs' names; and of those that anything does. */
  slices?: Record<"named" | "unnamed" | "outputs" | "whole", number[]>;
}

/** Each trial's inputs are below one of these. */
const limits = [2, 3, 4, 8, 128, 128, 128, 128];
const runSteps = 200_000;
const trialSteps = 20_000;

/** Code that is too large to follow is tried again with fewer iterations of each loop. */
export function behaviourOf(version: Version, bound = 3): Behaviour {
  const terms = new Terms(true);
  const inputs = new Inputs(terms);
  const discoveries = new Discoveries();
  const setup = { ...version, terms, inputs, discoveries, bound, other: version.program, inReview: false };
  terms.allowSteps(runSteps);
  const outcome = unlessUndecidable(() => outcomeOf(setup));
  if (outcome instanceof TooLarge && bound > 1) return behaviourOf(version, 1);
  const observations = (matching: Matching): (Observation | undefined)[] =>
    limits.map((_, seed) => {
      if (outcome instanceof Undecidable) return undefined;
      terms.allowSteps(trialSteps);
      const trial = new Trial(inputs, chooser(inputs, matching, seed), { choosesUnknowns: true });
      const observed = unlessUndecidable(() => observe(trial, outcome, matching));
      return observed instanceof Undecidable ? undefined : observed;
    });
  return {
    trials: { name: observations("name"), position: observations("position"), alike: observations("alike") },
    slices: outcome instanceof Undecidable ? undefined : slicesOf(outcome, inputs),
  };
}

function slicesOf({ results, world }: Outcome, inputs: Inputs): Behaviour["slices"] {
  const returned = results.map(({ term }) => term);
  const all = subtermsOf([world, ...returned]);
  const outputs = [...returned, ...all.flatMap((term) => (term.operator === "call" ? valuesIn(term) : []))];
  const needed = new Set(outputs);
  for (const term of needed) for (const argument of valuesIn(term)) needed.add(argument);
  const hashes = (terms: Iterable<Term>, isNamed: boolean): number[] => {
    const known = new Map<Term, number>();
    for (const term of all) {
      const label = isNamed ? inputs.labels.get(term) : "";
      const name = term.operator === "input" ? label : term.name;
      // The shape of a decision diagram depends on the order in which its atoms were met.
      const args = term.operator === "test" ? [] : valuesIn(term).map((argument) => known.get(argument)!);
      known.set(term, hashText(`${term.operator} ${name} ${[...new Set(args)].sort((a, b) => a - b).join()}`));
    }
    return [...new Set(Array.from(terms, (term) => known.get(term)!))];
  };
  return {
    named: hashes(needed, true),
    unnamed: hashes(needed, false),
    outputs: hashes(outputs, false),
    whole: hashes(all, false),
  };
}

function valuesIn({ args }: Term): Term[] {
  return args.filter(({ sort }) => sort !== "world");
}

function chooser(inputs: Inputs, matching: Matching, seed: number): Chooser {
  return (input, type, trial) => {
    const keys = {
      name: () => (input.operator === "read" ? trial.labelOf(cellOf(input), type) : inputs.labels.get(input)),
      position: () => input.name,
      alike: () => "",
    };
    const limit = limits[seed]!;
    const value = matching === "alike" && limit <= 8 ? seed : hashText(`${seed} ${keys[matching]() ?? input.name}`);
    if (type.kind !== "pointer") return input.terms.number(input.sort, value % limit);
    // Every other trial has some null pointers.
    return seed % 2 === 1 && value % 5 === 0 ? input.terms.integer(64, 0) : trial.newAddress(input);
  };
}

function observe(trial: Trial, { cut, results, world }: Outcome, matching: Matching): Observation | undefined {
  if (trial.apply(cut) === cut.terms.true) return undefined;
  const outputs = results.map(({ term }) => trial.apply(term));
  const stores: Term[] = [];
  for (let event = trial.apply(world); /^(?:call|store)$/.test(event.operator); event = event.args[0]!) {
    if (event.operator === "call") outputs.push(...event.args.slice(1));
    else stores.push(event.args[2]!);
  }
  const regionOf = (term: Term): string => {
    const pointer = trial.pointerInto(term);
    return pointer ? `&${matching === "name" ? pointer.label : ""}` : "";
  };
  const hash = (term: Term): number => hashText(regionOf(term) + spell(term, 3));
  return { outputs: outputs.map(hash), stores: stores.map(hash) };
}

/** An address counts by its offset alone, since regions are numbered in the order in which a trial meets them. */
function spell(term: Term, depth: number): string {
  if (isConstant(term)) return String(typeof term.value === "bigint" ? term.value % regionSpacing : term.name);
  const args = depth === 0 ? [] : valuesIn(term);
  return `${term.operator}(${args.map((argument) => spell(argument, depth - 1)).join()})`;
}
