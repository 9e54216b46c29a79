/** Finds the next example of a fact once the file with the least path has lost it, without reading every file. */

import type { Queryable } from "../database.js";
import { readContents, unpackFacts } from "./contents.js";
import type { Pass } from "./trainings.js";

export interface LostExample {
  key: string;
  value: string;
  /** Every file that still has the fact comes after this path. */
  path: string;
}

/** FNV-1a. The repository is mixed in, so that one index serves them all. */
export function factHash({ repositoryId }: Pass, name: string): number {
  let hash = Math.imul(repositoryId, 0x9e3779b1);
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return hash;
}

// A common fact is in one of the next few files, where the index would list thousands. A rare one is quick to look up.
const nextHolder = `
  SELECT key, value, found.path, content_id AS "contentId"
  FROM json_to_recordset($2) AS lost (key text, value text, path text, hash integer), LATERAL (
    (SELECT path, content_id FROM (
       SELECT * FROM files WHERE repository_id = $1 AND path > lost.path ORDER BY path LIMIT 40
     ) AS near WHERE fact_hashes @> ARRAY[hash] LIMIT 1)
    UNION ALL
    (SELECT path, content_id FROM (
       SELECT repository_id, path, content_id FROM files WHERE fact_hashes @> ARRAY[hash] OFFSET 0
     ) AS holders WHERE repository_id = $1 AND path > lost.path ORDER BY path LIMIT 1)
    LIMIT 1
  ) AS found`;

export async function replaceExamples(transaction: Queryable, pass: Pass, lost: LostExample[]): Promise<void> {
  if (lost.length === 0) return;
  const asked = lost.map((example) => ({ ...example, hash: factHash(pass, nameOf(example)) }));
  const candidates = await transaction.query<LostExample & { contentId: string }>(nextHolder, [
    pass.repositoryId,
    JSON.stringify(asked),
  ]);
  const ids = new Set(candidates.map(({ contentId }) => contentId));
  const lines = new Map<string, Map<string, number>>();
  for (const [id, content] of await readContents(transaction, pass.installationId, ids)) {
    lines.set(id, new Map(unpackFacts(content).map(({ name, line }) => [name, line])));
  }
  const examples = candidates.map((example) => ({
    ...example,
    line: lines.get(example.contentId)?.get(nameOf(example)),
  }));
  await transaction.query(
    `INSERT INTO repository_tallies (repository_id, key, value, count, files, example_path, example_line)
     SELECT $1, key, value, 0, 0, path, line
     FROM json_to_recordset($2) AS (key text, value text, path text, line integer) WHERE line IS NOT NULL
     ON CONFLICT (repository_id, key, value)
       DO UPDATE SET example_path = excluded.example_path, example_line = excluded.example_line`,
    [pass.repositoryId, JSON.stringify(examples)],
  );
  const collisions = examples.filter(({ line }) => line === undefined);
  await replaceExamples(transaction, pass, collisions);
}

function nameOf({ key, value }: LostExample): string {
  return `${key}\t${value}`;
}
