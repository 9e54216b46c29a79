/** Which comments to ask GitHub about next, and what it last said of them. */

import type { Queryable } from "./database.js";
import type { PullRequestKey } from "./pull-requests.js";
import type { Account } from "./votes.js";

export interface DueComment {
  findingId: number;
  nodeId: string;
  repositoryId: number;
  pullNumber: number;
  isClosed: boolean;
  /** The votes that its reactions gave at the last poll. */
  votes: (Account & { useful: boolean })[];
  outsiders: number[];
}

/**
 * The most overdue first. A comment is due after a sixtieth of its age, and at least hourly, until 30 days after its
 * pull request closed. From then on it is polled daily, and only while it holds a vote that could be taken back.
 */
export function listDueComments(
  database: Queryable,
  installationId: number,
  { now, leastSeconds, limit }: { now: Date; leastSeconds: number; limit: number },
): Promise<DueComment[]> {
  return database.query<DueComment>(
    `WITH scheduled AS (
       SELECT findings.id, comment_node_id, findings.repository_id, pull_number, outsiders, pull.closed_at,
         extract(epoch FROM $2::timestamptz - coalesce(polled_at, 'epoch')) AS waited,
         CASE WHEN polled_at IS NULL OR pull.closed_at IS NULL OR pull.closed_at > $2::timestamptz - interval '30 days'
           THEN least(3600, extract(epoch FROM $2::timestamptz - commented_at) / 60)
           WHEN EXISTS (SELECT FROM votes WHERE finding_id = findings.id AND source = 'reaction') THEN 86400
         END AS gap
       FROM findings
       JOIN repositories ON repositories.id = findings.repository_id
       LEFT JOIN pull_requests pull ON pull.repository_id = findings.repository_id AND number = pull_number
       LEFT JOIN comment_polls ON finding_id = findings.id
       WHERE installation_id = $1 AND comment_node_id IS NOT NULL AND is_deleted IS NOT TRUE AND NOT archived
     )
     SELECT id AS "findingId", comment_node_id AS "nodeId", repository_id AS "repositoryId",
       pull_number AS "pullNumber", closed_at IS NOT NULL AS "isClosed",
       to_jsonb(coalesce(outsiders, '{}')) AS outsiders,
       (SELECT coalesce(jsonb_agg(jsonb_build_object('id', account_id, 'login', login, 'useful', useful)), '[]')
        FROM votes WHERE finding_id = scheduled.id AND source = 'reaction') AS votes
     -- Polls run leastSeconds apart, so a shorter gap means every poll.
     FROM scheduled WHERE gap <= greatest(waited, $3)
     ORDER BY waited / greatest(gap, $3) DESC, id DESC LIMIT $4`,
    [installationId, now, leastSeconds, limit],
  );
}

export async function savePolls(
  database: Queryable,
  polls: { findingId: number; isDeleted: boolean; outsiders: number[] }[],
  now: Date,
): Promise<void> {
  await database.query(
    `INSERT INTO comment_polls (finding_id, polled_at, is_deleted, outsiders)
     SELECT id, $2, "isDeleted", outsiders
     FROM jsonb_to_recordset($1) AS poll("findingId" bigint, "isDeleted" boolean, outsiders bigint[])
     JOIN findings ON id = "findingId"
     ON CONFLICT (finding_id) DO UPDATE
     SET polled_at = excluded.polled_at, is_deleted = excluded.is_deleted, outsiders = excluded.outsiders`,
    [JSON.stringify(polls), now],
  );
}

/** Records that a pull request closed, or reopened (null), and makes its comments due. */
export async function saveClosing(
  database: Queryable,
  { repositoryId, number }: PullRequestKey,
  closedAt: Date | null,
): Promise<void> {
  await database.query(
    `WITH closed AS (UPDATE pull_requests SET closed_at = $3 WHERE repository_id = $1 AND number = $2)
     UPDATE comment_polls SET polled_at = NULL
     FROM findings WHERE findings.id = finding_id AND repository_id = $1 AND pull_number = $2`,
    [repositoryId, number, closedAt],
  );
}

export async function hasFindings(database: Queryable, { repositoryId, number }: PullRequestKey): Promise<boolean> {
  const rows = await database.query("SELECT 1 FROM findings WHERE repository_id = $1 AND pull_number = $2 LIMIT 1", [
    repositoryId,
    number,
  ]);
  return rows.length > 0;
}
