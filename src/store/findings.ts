/// <reference lib="es2024.string" />
/** The findings of pull requests and of default branches. Every write can be repeated. */

import type { Finding } from "../core/finding.js";
import type { Queryable } from "./database.js";

/** A pull request, or with `number: null` the default branch. */
export interface Subject {
  repositoryId: number;
  number: number | null;
}

export type FindingState = "open" | "fixed" | "silenced" | "withdrawn";

export interface StoredFinding {
  id: number;
  finding: Finding;
  state: FindingState;
  closedSha: string | null;
  /** A finished run has told of it, in a comment or in the check run. */
  isReported: boolean;
  commentId: number | null;
  commentText: string | null;
  foldNote: string | null;
}

// IS NOT DISTINCT FROM would say the same, but cannot use the index.
const ofSubject = "repository_id = $1 AND (pull_number = $2 OR pull_number IS NULL AND $2::integer IS NULL)";

export function listFindings(database: Queryable, { repositoryId, number }: Subject): Promise<StoredFinding[]> {
  return database.query(
    `SELECT id, data AS finding, state, closed_sha AS "closedSha", reported_at IS NOT NULL AS "isReported",
       comment_id AS "commentId", comment_text AS "commentText", fold_note AS "foldNote"
     FROM findings WHERE ${ofSubject} ORDER BY id`,
    [repositoryId, number],
  );
}

/** Stores what was found at a commit. A finding that is known already is updated, and opened again. */
export async function saveFindings(
  database: Queryable,
  { repositoryId, number }: Subject,
  findings: readonly Finding[],
  seen: { commit: string; threshold: number; at: Date },
): Promise<void> {
  if (findings.length === 0) return;
  await database.query(
    `INSERT INTO findings (repository_id, pull_number, fingerprint, data, commit_sha, threshold, created_at)
     SELECT DISTINCT ON (data ->> 'fingerprint')
       $1::bigint, $2::integer, data ->> 'fingerprint', data, $4::text, $5::double precision, $6::timestamptz
     FROM jsonb_array_elements($3::jsonb) WITH ORDINALITY AS found (data, rank)
     ORDER BY data ->> 'fingerprint', rank
     ON CONFLICT (repository_id, pull_number, fingerprint) DO UPDATE
     SET data = excluded.data, commit_sha = excluded.commit_sha, threshold = excluded.threshold,
       state = 'open', closed_at = NULL, closed_sha = NULL`,
    [repositoryId, number, toJsonb(findings), seen.commit, seen.threshold, seen.at],
  );
}

export async function closeFindings(
  database: Queryable,
  closures: readonly { id: number; state: FindingState }[],
  seen: { commit: string; at: Date },
): Promise<void> {
  if (closures.length === 0) return;
  await database.query(
    `UPDATE findings SET state = closure.state, closed_sha = $2, closed_at = $3
     FROM jsonb_to_recordset($1::jsonb) AS closure (id bigint, state text) WHERE findings.id = closure.id`,
    [toJsonb(closures), seen.commit, seen.at],
  );
}

export async function attachComments(
  database: Queryable,
  { repositoryId, number }: Subject,
  comments: readonly { fingerprint: string; id: number; nodeId: string; text: string }[],
  at: Date,
): Promise<void> {
  if (comments.length === 0) return;
  await database.query(
    `UPDATE findings
     SET comment_id = posted.id, comment_node_id = posted."nodeId", comment_text = posted.text, commented_at = $4
     FROM jsonb_to_recordset($3::jsonb) AS posted (fingerprint text, id bigint, "nodeId" text, text text)
     WHERE ${ofSubject} AND findings.fingerprint = posted.fingerprint AND comment_id IS NULL`,
    [repositoryId, number, toJsonb(comments), at],
  );
}

export async function markReported(database: Queryable, { repositoryId, number }: Subject, at: Date): Promise<void> {
  await database.query(`UPDATE findings SET reported_at = $3 WHERE ${ofSubject} AND reported_at IS NULL`, [
    repositoryId,
    number,
    at,
  ]);
}

/** Source text can hold NUL and lone surrogates, and jsonb refuses both. */
export function toJsonb(value: unknown): string {
  return JSON.stringify(value, (_, member: unknown) =>
    typeof member === "string" ? member.toWellFormed().replaceAll("\0", "\uFFFD") : member,
  );
}
