/** Reads the pattern table. `knowledge/` writes it. */

import type { Tally } from "../core/knowledge/knowledge.js";
import type { Queryable } from "./database.js";
import type { Repository } from "./installations.js";
import { storedKey } from "./knowledge/contents.js";

interface Row {
  position: number;
  scope: "repository" | "organisation" | "withheld";
  value: string;
  count: number;
  files: number;
  path: string;
  line: number;
}

/**
 * A large organisation has thousands of fields named `data`. It is taken to know nothing of a key with more values than
 * this, so that a review costs the same however much has been learnt. The repository's own values are always given.
 */
const mostSharedValues = 100;

// `OFFSET 0` holds the planner to one index probe for each key, whatever its statistics say.
const lookup = `
  WITH sharing AS (
    SELECT $3 OR NOT EXISTS (
      SELECT FROM repositories JOIN trainings ON repository_id = id
      WHERE installation_id = $2
        AND CASE WHEN id = $1 THEN visibility <> 'public' ELSE is_private AND visibility <> 'private' END
    ) AS allowed
  )
  SELECT position, found.* FROM unnest($4::text[]) WITH ORDINALITY AS asked (key, position), LATERAL (
    SELECT 'repository' AS scope, value, count, files, example_path AS path, example_line AS line
    FROM repository_tallies WHERE repository_id = $1 AND key = asked.key
    UNION ALL
    SELECT 'organisation', value, count, files, NULL, NULL FROM (
      SELECT *, count(*) OVER () AS found FROM (
        SELECT value, CASE WHEN $3 THEN count ELSE public_count END AS count,
          CASE WHEN $3 THEN files ELSE public_files END AS files
        FROM organisation_tallies
        WHERE installation_id = $2 AND key = asked.key AND ($3 OR public_files > 0) AND (SELECT allowed FROM sharing)
        ORDER BY value LIMIT ${mostSharedValues + 1}
      ) AS first_values
    ) AS shared WHERE found <= ${mostSharedValues}
    OFFSET 0
  ) AS found
  UNION ALL
  SELECT 0, 'withheld', NULL, NULL, NULL, NULL, NULL FROM sharing WHERE NOT allowed`;

/**
 * For a public repository the organisation is only what public repositories taught. While a change of visibility is
 * still being worked into those counts, it is the repository alone. `isPrivate` should come fresh from GitHub.
 */
export async function fetchTallies(
  database: Queryable,
  { id, installationId, isPrivate }: Pick<Repository, "id" | "installationId" | "isPrivate">,
  keys: readonly string[],
): Promise<Map<string, Tally[]>> {
  const rows = await database.query<Row>(lookup, [id, installationId, isPrivate, keys.map(storedKey)]);
  const isAlone = rows.some(({ scope }) => scope === "withheld");
  const found = keys.map((key): [string, Tally[]] => [key, []]);
  for (const { position, scope, value, count, files, path, line } of rows) {
    const tallies = found[position - 1]?.[1];
    if (scope === "repository") tallies?.push({ scope, value, count, files, example: { path, line } });
    if (scope === "organisation" || isAlone) tallies?.push({ scope: "organisation", value, count, files });
  }
  return new Map(found);
}
