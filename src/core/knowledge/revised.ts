/**
 * What was learnt from the default branch, less what a pull request makes untrue. One that changes how a function
 * reports failure, and updates its callers, is not held to the convention that it has just replaced.
 */

import type { SourceFile } from "../source/source-file.js";
import { Key } from "./keys.js";
import type { Knowledge, Tally } from "./knowledge.js";
import { learn } from "./learn.js";

/** What the pull request adds to these is under review, and so no evidence. */
const conventions = [Key.result, Key.constant, Key.family, Key.length];
/** These describe functions' bodies, so the new ones hold at once. */
const descriptions = [Key.returns, Key.wrapper];

/** By key and value. */
type Gains = Map<string, Map<string, { count: number; files: number }>>;

export function revisedBy(before: SourceFile[], after: SourceFile[]): (stored: Knowledge) => Knowledge {
  let gains: Gains | undefined;
  return (stored) => ({
    lookup(key) {
      const tallies = stored.lookup(key);
      const isOfKind = (prefix: string): boolean => key.startsWith(prefix);
      const isDescription = descriptions.some(isOfKind);
      if (!isDescription && (tallies.length === 0 || !conventions.some(isOfKind))) return tallies;
      const byValue = (gains ??= gainsOf(before, after)).get(key);
      if (!byValue) return tallies;

      const kept = tallies.flatMap((tally) => {
        const { count = 0, files = 0 } = byValue.get(tally.value) ?? {};
        if (count >= 0) return tally;
        const left = { count: tally.count + count, files: Math.max(1, tally.files + Math.min(0, files)) };
        return left.count > 0 ? { ...tally, ...left } : [];
      });
      const gained = isDescription ? [...byValue].filter(([, { count }]) => count > 0) : [];
      return [...kept, ...gained.map(([value, { count }]): Tally => ({ scope: "repository", value, count, files: 1 }))];
    },
  });
}

function gainsOf(before: SourceFile[], after: SourceFile[]): Gains {
  const gains: Gains = new Map();
  function add(file: SourceFile, sign: number): void {
    for (const { key, value, count } of learn(file).facts) {
      const byValue = gains.get(key) ?? new Map();
      const gain = byValue.get(value) ?? { count: 0, files: 0 };
      gains.set(key, byValue.set(value, { count: gain.count + sign * count, files: gain.files + sign }));
    }
  }
  for (const file of before) add(file, -1);
  for (const file of after) add(file, 1);
  return gains;
}
