/** The rows that every line of the table is trained and tested on. */

import { type FragmentPair, loadFragmentPairs } from "./data/fragments.js";
import { loadPointerPairs, type PointerPair } from "./data/pointers.js";
import { sample, type Split, split } from "./data/split.js";

export const aliasClasses = ["must", "may", "no"] as const;
export const equivalenceClasses = ["equivalent", "different"] as const;

/** It also keeps libgit2, which has more rows than all other projects together, from being all that is learnt. */
const mostAliasRows = 500;

export function aliasRows(): Split<PointerPair> & { unlabelled: PointerPair[] } {
  const { fineTuning, pretraining } = loadPointerPairs();
  return { ...split(sample(fineTuning, mostAliasRows)), unlabelled: split(sample(pretraining, mostAliasRows)).train };
}

export function equivalenceRows(): Split<FragmentPair> {
  return split(loadFragmentPairs());
}
