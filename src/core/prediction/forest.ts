/** Boosted trees: each adds to the score of every class, and the scores become probabilities. */

import type { Features } from "./features.js";

/** A leaf holds a score for each class. */
export type Tree = number[] | { feature: string; atMost: number; yes: Tree; no: Tree };

export interface Forest<Class extends string = string> {
  classes: readonly Class[];
  trees: Tree[];
}

export function predict<Class extends string>(forest: Forest<Class>, features: Features): Record<Class, number> {
  const leaves = forest.trees.map((tree) => leafOf(tree, features));
  const shares = softmax(forest.classes.map((_, at) => leaves.reduce((sum, leaf) => sum + leaf[at]!, 0)));
  return Object.fromEntries(forest.classes.map((name, at) => [name, shares[at]])) as Record<Class, number>;
}

export function leafOf(tree: Tree, features: Features): number[] {
  if (Array.isArray(tree)) return tree;
  const value = features[tree.feature];
  if (value === undefined) throw new Error(`the predictor was trained on "${tree.feature}", which is not measured`);
  return leafOf(value <= tree.atMost ? tree.yes : tree.no, features);
}

export function softmax(scores: number[]): number[] {
  const weights = scores.map((score) => Math.exp(score - Math.max(...scores)));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}
