/** How far the review of each pull request has come. */

import type { Queryable } from "./database.js";

export interface PullRequestKey {
  repositoryId: number;
  number: number;
}

export interface Progress {
  /** As of the last run that began to write. */
  headSha: string | null;
  requests: number;
  requestedSha: string | null;
  startedRun: string | null;
  finishedRun: string | null;
  sends: number;
  sendingSince: Date | null;
}

export const noProgress: Progress = {
  headSha: null,
  requests: 0,
  requestedSha: null,
  startedRun: null,
  finishedRun: null,
  sends: 0,
  sendingSince: null,
};

/** By number, for those that have any. */
export async function findProgress(
  database: Queryable,
  repositoryId: number,
  numbers: readonly number[],
): Promise<Map<number, Progress>> {
  const rows = await database.query<Progress & { number: number }>(
    `SELECT number, head_sha AS "headSha", requests, requested_sha AS "requestedSha", started_run AS "startedRun",
       finished_run AS "finishedRun", sends, sending_since AS "sendingSince"
     FROM pull_requests WHERE repository_id = $1 AND number = ANY ($2::integer[])`,
    [repositoryId, numbers],
  );
  return new Map(rows.map((row) => [row.number, row]));
}

export async function findPullNumbers(database: Queryable, repositoryId: number, headSha: string): Promise<number[]> {
  const rows = await database.query<{ number: number }>(
    "SELECT number FROM pull_requests WHERE repository_id = $1 AND head_sha = $2",
    [repositoryId, headSha],
  );
  return rows.map((row) => row.number);
}

/** A request about an earlier head is ignored. */
export async function recordRequest(database: Queryable, key: PullRequestKey, headSha: string): Promise<void> {
  await database.query(
    `INSERT INTO pull_requests (repository_id, number, requests, requested_sha) VALUES ($1, $2, 1, $3)
     ON CONFLICT (repository_id, number) DO UPDATE SET requests = pull_requests.requests + 1, requested_sha = $3
     WHERE coalesce(pull_requests.head_sha, $3) = $3`,
    [key.repositoryId, key.number, headSha],
  );
}

/** Comes before a run's first write to GitHub, so that a later attempt knows to look for what this one left. */
export async function startRun(database: Queryable, key: PullRequestKey, run: string, headSha: string): Promise<void> {
  await database.query(
    `INSERT INTO pull_requests (repository_id, number, started_run, head_sha) VALUES ($1, $2, $3, $4)
     ON CONFLICT (repository_id, number) DO UPDATE SET started_run = $3, finished_run = NULL, head_sha = $4`,
    [key.repositoryId, key.number, run, headSha],
  );
}

export async function finishRun(database: Queryable, key: PullRequestKey, run: string): Promise<void> {
  await database.query("UPDATE pull_requests SET finished_run = $3 WHERE repository_id = $1 AND number = $2", [
    key.repositoryId,
    key.number,
    run,
  ]);
}

/** False if someone else has sent a review since `sends` was read. */
export async function startSending(
  database: Queryable,
  key: PullRequestKey,
  sends: number,
  at: Date,
): Promise<boolean> {
  const rows = await database.query(
    `UPDATE pull_requests SET sends = sends + 1, sending_since = $4
     WHERE repository_id = $1 AND number = $2 AND sends = $3 RETURNING sends`,
    [key.repositoryId, key.number, sends, at],
  );
  return rows.length > 0;
}

export async function finishSending(database: Queryable, key: PullRequestKey): Promise<void> {
  await database.query("UPDATE pull_requests SET sending_since = NULL WHERE repository_id = $1 AND number = $2", [
    key.repositoryId,
    key.number,
  ]);
}
