/** Votes on findings, from reactions, replies, the dashboard and merges. */

import type { Finding } from "../core/finding.js";
import { customRule } from "../core/heuristics/heuristics.js";
import type { Vote } from "../core/heuristics/votes.js";
import type { Queryable } from "./database.js";

export interface Account {
  id: number;
  login: string;
}

export interface Ballot {
  findingId: number;
  source: "reaction" | "reply" | "dashboard";
  account: Account;
  /** Undefined takes the vote back. */
  useful: boolean | undefined;
  reply?: { id: number; reason?: string };
}

/** Whether it is a new vote. A repeated one keeps its id, and with it what it taught. */
export async function saveVote(database: Queryable, ballot: Ballot, now: Date): Promise<boolean> {
  const { findingId, source, account, useful, reply } = ballot;
  await database.query(
    "DELETE FROM votes WHERE finding_id = $1 AND source = $2 AND account_id = $3 AND useful IS DISTINCT FROM $4",
    [findingId, source, account.id, useful ?? null],
  );
  if (useful === undefined) return false;
  const added = await database.query(
    `INSERT INTO votes (finding_id, source, account_id, login, useful, reply_id, reason, created_at)
     SELECT id, $2, $3, $4, $5, $6, $7, $8 FROM findings WHERE id = $1 ON CONFLICT DO NOTHING RETURNING id`,
    [findingId, source, account.id, account.login, useful, reply?.id ?? null, reply?.reason ?? null, now],
  );
  return added.length > 0;
}

export async function findCommentedFinding(
  database: Queryable,
  repositoryId: number,
  commentId: number,
): Promise<{ id: number; pullNumber: number; finding: Finding; threshold: number } | undefined> {
  const rows = await database.query<{ id: number; pullNumber: number; finding: Finding; threshold: number }>(
    `SELECT id, pull_number AS "pullNumber", data AS finding, threshold FROM findings
     WHERE repository_id = $1 AND comment_id = $2`,
    [repositoryId, commentId],
  );
  return rows[0];
}

export async function deleteReplyVote(database: Queryable, repositoryId: number, replyId: number): Promise<void> {
  await database.query("DELETE FROM votes WHERE repository_id = $1 AND reply_id = $2", [repositoryId, replyId]);
}

/** Records, for each finding reported on a merged pull request, whether its condition was changed first. */
export async function saveMergeEvidence(
  database: Queryable,
  merge: { repositoryId: number; number: number; headSha: string },
  now: Date,
): Promise<void> {
  // An open finding that was last seen at an earlier commit may have been fixed since, so it shows nothing.
  await database.query(
    `INSERT INTO votes (finding_id, source, useful, created_at)
     SELECT id, 'merge', state = 'fixed', $4 FROM findings
     WHERE repository_id = $1 AND pull_number = $2 AND reported_at IS NOT NULL
       AND (state IN ('fixed', 'silenced') OR (state = 'open' AND commit_sha = $3))
     ORDER BY id ON CONFLICT DO NOTHING`,
    [merge.repositoryId, merge.number, merge.headSha, now],
  );
}

/** Who a generation is for. Private repositories learn from every vote, public ones only from votes cast in public. */
export type Audience = "public" | "private";

/** A query holds up the embedded database, which also hands over one long value much faster than thousands of rows. */
const votesAtOnce = 2000;

/** In the order they were cast. */
export async function listTeachingVotes(
  database: Queryable,
  installationId: number,
  audience: Audience,
): Promise<Vote[]> {
  const ids = [...(await teachingVoteIds(database, installationId, audience))].sort((a, b) => a - b);
  const votes: Vote[] = [];
  while (ids.length > 0) {
    const [page] = await database.query<{ votes: Vote[] | null }>(
      `SELECT json_strip_nulls(json_agg(vote ORDER BY id)) AS votes FROM (
         SELECT votes.id, votes.repository_id AS repository, account_id AS account, login, useful, threshold,
           json_build_object('rule', votes.rule, 'pattern', data -> 'pattern', 'names', data -> 'names', 'path', path,
             'fingerprint', votes.fingerprint, 'confidence', coalesce(data -> 'ruleConfidence', data -> 'confidence')
           ) AS finding
         FROM votes, LATERAL (SELECT data, path, threshold FROM findings WHERE id = finding_id OFFSET 0) AS findings
         WHERE votes.id = ANY ($1) AND votes.rule <> $2
       ) AS vote`,
      [ids.splice(0, votesAtOnce), customRule],
    );
    votes.push(...(page?.votes ?? []));
  }
  return votes;
}

export async function teachingVoteIds(
  database: Queryable,
  installationId: number,
  audience: Audience,
): Promise<Set<number>> {
  const [row] = await database.query<{ ids: number[] | null }>(
    `SELECT json_agg(id) AS ids FROM standing_votes WHERE NOT set_aside AND repository_id = ANY (ARRAY(
       SELECT id FROM repositories WHERE installation_id = $1 AND ($2 = 'private' OR NOT is_private)))`,
    [installationId, audience],
  );
  return new Set(row?.ids);
}

/** The findings that someone has voted down. */
export async function listDismissed(database: Queryable, repositoryId: number): Promise<string[]> {
  const rows = await database.query<{ fingerprint: string }>(
    `SELECT DISTINCT coalesce(data ->> 'latestFingerprint', vote.fingerprint) AS fingerprint
     FROM standing_votes vote JOIN findings ON findings.id = finding_id
     WHERE vote.repository_id = $1 AND account_id IS NOT NULL AND NOT useful ORDER BY 1`,
    [repositoryId],
  );
  return rows.map(({ fingerprint }) => fingerprint);
}

/** Changes whenever a refinement could come out differently. */
export async function digestVotes(database: Queryable, installationId: number): Promise<string> {
  const [row] = await database.query<{ digest: string }>(
    `SELECT md5(concat(
       (SELECT string_agg(concat(id, is_private), ' ' ORDER BY id) FROM repositories WHERE installation_id = $1),
       string_agg(concat(votes.id, set_aside), ' ' ORDER BY votes.id))) AS digest
     FROM votes JOIN repositories ON repositories.id = repository_id
     WHERE installation_id = $1`,
    [installationId],
  );
  return row?.digest ?? "";
}
