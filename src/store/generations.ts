/** The generations of an installation's heuristics. The latest is in effect, less any lesson that lost a vote. */

import { setImmediate } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Heuristics } from "../core/heuristics/heuristics.js";
import { heuristicsFor, type Change, type Lesson } from "../core/heuristics/lessons.js";
import { propose, refine, type Proposal } from "../core/heuristics/refine.js";
import type { Database, Queryable } from "./database.js";
import type { Repository } from "./installations.js";
import { digestVotes, listDismissed, listTeachingVotes, teachingVoteIds, type Audience } from "./votes.js";

type Pupil = Pick<Repository, "id" | "installationId" | "isPrivate">;

/** `isPrivate` decides whether votes in private repositories count, so it must be as GitHub has it now. */
export async function loadHeuristics(database: Queryable, repository: Pupil): Promise<Heuristics> {
  const heuristics = heuristicsFor(await loadLessons(database, repository), repository.id);
  const dismissed = await listDismissed(database, repository.id);
  return { ...heuristics, allow: [...heuristics.allow, ...dismissed.map((fingerprint) => ({ fingerprint }))] };
}

export async function loadLessons(database: Queryable, repository: Pupil): Promise<Lesson[]> {
  const audience = repository.isPrivate ? "private" : "public";
  const { lessons } = await latestGeneration(database, repository.installationId, audience);
  if (lessons.length === 0) return [];
  // The next refinement may be a minute away, and a vote that was taken back or turned private must not wait for it.
  const standing = await teachingVoteIds(database, repository.installationId, audience);
  return lessons.filter(
    (lesson) => (lesson.repository ?? repository.id) === repository.id && lesson.votes.every((id) => standing.has(id)),
  );
}

/**
 * Stores the next generations, if the votes have changed and call for any. Many votes take seconds, so it works in short
 * steps and outside a transaction, which would hold the embedded database. If it is overtaken, it stores nothing.
 */
export async function refineGenerations(database: Database, installationId: number, now: Date): Promise<void> {
  const [installation] = await database.query<{ refined: string | null }>(
    "SELECT refined_votes AS refined FROM installations WHERE id = $1",
    [installationId],
  );
  const repositories = await lockAudiences(database, installationId);
  const digest = await digestVotes(database, installationId);
  if (!installation || installation.refined === digest) return;
  const drafts: (Save | undefined)[] = [];
  for (const audience of new Set(repositories.map((repository) => repository.audience))) {
    drafts.push(await draftGeneration(database, installationId, audience, now));
  }
  await database.transaction(async (transaction) => {
    if (!isDeepStrictEqual(repositories, await lockAudiences(transaction, installationId))) return;
    const claimed = await transaction.query(
      "UPDATE installations SET refined_votes = $2 WHERE id = $1 AND refined_votes IS NOT DISTINCT FROM $3 RETURNING id",
      [installationId, digest, installation.refined],
    );
    if (claimed.length > 0) for (const save of drafts) await save?.(transaction);
  });
}

/** The lock makes a repository's removal wait for the transaction, so that it also removes a generation written there. */
function lockAudiences(database: Queryable, installationId: number): Promise<{ id: number; audience: Audience }[]> {
  return database.query(
    `SELECT id, CASE WHEN is_private THEN 'private' ELSE 'public' END AS audience
     FROM repositories WHERE installation_id = $1 ORDER BY id FOR KEY SHARE`,
    [installationId],
  );
}

type Save = (transaction: Queryable) => Promise<void>;

async function draftGeneration(
  database: Queryable,
  installationId: number,
  audience: Audience,
  now: Date,
): Promise<Save | undefined> {
  const last = await latestGeneration(database, installationId, audience);
  const votes = await listTeachingVotes(database, installationId, audience);
  const proposals: Proposal[] = [];
  for (const proposal of propose(last.lessons, votes)) proposals.push(await setImmediate(proposal));
  const refinement = refine(last.lessons, votes, proposals);
  if (!refinement) return undefined;
  const { lessons, changes, before, after } = refinement;
  const changedRules = new Set(changes.map(({ lesson }) => lesson.selector.rule));
  const newVotes = votes.filter(
    ({ id, finding }) => id > last.lastVote && (changedRules.has(finding.rule) || changedRules.has(undefined)),
  );
  const behind = new Set(lessons.flatMap((lesson) => lesson.votes));
  const sources = votes.filter((vote) => behind.has(vote.id)).map((vote) => vote.repository);
  return async (transaction) => {
    await transaction.query(
      `INSERT INTO generations
       (installation_id, audience, number, lessons, changes, replay, new_votes, last_vote, repository_ids, created_at)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
      [
        installationId,
        audience,
        last.number + 1,
        JSON.stringify(lessons),
        JSON.stringify(changes),
        JSON.stringify({ votes: votes.length, before, after }),
        newVotes.map((vote) => vote.id),
        Math.max(last.lastVote, votes.at(-1)?.id ?? 0),
        // What was forgotten is still quoted in `changes`.
        [...new Set([...sources, ...(changes.some(({ kind }) => kind === "forgot") ? last.repositoryIds : [])])],
        now,
      ],
    );
    // Only the latest lessons are ever applied; `changes` keeps the history.
    await transaction.query(
      "UPDATE generations SET lessons = '[]' WHERE installation_id = $1 AND audience = $2 AND number = $3",
      [installationId, audience, last.number],
    );
  };
}

interface Latest {
  number: number;
  lessons: Lesson[];
  lastVote: number;
  repositoryIds: number[];
}

async function latestGeneration(database: Queryable, installationId: number, audience: Audience): Promise<Latest> {
  const [latest] = await database.query<Latest>(
    `SELECT number, lessons, last_vote AS "lastVote", to_jsonb(repository_ids) AS "repositoryIds"
     FROM generations WHERE installation_id = $1 AND audience = $2 ORDER BY number DESC LIMIT 1`,
    [installationId, audience],
  );
  return latest ?? { number: 0, lessons: [], lastVote: 0, repositoryIds: [] };
}

export interface Generation {
  id: number;
  audience: Audience;
  number: number;
  changes: Change[];
  /** How many votes it was replayed against, and its disagreement with them beside its predecessor's. */
  replay: { votes: number; before: number; after: number };
  /** The votes that brought it about. Without any, as when a vote was taken back, there is nothing to undo. */
  newVotes: number[];
  /** Where those were cast. */
  newVoteRepositoryIds: number[];
  /** The repositories that its changes may quote. */
  repositoryIds: number[];
  createdAt: Date;
  undoneBy: string | null;
}

const generationColumns = `id, audience, number, changes, replay, to_json(new_votes) AS "newVotes",
  to_jsonb(ARRAY(
    SELECT DISTINCT repository_id FROM votes WHERE votes.id = ANY (new_votes)
  )) AS "newVoteRepositoryIds",
  to_jsonb(repository_ids) AS "repositoryIds", created_at AS "createdAt", undone_by AS "undoneBy"`;

/** The newest first. */
export function listGenerations(
  database: Queryable,
  installationId: number,
  { limit = 50, offset = 0, audience }: { limit?: number; offset?: number; audience?: Audience } = {},
): Promise<Generation[]> {
  return database.query<Generation>(
    `SELECT ${generationColumns} FROM (
       SELECT * FROM generations WHERE installation_id = $1 AND audience = coalesce($4, audience)
       ORDER BY id DESC LIMIT $2 OFFSET $3
     ) AS generations ORDER BY id DESC`,
    [installationId, limit, offset, audience ?? null],
  );
}

export async function findGeneration(
  database: Queryable,
  installationId: number,
  id: number,
): Promise<Generation | undefined> {
  const sql = `SELECT ${generationColumns} FROM generations WHERE installation_id = $1 AND id = $2`;
  return (await database.query<Generation>(sql, [installationId, id]))[0];
}

/** Sets aside the votes that brought a generation about. False if there is nothing to undo. */
export async function setAsideGeneration(
  database: Queryable,
  { installationId, id, login }: { installationId: number; id: number; login: string },
): Promise<boolean> {
  const undone = await database.query(
    `WITH undone AS (
       UPDATE generations SET undone_by = $3
       WHERE installation_id = $1 AND id = $2 AND undone_by IS NULL AND cardinality(new_votes) > 0 RETURNING new_votes
     ), set_aside AS (UPDATE votes SET set_aside = true WHERE id IN (SELECT unnest(new_votes) FROM undone))
     SELECT 1 FROM undone`,
    [installationId, id, login],
  );
  return undone.length > 0;
}
