/** The audit of each default branch. Files are recorded as they are judged, so an audit that dies carries on. */

import type { Review } from "../core/review.js";
import type { Settings } from "../core/settings.js";
import type { Queryable } from "./database.js";
import { toJsonb } from "./findings.js";

export interface Audit {
  repositoryId: number;
  round: number;
  roundStartedAt: Date;
  basis: string;
  knownConditions: number;
  pendingFiles: number;
  skipped: number;
  trainingStamp: string | null;
  settings: Settings | null;
  finishedAt: Date | null;
  failedAt: Date | null;
}

export async function listAudits(database: Queryable, repositoryIds: number[]): Promise<Map<number, Audit>> {
  const audits = await database.query<Audit>(
    `SELECT repository_id AS "repositoryId", round, round_started_at AS "roundStartedAt", basis,
       known_conditions AS "knownConditions", pending_files AS "pendingFiles", skipped,
       training_stamp AS "trainingStamp", settings, finished_at AS "finishedAt", failed_at AS "failedAt"
     FROM audits WHERE repository_id = ANY ($1)`,
    [repositoryIds],
  );
  return new Map(audits.map((audit) => [audit.repositoryId, audit]));
}

/** What an audit has to catch up with. */
export interface DueAudit {
  installationId: number;
  repositoryId: number;
  trainingStamp: string;
  generationId: number;
  knownConditions: number;
  /** The installation knows twice as much as when the round began. */
  isOutgrown: boolean;
}

/** The smallest first, so that a large repository holds few others up. A failed audit is due again after an hour. */
export function listDueAudits(
  database: Queryable,
  { version, now, repositoryId }: { version: string; now: Date; repositoryId?: number },
): Promise<DueAudit[]> {
  return database.query(
    `WITH learnt AS (
       SELECT installation_id, repository_id, state, lines, concat_ws(' ', $1::text, pass, checked_stamp) AS stamp,
         sum(conditions) OVER (PARTITION BY installation_id)::bigint AS known
       FROM trainings JOIN repositories ON id = repository_id WHERE NOT leaving
     ), latest AS MATERIALIZED (
       SELECT id AS installation_id,
         (SELECT coalesce(max(id), 0) FROM generations WHERE installation_id = installations.id) AS generation
       FROM installations WHERE NOT suspended
     )
     SELECT installation_id AS "installationId", repository_id AS "repositoryId", stamp AS "trainingStamp",
       generation AS "generationId", known AS "knownConditions", known > 2 * known_conditions IS TRUE AS "isOutgrown"
     FROM learnt JOIN latest USING (installation_id) LEFT JOIN audits USING (repository_id)
     WHERE state IN ('ready', 'empty') AND repository_id = coalesce($3, repository_id)
       AND (failed_at IS NULL OR failed_at < $2::timestamptz - interval '1 hour')
       AND ((training_stamp, generation_id) IS DISTINCT FROM (stamp, generation) OR known > 2 * known_conditions)
     ORDER BY lines`,
    [version, now, repositoryId ?? null],
  );
}

/** From here on it is due until `finishAudit`. */
export async function beginRound(database: Queryable, due: DueAudit, basis: string, now: Date): Promise<void> {
  await database.query(
    `INSERT INTO audits AS old (repository_id, round, round_started_at, basis, known_conditions)
     VALUES ($1, 1, $2, $3, $4) ON CONFLICT (repository_id) DO UPDATE
     SET round = old.round + 1, round_started_at = $2, basis = $3, known_conditions = $4, training_stamp = NULL`,
    [due.repositoryId, now, basis, due.knownConditions],
  );
}

export interface AuditedFile {
  path: string;
  contentId: string;
}

/** The learnt files that this round has not judged as they are now. */
export async function takeUnaudited(database: Queryable, repositoryId: number): Promise<AuditedFile[]> {
  const files = await database.query<AuditedFile>(
    `SELECT path, content_id AS "contentId" FROM files WHERE repository_id = $1
     EXCEPT SELECT path, content_id FROM audited_files JOIN audits USING (repository_id, round) WHERE repository_id = $1`,
    [repositoryId],
  );
  await database.query("UPDATE audits SET pending_files = $2, failed_at = NULL WHERE repository_id = $1", [
    repositoryId,
    files.length,
  ]);
  return files;
}

export type Found = Pick<Review, "findings" | "silenced">;

export async function saveAuditedFiles(
  database: Queryable,
  repositoryId: number,
  files: (AuditedFile & { skipped: number; found?: Found })[],
): Promise<void> {
  await database.query(
    `WITH audit AS (
       UPDATE audits SET pending_files = greatest(pending_files - $3, 0) WHERE repository_id = $1 RETURNING round
     )
     INSERT INTO audited_files (repository_id, path, content_id, round, skipped, found)
     SELECT $1, path, "contentId", round, skipped, found
     FROM audit, jsonb_to_recordset($2::jsonb) AS file (path text, "contentId" text, skipped integer, found jsonb)
     ON CONFLICT (repository_id, path) DO UPDATE
     SET content_id = excluded.content_id, round = excluded.round, skipped = excluded.skipped, found = excluded.found`,
    [repositoryId, toJsonb(files), files.length],
  );
}

/** Forgets the files that are no longer learnt, and gives their paths. */
export async function dropDepartedFiles(database: Queryable, repositoryId: number): Promise<Set<string>> {
  const dropped = await database.query<{ path: string }>(
    `DELETE FROM audited_files WHERE repository_id = $1
       AND NOT EXISTS (SELECT FROM files WHERE repository_id = $1 AND path = audited_files.path) RETURNING path`,
    [repositoryId],
  );
  return new Set(dropped.map(({ path }) => path));
}

export async function readFound(database: Queryable, repositoryId: number): Promise<Found> {
  const files = await database.query<{ found: Found }>(
    "SELECT found FROM audited_files WHERE repository_id = $1 AND found IS NOT NULL ORDER BY path",
    [repositoryId],
  );
  return {
    findings: files.flatMap(({ found }) => found.findings),
    silenced: files.flatMap(({ found }) => found.silenced),
  };
}

export async function finishAudit(database: Queryable, due: DueAudit, settings: Settings, now: Date): Promise<void> {
  await database.query(
    `UPDATE audits SET training_stamp = $2, generation_id = $3, settings = $4, finished_at = $5, failed_at = NULL,
       pending_files = 0, skipped = (SELECT coalesce(sum(skipped), 0) FROM audited_files WHERE repository_id = $1)
     WHERE repository_id = $1`,
    [due.repositoryId, due.trainingStamp, due.generationId, JSON.stringify(settings), now],
  );
}

export async function markAuditFailed(database: Queryable, repositoryId: number, now: Date): Promise<void> {
  await database.query(
    `INSERT INTO audits (repository_id, round, round_started_at, basis, known_conditions, failed_at)
     SELECT id, 0, $2, '', 0, $2 FROM repositories WHERE id = $1 ON CONFLICT (repository_id) DO UPDATE SET failed_at = $2`,
    [repositoryId, now],
  );
}
