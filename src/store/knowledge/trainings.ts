/** How far each repository is learnt. A pass brings its stored files to one commit. */

import type { Database, Queryable } from "../database.js";
import { gain, type Shift } from "./tallies.js";

export interface Training {
  repositoryId: number;
  state: "training" | "ready" | "empty" | "failed";
  pass: number;
  files: number;
  lines: number;
  conditions: number;
  /** Files that the present pass has yet to store. */
  pendingFiles: number;
  error: string | null;
  /** Null until the first pass has finished. */
  finishedAt: Date | null;
  commitSha: string | null;
  basis: Basis | null;
  checkedPush: Date | null;
  checkedStamp: string | null;
}

/** All that decides, beside the files themselves, what a repository teaches. */
export interface Basis {
  factsVersion: number;
  isPublic: boolean;
  ignore: string[];
  gitattributes: Record<string, string>;
}

/** While these stay the same, a training that was up to date still is. */
export interface Circumstances {
  pushedAt: Date | null;
  stamp: string;
}

export interface Pass {
  repositoryId: number;
  installationId: number;
  number: number;
  isPublic: boolean;
}

/** Another pass has begun, or the repository has gone. */
export class Superseded extends Error {}

const columns = `repository_id AS "repositoryId", state, pass, files, lines, conditions, pending_files AS "pendingFiles",
  error, finished_at AS "finishedAt", commit_sha AS "commitSha", basis, checked_push AS "checkedPush",
  checked_stamp AS "checkedStamp"`;

/** Undefined while it waits for its first pass. */
export async function findTraining(database: Queryable, repositoryId: number): Promise<Training | undefined> {
  const sql = `SELECT ${columns} FROM trainings WHERE repository_id = $1`;
  return (await database.query<Training>(sql, [repositoryId]))[0];
}

export async function listTrainings(database: Queryable, installationId: number): Promise<Map<number, Training>> {
  const trainings = await database.query<Training>(
    `SELECT ${columns} FROM trainings JOIN repositories ON id = repository_id WHERE installation_id = $1`,
    [installationId],
  );
  return new Map(trainings.map((training) => [training.repositoryId, training]));
}

/** Ends any pass that is still running. With `after`, it begins only if no other pass has begun since that one. */
export async function beginPass(database: Database, of: Omit<Pass, "number">, after?: number): Promise<Pass> {
  return database.transaction(async (transaction) => {
    await lockKnowledge(transaction, of.installationId);
    const [begun] = await transaction.query<{ pass: number }>(
      `INSERT INTO trainings AS old (repository_id, state, visibility)
       SELECT id, 'training', $3 FROM repositories WHERE id = $1 AND installation_id = $2 AND NOT leaving
       ON CONFLICT (repository_id) DO UPDATE SET state = 'training', pass = excluded.pass, error = NULL,
         visibility = CASE WHEN old.visibility = $3 OR old.files = 0 THEN $3 ELSE 'mixed' END
       WHERE old.pass = coalesce($4, old.pass) RETURNING pass`,
      [of.repositoryId, of.installationId, visibilityOf(of), after ?? null],
    );
    if (!begun) throw new Superseded();
    return { ...of, number: begun.pass };
  });
}

/** Repositories share contents and the organisation's tallies, so an installation has one writer at a time. */
export async function lockKnowledge(transaction: Queryable, installationId: number): Promise<void> {
  // Tables grow a thousandfold during a first training, long before their statistics say so.
  await transaction.query("SELECT pg_advisory_xact_lock($1), set_config('enable_seqscan', 'off', true)", [
    installationId,
  ]);
}

export async function expectFiles(database: Queryable, pass: Pass, count: number): Promise<void> {
  await update(database, pass, "pending_files = $3", [count]);
}

/** It needs a whole pass, and pushes are not worth looking at until then. */
export async function markOutdated(database: Queryable, { repositoryId, pass }: Training): Promise<void> {
  await database.query("UPDATE trainings SET state = 'training' WHERE repository_id = $1 AND pass = $2", [
    repositoryId,
    pass,
  ]);
}

export async function addToTotals(
  database: Queryable,
  pass: Pass,
  shifts: Shift[],
  storedFiles: number,
): Promise<void> {
  const sum = (size: (shift: Shift) => number): number =>
    shifts.reduce((total, shift) => total + gain(shift, (holding) => holding?.path) * size(shift), 0);
  await update(
    database,
    pass,
    "files = files + $3, lines = lines + $4, conditions = conditions + $5, pending_files = greatest(pending_files - $6, 0)",
    [sum(() => 1), sum(({ content }) => content.lines), sum(({ content }) => content.conditions), storedFiles],
  );
}

export async function finishPass(
  database: Queryable,
  pass: Pass,
  { commitSha, basis, now }: { commitSha?: string; basis: Basis; now: Date },
): Promise<void> {
  await update(
    database,
    pass,
    "state = $3, visibility = $4, commit_sha = $5, basis = $6, finished_at = $7, pending_files = 0",
    [commitSha ? "ready" : "empty", visibilityOf(pass), commitSha ?? null, JSON.stringify(basis), now],
  );
}

export async function markChecked(
  database: Queryable,
  repositoryId: number,
  { pushedAt, stamp }: Circumstances,
): Promise<void> {
  await database.query("UPDATE trainings SET checked_push = $2, checked_stamp = $3 WHERE repository_id = $1", [
    repositoryId,
    pushedAt,
    stamp,
  ]);
}

export async function markFailed(database: Queryable, repositoryId: number, error: string): Promise<void> {
  await database.query(
    `INSERT INTO trainings (repository_id, state, error) SELECT id, 'failed', $2 FROM repositories WHERE id = $1
     ON CONFLICT (repository_id) DO UPDATE SET state = 'failed', error = $2`,
    [repositoryId, error],
  );
}

async function update(database: Queryable, pass: Pass, assignments: string, values: unknown[]): Promise<void> {
  const updated = await database.query(
    `UPDATE trainings SET ${assignments} WHERE repository_id = $1 AND pass = $2 RETURNING 1`,
    [pass.repositoryId, pass.number, ...values],
  );
  if (updated.length === 0) throw new Superseded();
}

function visibilityOf({ isPublic }: Pick<Pass, "isPublic">): string {
  return isPublic ? "public" : "private";
}
