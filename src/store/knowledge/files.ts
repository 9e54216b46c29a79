/**
 * Replaces a few of a repository's files, and changes the tallies to match. After every call the tallies are exactly
 * the sum of the stored files, so a pass may stop anywhere, and the order of changes does not show in the result.
 */

import type { Database, Queryable } from "../database.js";
import { deleteContents, insertContents, readContents, unpackFacts, type Content } from "./contents.js";
import { factHash } from "./examples.js";
import { applyShifts, type Holding, type Shift } from "./tallies.js";
import { addToTotals, lockKnowledge, type Pass } from "./trainings.js";

/** Without `content`, the file no longer teaches. */
export interface FileChange {
  path: string;
  content?: Content;
}

export interface StoredFile {
  path: string;
  contentId: string;
  isPublic: boolean;
  generated: boolean;
}

export async function saveFiles(database: Database, pass: Pass, changes: readonly FileChange[]): Promise<void> {
  const { repositoryId, installationId } = pass;
  const paths = changes.map(({ path }) => path);
  const given = new Map(changes.flatMap(({ content }) => (content ? [[content.id, content]] : [])));
  await database.bulkTransaction(async (transaction) => {
    await lockKnowledge(transaction, installationId);
    const replaced = await transaction.query<{ id: string }>(
      "SELECT content_id AS id FROM files WHERE repository_id = $1 AND path = ANY($2)",
      [repositoryId, paths],
    );
    const lost = replaced.map(({ id }) => id).filter((id) => !given.has(id));
    const contents = [...given.values(), ...(await readContents(transaction, installationId, lost)).values()];
    const facts = new Map(contents.map((content) => [content.id, unpackFacts(content)]));

    const before = await readHoldings(transaction, pass, [...facts.keys()]);
    await transaction.query("DELETE FROM files WHERE repository_id = $1 AND path = ANY($2)", [repositoryId, paths]);
    await insertFiles(transaction, pass, changes, (id) =>
      (facts.get(id) ?? []).map(({ name }) => factHash(pass, name)),
    );
    const after = await readHoldings(transaction, pass, [...facts.keys()]);

    const shifts = contents.map((content): Shift => ({
      content,
      facts: facts.get(content.id) ?? [],
      before: before.get(content.id),
      after: after.get(content.id),
    }));
    await addToTotals(transaction, pass, shifts, changes.length);
    const arrived = contents.filter(({ id }) => !before.has(id));
    await insertContents(transaction, installationId, arrived);
    await deleteContents(
      transaction,
      installationId,
      lost.filter((id) => !after.has(id)),
    );
    await applyShifts(transaction, pass, shifts);
  });
}

/** In pages, since a query holds up the embedded database. */
export async function* listFiles(database: Queryable, repositoryId: number): AsyncGenerator<StoredFile> {
  for (let after: string | undefined = ""; after !== undefined;) {
    const page: StoredFile[] = await database.query(
      `SELECT path, content_id AS "contentId", is_public AS "isPublic",
         (SELECT generated FROM contents WHERE installation_id = files.installation_id AND id = content_id)
       FROM files WHERE repository_id = $1 AND path > $2 ORDER BY path LIMIT 2000`,
      [repositoryId, after],
    );
    yield* page;
    after = page.at(-1)?.path;
  }
}

async function readHoldings(database: Queryable, pass: Pass, ids: string[]): Promise<Map<string, Holding>> {
  const rows = await database.query<Holding & { id: string }>(
    `SELECT id, held.* FROM unnest($3::text[]) AS id, LATERAL (
       SELECT min(path) FILTER (WHERE repository_id = $1) AS path, bool_or(is_public) AS "isPublic"
       FROM files WHERE installation_id = $2 AND content_id = id HAVING count(*) > 0
     ) AS held`,
    [pass.repositoryId, pass.installationId, ids],
  );
  return new Map(rows.map((row) => [row.id, row]));
}

async function insertFiles(
  database: Queryable,
  { repositoryId, installationId, isPublic }: Pass,
  changes: readonly FileChange[],
  hashesOf: (contentId: string) => number[],
): Promise<void> {
  const rows = changes.flatMap(({ path, content }) =>
    content ? [{ path, id: content.id, hashes: `{${hashesOf(content.id).join()}}` }] : [],
  );
  await database.query(
    `INSERT INTO files (repository_id, installation_id, is_public, path, content_id, fact_hashes)
     SELECT $1, $2, $3, path, id, hashes::integer[] FROM json_to_recordset($4) AS (path text, id text, hashes text)`,
    [repositoryId, installationId, isPublic, JSON.stringify(rows)],
  );
}
