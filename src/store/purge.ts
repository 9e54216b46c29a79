/** Deletes all that is stored about a repository or an installation, in steps short enough to hold nothing else up. */

import type { Database } from "./database.js";
import type { Repository } from "./installations.js";
import { lockKnowledge, saveFiles } from "./knowledge/files.js";

/** Takes its files out of the organisation's tallies first. If that is cut short, `leaving` says to carry on. */
export async function purgeRepository(database: Database, { id, installationId }: Repository): Promise<void> {
  const [training] = await database.transaction(async (transaction) => {
    await lockKnowledge(transaction, installationId);
    // As a private repository, it is at once kept out of public reviews.
    const marked = await transaction.query(
      "UPDATE repositories SET leaving = true, is_private = true WHERE id = $1 AND installation_id = $2 RETURNING 1",
      [id, installationId],
    );
    if (marked.length === 0) return [];
    return transaction.query<{ pass: number }>(
      `INSERT INTO trainings AS old (repository_id, state, pass) VALUES ($1, 'training', 1)
       ON CONFLICT (repository_id) DO UPDATE SET pass = old.pass + 1 RETURNING pass`,
      [id],
    );
  });
  if (!training) return;
  const pass = { repositoryId: id, installationId, number: training.pass, isPublic: false };
  for (;;) {
    // Last paths first, so that no example needs replacing.
    const files = await database.query<{ path: string }>(
      "SELECT path FROM files WHERE repository_id = $1 AND installation_id = $2 ORDER BY path DESC LIMIT 25",
      [id, installationId],
    );
    if (files.length === 0) break;
    await saveFiles(database, pass, files);
  }
  await database.query("DELETE FROM repositories WHERE id = $1 AND installation_id = $2 AND leaving", [
    id,
    installationId,
  ]);
}

export async function purgeInstallation(database: Database, id: number): Promise<void> {
  const ofRepositories = "repository_id IN (SELECT id FROM repositories WHERE installation_id = $1)";
  await database.transaction(async (transaction) => {
    await lockKnowledge(transaction, id);
    await transaction.query("UPDATE repositories SET leaving = true WHERE installation_id = $1", [id]);
    await transaction.query(`UPDATE trainings SET pass = pass + 1 WHERE ${ofRepositories}`, [id]);
  });
  const largeTables = {
    files: "installation_id = $1",
    contents: "installation_id = $1",
    organisation_tallies: "installation_id = $1",
    repository_tallies: ofRepositories,
  };
  for (const [table, condition] of Object.entries(largeTables)) {
    const rows = table.endsWith("tallies") ? 10_000 : 500;
    const step = `WITH deleted AS (
      DELETE FROM ${table} WHERE ctid = ANY(ARRAY(SELECT ctid FROM ${table} WHERE ${condition} LIMIT ${rows})) RETURNING 1
    ) SELECT FROM deleted LIMIT 1`;
    while ((await database.query(step, [id])).length > 0);
  }
  await database.query("DELETE FROM installations WHERE id = $1", [id]);
}
