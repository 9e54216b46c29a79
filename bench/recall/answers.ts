/** A review asks a table for a few keys, and mostly the same ones each run. Kept answers spare reading gigabytes. */

import { existsSync } from "node:fs";
import type { Knowledge, Tally } from "../../src/core/knowledge/knowledge.js";
import { readTable } from "../../src/core/knowledge/table-entries.js";
import { readValue, writeValue } from "./cache.js";
import type { LearntCommit } from "./commits.js";

export interface Repository {
  knowledge: Knowledge;
  gitattributes: Map<string, string>;
}

interface Answers {
  tallies: Map<string, readonly Tally[]>;
  gitattributes: Map<string, string>;
}

/** Lends `work` the `LearntCommit` at the path, which is read only for a key that no earlier run asked for. */
export function withRepository<Result>(path: string, work: (repository: Repository) => Result): Result {
  let table: Knowledge | undefined;
  function open(): Answers {
    const { table: shared, gitattributes } = readValue<LearntCommit>(path);
    // Each chunk must own its buffer, which one from a file does not.
    table = readTable({ ...shared, chunks: shared.chunks.map((chunk) => chunk.slice()) }, "repository");
    return { tallies: new Map(), gitattributes };
  }

  const answersPath = `${path}.answers`;
  const { tallies, gitattributes } = existsSync(answersPath) ? readValue<Answers>(answersPath) : open();
  function lookup(key: string): readonly Tally[] {
    if (!tallies.has(key)) {
      if (!table) open();
      tallies.set(key, table!.lookup(key));
    }
    return tallies.get(key)!;
  }

  const result = work({ knowledge: { lookup }, gitattributes });
  if (table) writeValue(answersPath, { tallies, gitattributes } satisfies Answers);
  return result;
}
