/** Which findings a vote has folded. The database is changed first, and GitHub is then made to agree. */

import type { Finding } from "../core/finding.js";
import type { Queryable } from "./database.js";
import type { FindingState } from "./findings.js";
import type { Ballot } from "./votes.js";

export interface Dismissal {
  findingId: number;
  repositoryId: number;
  finding: Finding;
  source: Ballot["source"];
}

/** A 👎 on this very comment, unless its account has voted otherwise since. */
const DISMISSING_VOTES = `
  SELECT vote.id, vote.source FROM votes vote
  WHERE vote.finding_id = findings.id AND vote.account_id IS NOT NULL AND NOT vote.useful AND NOT EXISTS (
    SELECT FROM findings same JOIN votes later ON later.finding_id = same.id
    WHERE same.repository_id = findings.repository_id AND same.fingerprint = findings.fingerprint
      AND later.account_id = vote.account_id AND later.id > vote.id AND later.useful)`;

const OF_INSTALLATION = "repository_id IN (SELECT id FROM repositories WHERE installation_id = $1 AND NOT archived)";

/** The findings in pull requests that have been voted down and are not folded yet. */
export function listNewDismissals(database: Queryable, installationId: number): Promise<Dismissal[]> {
  return database.query(
    `SELECT findings.id AS "findingId", repository_id AS "repositoryId", data AS finding, first.source
     FROM findings, LATERAL (${DISMISSING_VOTES} ORDER BY vote.id LIMIT 1) first
     WHERE ${OF_INSTALLATION} AND pull_number IS NOT NULL AND fold_note IS NULL
       AND findings.id IN (SELECT finding_id FROM votes WHERE NOT useful AND account_id IS NOT NULL)
     ORDER BY first.id`,
    [installationId],
  );
}

export async function saveFold(database: Queryable, findingId: number, note: string): Promise<void> {
  await database.query("UPDATE findings SET fold_note = $2, is_fold_pending = true WHERE id = $1", [findingId, note]);
}

/** For the comments whose every 👎 has been taken back. */
export async function saveUnfolds(database: Queryable, installationId: number): Promise<void> {
  await database.query(
    `UPDATE findings SET fold_note = NULL, is_fold_pending = true
     WHERE ${OF_INSTALLATION} AND fold_note IS NOT NULL AND NOT EXISTS (${DISMISSING_VOTES})`,
    [installationId],
  );
}

export interface PendingFold {
  findingId: number;
  /** Null if only the check run listed it. */
  nodeId: string | null;
  fingerprint: string;
  text: string;
  state: FindingState;
  closedSha: string | null;
  foldNote: string | null;
}

/** One at a time, so that each edit shows its finding's latest state. */
export async function nextPendingFold(database: Queryable, installationId: number): Promise<PendingFold | undefined> {
  const [fold] = await database.query<PendingFold>(
    `SELECT findings.id AS "findingId", comment_node_id AS "nodeId", fingerprint,
       comment_text AS text, state, closed_sha AS "closedSha", fold_note AS "foldNote"
     FROM findings JOIN repositories ON repositories.id = repository_id
     WHERE installation_id = $1 AND NOT archived AND is_fold_pending ORDER BY findings.id LIMIT 1`,
    [installationId],
  );
  return fold;
}

export interface OutdatedPull {
  repositoryId: number;
  number: number;
  lastKnownSha: string;
}

/** The pull request's check run is now out of date. It is returned if it is open, and has a new run requested. */
export function markFoldShown(database: Queryable, findingId: number): Promise<OutdatedPull[]> {
  return database.query(
    `WITH shown AS (UPDATE findings SET is_fold_pending = false WHERE id = $1 RETURNING repository_id, pull_number)
     UPDATE pull_requests pull SET requests = requests + 1 FROM shown
     WHERE pull.repository_id = shown.repository_id AND number = pull_number AND closed_at IS NULL
     RETURNING pull.repository_id AS "repositoryId", number, head_sha AS "lastKnownSha"`,
    [findingId],
  );
}
