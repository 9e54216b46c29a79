/** Whose turn it is to be searched for missed events, so that a search costs few API calls however much is installed. */

import type { Queryable } from "./database.js";

/** An installation waits one more poll for each time that it has this many repositories, which take five calls to list. */
const repositoriesPerPoll = 500;

/** How many repositories with no sign of change are searched in one sweep. */
const quietRepositories = 10;

/** Gives the installations that are due, and marks them so. */
export async function requestSweeps(database: Queryable, now: Date, pollSeconds: number): Promise<number[]> {
  const due = await database.query<{ id: number }>(
    `UPDATE installations SET needs_sweep = true
     WHERE swept_at IS NULL OR extract(epoch FROM $1::timestamptz - swept_at) >= $2::float8 *
       (SELECT count(*) / ${repositoriesPerPoll} FROM repositories WHERE installation_id = installations.id)
     RETURNING id`,
    [now, pollSeconds],
  );
  return due.map(({ id }) => id);
}

/** If a sweep is due: the repositories that were stirred since their last turn, and those that have waited longest. */
export async function takeSweep(database: Queryable, installationId: number, now: Date): Promise<number[]> {
  const taken = await database.query<{ id: number }>(
    `WITH due AS (UPDATE installations SET needs_sweep = false, swept_at = $2 WHERE id = $1 AND needs_sweep RETURNING id),
     open AS (SELECT * FROM repositories WHERE installation_id = (SELECT id FROM due) AND NOT (archived OR leaving))
     UPDATE repositories SET swept_at = $2, stirred = false WHERE id IN (
       SELECT id FROM open WHERE stirred UNION
       (SELECT id FROM open WHERE NOT stirred ORDER BY swept_at NULLS FIRST, pushed_at DESC LIMIT ${quietRepositories})
     ) RETURNING id`,
    [installationId, now],
  );
  return taken.map(({ id }) => id);
}
