/** What the predictor of equivalence is told about two versions: how alike their behaviour is, and their text. */

import type { Version } from "../equivalence/pair.js";
import { type Behaviour, behaviourOf, matchings, type Observation } from "./behaviour.js";

export type Features = Record<string, number>;

export interface Profile {
  behaviour: Behaviour;
  parameters: string[];
  words: string[];
  /** Simple statements, and the heads of the others. */
  statements: string[];
}

export function profileOf(version: Version): Profile {
  const { tokens, root, parameters } = version.program.file.bodyOf(version.entry);
  const words = Array.from({ length: root.last - root.first + 1 }, (_, at) => tokens.word(root.first + at));
  return {
    behaviour: behaviourOf(version),
    parameters: parameters.map(({ name }) => name),
    words,
    statements: words.join(" ").split(/ ?[;{}] ?/),
  };
}

const statementKinds = {
  tests: /^(?:else )?(?:if|while|for|switch) /,
  jumps: /^(?:goto|return|break|continue)\b/,
  calls: /^(?!(?:if|while|for|switch|return) )\w+ \(/,
  assignments: /^\w+ (?:\S{0,2}= (?!0$)|\+\+|--)/,
  writes: /^(?:\*|\(|\w+ (?:->|\.|\[)).* (?:\S{0,2}=|\+\+|--)/,
};

/** The same for either order. What could not be measured is -1. */
export function featuresOf(one: Profile, other: Profile): Features {
  const features: Features = {
    words: overlap(one.words, other.words),
    vocabulary: setOverlap(one.words, other.words),
    parameterGap: Math.abs(one.parameters.length - other.parameters.length),
  };
  const compare = <Item>(name: string, a: Item[] | undefined, b: Item[] | undefined): void => {
    const shared = a && b ? countShared(a, b) : 0;
    features[`${name} overlap`] = a && b ? overlap(a, b) : -1;
    features[`${name} fewer unmatched`] = a && b ? Math.min(a.length, b.length) - shared : -1;
    features[`${name} more unmatched`] = a && b ? Math.max(a.length, b.length) - shared : -1;
  };
  for (const slice of ["named", "unnamed", "outputs", "whole"] as const)
    compare(slice, one.behaviour.slices?.[slice], other.behaviour.slices?.[slice]);
  for (const [kind, pattern] of Object.entries(statementKinds)) {
    const [a, b] = [one, other].map(({ statements }) => statements.filter((text) => pattern.test(text)));
    compare(kind, a, b);
  }
  compare("parameters", one.parameters, other.parameters);
  for (const matching of matchings) {
    const trials = one.behaviour.trials[matching].flatMap((a, seed): [Observation, Observation][] => {
      const b = other.behaviour.trials[matching][seed];
      return a && b ? [[a, b]] : [];
    });
    features[`${matching} trials`] = trials.length;
    for (const [name, measure] of Object.entries(measures)) {
      const total = trials.reduce((sum, trial) => sum + Number(measure(...trial)), 0);
      features[`${matching} ${name}`] = trials.length === 0 ? -1 : total / trials.length;
    }
  }
  return features;
}

const measures: Record<string, (a: Observation, b: Observation) => number | boolean> = {
  sameOutputs: (a, b) => a.outputs.join() === b.outputs.join(),
  sameValues: (a, b) => setOverlap(a.outputs, b.outputs) === 1,
  outputs: (a, b) => overlap(a.outputs, b.outputs),
  outputsHeld: (a, b) => held(a.outputs, b.outputs),
  outputGap: (a, b) => Math.abs(a.outputs.length - b.outputs.length),
  stores: (a, b) => overlap(a.stores, b.stores),
};

/** Jaccard's index, with repeats counted. */
export function overlap<Item>(one: Item[], other: Item[]): number {
  const shared = countShared(one, other);
  return one.length + other.length === 0 ? 1 : shared / (one.length + other.length - shared);
}

function setOverlap<Item>(one: Item[], other: Item[]): number {
  return overlap([...new Set(one)], [...new Set(other)]);
}

/** The share of the shorter list that the longer holds. */
function held<Item>(one: Item[], other: Item[]): number {
  const shorter = Math.min(one.length, other.length);
  return shorter === 0 ? 1 : countShared(one, other) / shorter;
}

function countShared<Item>(one: Item[], other: Item[]): number {
  const left = new Map<Item, number>();
  for (const item of one) left.set(item, (left.get(item) ?? 0) + 1);
  return other.filter((item) => left.get(item) && left.set(item, left.get(item)! - 1)).length;
}
