/** The dashboard's sums. Each takes the repositories that its reader may see. */

import type { Queryable } from "./database.js";
import { sourceTests, statusTests, type Source } from "./finding-search.js";

/** What happened to one rule's findings in one period. */
export interface Activity {
  rule: string;
  period: number;
  found: number;
  fixed: number;
  useful: number;
  notUseful: number;
}

/** The last period has no end, since another machine's clock may be a little ahead. */
const periodOf = (time: string): string => `width_bucket(${time}, $3::timestamptz[]) - 1`;

/** `starts` holds the start of each period, in order. A rule and period can come several times, with parts of the sums. */
export async function listActivity(
  database: Queryable,
  { repositoryIds, source }: { repositoryIds: number[]; source?: Source },
  starts: Date[],
): Promise<Activity[]> {
  const chosen = `repository_id = ANY ($1) AND ${source ? sourceTests[source] : "true"}`;
  // The embedded database hands over one long value much faster than thousands of rows.
  const [row] = await database.query<{ activity: Activity[] | null }>(
    `SELECT json_agg(activity) AS activity FROM (
       SELECT rule, ${periodOf("created_at")} AS period, count(*) AS found, 0 AS fixed, 0 AS useful, 0 AS "notUseful"
       FROM findings WHERE ${chosen} AND created_at >= $2 GROUP BY 1, 2
       UNION ALL
       SELECT rule, ${periodOf("closed_at")}, 0, count(*), 0, 0
       FROM findings WHERE ${chosen} AND state = 'fixed' AND closed_at >= $2 GROUP BY 1, 2
       UNION ALL
       SELECT rule, ${periodOf("created_at")}, 0, 0, count(*) FILTER (WHERE useful), count(*) FILTER (WHERE NOT useful)
       FROM standing_votes WHERE ${chosen} AND account_id IS NOT NULL AND created_at >= $2 GROUP BY 1, 2
     ) AS activity`,
    [repositoryIds, starts[0], starts.map((start) => start.toISOString())],
  );
  return row?.activity ?? [];
}

/** By repository id: the open findings on its default branch. */
export async function countOpen(database: Queryable, repositoryIds: number[]): Promise<Map<number, number>> {
  const rows = await database.query<{ id: number; count: number }>(
    `SELECT repository_id AS id, count(*) FROM findings
     WHERE repository_id = ANY ($1) AND ${sourceTests.audit} AND ${statusTests.open} GROUP BY 1`,
    [repositoryIds],
  );
  return new Map(rows.map(({ id, count }) => [id, count]));
}
