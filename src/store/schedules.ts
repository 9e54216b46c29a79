import type { Queryable } from "./database.js";

/** True for exactly one of the workers that ask, once `gapSeconds` have passed since it was last true. */
export async function claimTurn(database: Queryable, name: string, now: Date, gapSeconds: number): Promise<boolean> {
  const claimed = await database.query(
    `INSERT INTO schedules AS old (name, started_at) VALUES ($1, $2)
     ON CONFLICT (name) DO UPDATE SET started_at = $2 WHERE old.started_at <= $3 RETURNING 1`,
    [name, now, new Date(now.getTime() - gapSeconds * 1000)],
  );
  return claimed.length > 0;
}

/** The time up to which a periodic task has done its reading. */
export async function readMark(database: Queryable, name: string): Promise<Date | undefined> {
  return (await database.query<{ at: Date }>("SELECT started_at AS at FROM schedules WHERE name = $1", [name]))[0]?.at;
}

export async function saveMark(database: Queryable, name: string, at: Date): Promise<void> {
  await database.query(
    "INSERT INTO schedules (name, started_at) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET started_at = $2",
    [name, at],
  );
}
