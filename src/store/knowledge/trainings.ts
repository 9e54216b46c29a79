/** How far each repository is learnt. A pass brings its stored files to one commit. */

import type { Queryable } from "../database.js";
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

/** `pass.number` must follow the latest, as read before the pass was planned. */
export async function beginPass(database: Queryable, pass: Pass, pendingFiles: number): Promise<void> {
  const begun = await database.query(
    `INSERT INTO trainings AS old (repository_id, state, pass, visibility, pending_files)
     SELECT id, 'training', $3, $4, $5 FROM repositories WHERE id = $1 AND installation_id = $2 AND NOT leaving
     ON CONFLICT (repository_id) DO UPDATE SET state = 'training', pass = $3, pending_files = $5, error = NULL,
       visibility = CASE WHEN old.visibility = $4 THEN $4 ELSE 'mixed' END
     WHERE old.pass = $3 - 1 RETURNING 1`,
    [pass.repositoryId, pass.installationId, pass.number, visibilityOf(pass), pendingFiles],
  );
  if (begun.length === 0) throw new Superseded();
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
  { pushedAt, stamp }: { pushedAt: Date | null; stamp: string },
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

function visibilityOf({ isPublic }: Pass): string {
  return isPublic ? "public" : "private";
}
