/** Findings and votes as the dashboard lists them. Each query takes the repositories that its reader may see. */

import type { Finding } from "../core/finding.js";
import type { Queryable } from "./database.js";
import type { FindingState } from "./findings.js";

/** A finding that someone voted down is dismissed, unless it was fixed or silenced anyway. */
export type Status = FindingState | "dismissed";
export type Source = "audit" | "pulls";

export interface Search {
  repositoryIds: number[];
  source?: Source;
  status?: Status;
  rule?: string;
  /** A part of the path. */
  path?: string;
  /** Listed whatever its status, so that a finding does not vanish under the vote just cast. */
  keptId?: number;
}

export interface ListedFinding {
  id: number;
  repositoryId: number;
  pullNumber: number | null;
  finding: Finding;
  status: Status;
  commit: string;
  commentId: number | null;
  createdAt: Date;
  closedAt: Date | null;
  /** Those that count, on this finding wherever it was reported. */
  votes: ListedVote[];
}

export interface ListedVote {
  id: number;
  findingId: number;
  source: "reaction" | "reply" | "dashboard" | "merge";
  accountId: number | null;
  login: string | null;
  useful: boolean;
  reason: string | null;
  createdAt: Date;
}

const voteColumns = `vote.id, finding_id AS "findingId", source, account_id AS "accountId", login, useful, reason,
  vote.created_at AS "createdAt"`;

const isDismissed = `(repository_id, fingerprint) IN (
  SELECT repository_id, fingerprint FROM standing_votes
  WHERE repository_id = ANY ($1) AND account_id IS NOT NULL AND NOT useful)`;

export const statusTests: Record<Status, string> = {
  open: `state = 'open' AND NOT ${isDismissed}`,
  dismissed: `state IN ('open', 'withdrawn') AND ${isDismissed}`,
  withdrawn: `state = 'withdrawn' AND NOT ${isDismissed}`,
  fixed: "state = 'fixed'",
  silenced: "state = 'silenced'",
};

export const sourceTests: Record<Source, string> = { audit: "pull_number IS NULL", pulls: "pull_number IS NOT NULL" };

const orders = { confidence: "confidence DESC, id", newest: "id DESC" };
export type Order = keyof typeof orders;

export async function searchFindings(
  database: Queryable,
  search: Search,
  { order, offset, limit }: { order: Order; offset: number; limit: number },
): Promise<{ total: number; findings: ListedFinding[] }> {
  const [where, values] = whereOf(search);
  const [{ total, ids }] = (await database.query(
    `WITH matching AS MATERIALIZED (SELECT id, confidence FROM findings WHERE ${where})
     SELECT (SELECT count(*) FROM matching) AS total,
       to_jsonb(ARRAY(SELECT id FROM matching ORDER BY ${orders[order]} LIMIT ${limit} OFFSET ${offset})) AS ids`,
    values,
  )) as [{ total: number; ids: number[] }];
  return { total, findings: await readFindings(database, search.repositoryIds, ids) };
}

function whereOf({ repositoryIds, source, status, rule, path, keptId }: Search): [sql: string, values: unknown[]] {
  const values: unknown[] = [repositoryIds];
  const given = (value: unknown): string => `$${values.push(value)}`;
  const tests = [
    "repository_id = ANY ($1)",
    source && sourceTests[source],
    rule && `rule = ${given(rule)}`,
    path && `strpos(path, ${given(path)}) > 0`,
    status && (keptId ? `(${statusTests[status]} OR id = ${given(keptId)})` : statusTests[status]),
  ];
  return [tests.filter(Boolean).join(" AND "), values];
}

/** In the order of `ids`. */
export async function readFindings(
  database: Queryable,
  repositoryIds: number[],
  ids: number[],
): Promise<ListedFinding[]> {
  const rows = await database.query<Omit<ListedFinding, "votes">>(
    `SELECT id, repository_id AS "repositoryId", pull_number AS "pullNumber", data AS finding, state AS status,
       commit_sha AS commit, comment_id AS "commentId", created_at AS "createdAt", closed_at AS "closedAt"
     FROM findings WHERE id = ANY ($2) AND repository_id = ANY ($1) ORDER BY array_position($2, id)`,
    [repositoryIds, ids],
  );
  const votes = await database.query<ListedVote & { repositoryId: number; fingerprint: string }>(
    `SELECT ${voteColumns}, repository_id AS "repositoryId", fingerprint FROM standing_votes vote
     WHERE repository_id = ANY ($1) AND fingerprint = ANY ($2) ORDER BY id`,
    [[...new Set(rows.map((row) => row.repositoryId))], rows.map(({ finding }) => finding.fingerprint)],
  );
  return rows.map((row) => {
    const own = votes.filter(
      (vote) => vote.repositoryId === row.repositoryId && vote.fingerprint === row.finding.fingerprint,
    );
    const isDown = own.some((vote) => vote.accountId !== null && !vote.useful);
    const status = isDown && (row.status === "open" || row.status === "withdrawn") ? "dismissed" : row.status;
    return { ...row, status, votes: own };
  });
}

export interface PlacedVote extends ListedVote {
  repositoryId: number;
  path: string;
  line: number;
}

/** Those of `ids` that have not been taken back. */
export function readVotes(database: Queryable, repositoryIds: number[], ids: number[]): Promise<PlacedVote[]> {
  return database.query(
    `SELECT ${voteColumns}, vote.repository_id AS "repositoryId", path, (data ->> 'line')::integer AS line
     FROM votes vote JOIN findings ON findings.id = finding_id
     WHERE vote.id = ANY ($2) AND vote.repository_id = ANY ($1) ORDER BY vote.id DESC`,
    [repositoryIds, ids],
  );
}

export async function listVoteIds(database: Queryable, repositoryIds: number[]): Promise<Set<number>> {
  const [row] = await database.query<{ ids: number[] | null }>(
    "SELECT json_agg(id) AS ids FROM votes WHERE repository_id = ANY ($1)",
    [repositoryIds],
  );
  return new Set(row?.ids);
}
