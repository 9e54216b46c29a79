/**
 * All that iffy learns is counts of (key, value) pairs: patterns, conventions and declarations alike. Tables and
 * stores add them up without knowing what they mean, so learning is the same in any order and can be undone by file.
 */

import type { Place } from "../finding.js";

export interface Knowledge {
  /** Every value seen under the key, in every scope. The order does not matter. */
  lookup(key: string): readonly Tally[];
}

/** From nearest to farthest. `organisation` is the whole installation, this repository included. */
export type Scope = "repository" | "organisation" | "base";

export interface Tally {
  scope: Scope;
  value: string;
  count: number;
  /** Distinct files that hold it. Files with the same content count once. */
  files: number;
  /** A bit for each project that holds it; only the base model knows. `projectsHolding` counts them. */
  projects?: number;
  /** Its first line in the file with the least path. Only the `repository` scope has one. */
  example?: Place;
}

/** What one file teaches. It depends only on the file's bytes and its `Dialect`. */
export interface FileFacts<Facts = Fact[]> {
  lines: number;
  conditions: number;
  unparsed: number;
  /** One entry for each distinct key and value. */
  facts: Facts;
}

/** Neither key nor value holds a tab, a line break or NUL; a key has at most 200 characters and a value 400. */
export interface Fact {
  key: string;
  value: string;
  count: number;
  line: number;
}

/** How many of the base model's projects hold any of the tallies. */
export function projectsHolding(tallies: readonly Tally[]): number {
  let count = 0;
  for (let bits = tallies.reduce((all, { projects = 0 }) => all | projects, 0); bits !== 0; bits &= bits - 1) count++;
  return count;
}

export const noKnowledge: Knowledge = { lookup: () => [] };

export function combineKnowledge(...sources: Knowledge[]): Knowledge {
  return {
    lookup(key) {
      let all: readonly Tally[] = [];
      for (const source of sources) {
        const tallies = source.lookup(key);
        if (tallies.length > 0) all = all.length > 0 ? all.concat(tallies) : tallies;
      }
      return all;
    },
  };
}

export type Fetched = ReadonlyMap<string, readonly Tally[]>;

/**
 * Runs pure work against knowledge that has to be fetched. Which keys the work needs shows only as it runs (a macro
 * names another macro), so it runs again after each fetch, until it asks for nothing new. Where the work can wait,
 * `fetchNow` gets the few keys that later runs add, which costs less than running again.
 */
export async function withFetchedKnowledge<Result>(
  fetchTallies: (keys: string[]) => Fetched | Promise<Fetched>,
  work: (knowledge: Knowledge, isIncomplete: () => boolean) => Result,
  fetchNow?: (keys: string[]) => Fetched,
): Promise<Result> {
  const known = new Map<string, readonly Tally[]>();
  for (;;) {
    const missing = new Set<string>();
    // The more keys the work has asked for, the more a run of it costs.
    let stragglers = known.size / 16;
    const lookup = (key: string): readonly Tally[] => {
      if (known.has(key)) return known.get(key)!;
      if (fetchNow && stragglers-- > 0) known.set(key, fetchNow([key]).get(key) ?? []);
      else missing.add(key);
      return known.get(key) ?? [];
    };
    const result = work({ lookup }, () => missing.size > 0);
    if (missing.size === 0) return result;
    const fetched = await fetchTallies([...missing]);
    for (const key of missing) known.set(key, fetched.get(key) ?? []);
  }
}
