/** Deletes all that is stored about a repository or an installation, in steps short enough to hold nothing else up. */

import type { Database, Queryable } from "./database.js";
import { saveFiles } from "./knowledge/files.js";
import { lockKnowledge, Superseded, type Pass } from "./knowledge/trainings.js";

/** From now on they are out of sight, stop learning, and stay out of public reviews. `purgeLeaving` does the rest. */
export async function markLeaving(database: Database, installationId: number, repositoryIds: number[]): Promise<void> {
  await database.transaction(async (transaction) => {
    await lockKnowledge(transaction, installationId);
    await transaction.query(
      `WITH marked AS (
         UPDATE repositories SET leaving = true, is_private = true
         WHERE installation_id = $1 AND id = ANY($2) AND NOT leaving RETURNING id
       )
       INSERT INTO trainings (repository_id, state) SELECT id, 'training' FROM marked
       ON CONFLICT (repository_id) DO UPDATE SET pass = excluded.pass`,
      [installationId, repositoryIds],
    );
  });
}

/** Which installation each of these is stored under, even if it is leaving. */
export function findHolders(database: Queryable, ids: number[]): Promise<{ id: number; installationId: number }[]> {
  return database.query(`SELECT id, installation_id AS "installationId" FROM repositories WHERE id = ANY($1)`, [ids]);
}

export function listLeaving(database: Queryable, installationId: number): Promise<Pass[]> {
  return database.query(
    `SELECT id AS "repositoryId", installation_id AS "installationId", pass AS number, false AS "isPublic"
     FROM repositories JOIN trainings ON repository_id = id WHERE installation_id = $1 AND leaving`,
    [installationId],
  );
}

/** Takes a leaving repository's files out of the organisation's tallies, then deletes it. */
export async function purgeLeaving(database: Database, pass: Pass, stop: AbortSignal): Promise<void> {
  try {
    for (;;) {
      stop.throwIfAborted();
      // Last paths first, so that no example needs replacing.
      const files = await database.query<{ path: string }>(
        "SELECT path FROM files WHERE repository_id = $1 ORDER BY path DESC LIMIT 20",
        [pass.repositoryId],
      );
      if (files.length === 0) break;
      await saveFiles(database, pass, files);
    }
  } catch (error) {
    // Another worker has finished the same purge.
    if (error instanceof Superseded) return;
    throw error;
  }
  await database.query("DELETE FROM repositories USING trainings WHERE id = $1 AND repository_id = id AND pass = $2", [
    pass.repositoryId,
    pass.number,
  ]);
}

/** With no tallies to keep right, this is much quicker than purging each repository. */
export async function purgeInstallation(database: Database, id: number, stop: AbortSignal): Promise<void> {
  const repositories = await database.query<{ id: number }>("SELECT id FROM repositories WHERE installation_id = $1", [
    id,
  ]);
  const repositoryIds = repositories.map((repository) => repository.id);
  await markLeaving(database, id, repositoryIds);

  async function empty(table: string, column: string, owner: number, rowsAtOnce: number): Promise<void> {
    const step = `WITH deleted AS (
      DELETE FROM ${table} WHERE ctid = ANY(ARRAY(SELECT ctid FROM ${table} WHERE ${column} = $1 LIMIT $2)) RETURNING 1
    ) SELECT 1 FROM deleted LIMIT 1`;
    for (let isLeft = true; isLeft; stop.throwIfAborted()) {
      isLeft = await database.bulkTransaction(async (transaction) => {
        await lockKnowledge(transaction, id);
        return (await transaction.query(step, [owner, rowsAtOnce])).length > 0;
      });
    }
  }
  await empty("organisation_tallies", "installation_id", id, 10_000);
  // Before the files, since a purge of one repository deletes it as soon as it has none.
  for (const repositoryId of repositoryIds) await empty("repository_tallies", "repository_id", repositoryId, 10_000);
  await empty("files", "installation_id", id, 500);
  await empty("contents", "installation_id", id, 500);
  await database.query("DELETE FROM installations WHERE id = $1", [id]);
}
