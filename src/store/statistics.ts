/** The dashboard's sums. Each takes the repositories that its reader may see. */

import type { Queryable } from "./database.js";
import { sourceTests, statusTests, type Source } from "./finding-search.js";

/** `count` stretches of `seconds` each. */
export interface Periods {
  start: Date;
  seconds: number;
  count: number;
}

/** What happened to one rule's findings in one period. */
export interface Activity {
  rule: string;
  period: number;
  found: number;
  fixed: number;
  useful: number;
  notUseful: number;
}

const periodOf = (time: string): string => `floor((date_part('epoch', ${time}) - $3) / $4)::integer`;

/** A rule and period can come several times, each with a part of the sums. */
export function listActivity(
  database: Queryable,
  { repositoryIds, source }: { repositoryIds: number[]; source?: Source },
  periods: Periods,
): Promise<Activity[]> {
  const ofSource = source ? sourceTests[source] : "true";
  return database.query(
    `SELECT rule, ${periodOf("created_at")} AS period, count(*) AS found, 0 AS fixed, 0 AS useful, 0 AS "notUseful"
     FROM findings WHERE repository_id = ANY ($1) AND ${ofSource} AND created_at >= $2 GROUP BY 1, 2
     UNION ALL
     SELECT rule, ${periodOf("closed_at")}, 0, count(*), 0, 0
     FROM findings WHERE repository_id = ANY ($1) AND ${ofSource} AND state = 'fixed' AND closed_at >= $2 GROUP BY 1, 2
     UNION ALL
     SELECT rule, ${periodOf("vote.created_at")}, 0, 0, count(*) FILTER (WHERE useful), count(*) FILTER (WHERE NOT useful)
     FROM standing_votes vote JOIN findings ON findings.id = finding_id
     WHERE vote.repository_id = ANY ($1) AND ${ofSource} AND account_id IS NOT NULL AND vote.created_at >= $2 GROUP BY 1, 2`,
    [repositoryIds, periods.start, periods.start.getTime() / 1000, periods.seconds],
  );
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
