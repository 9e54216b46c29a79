/** What autovacuum and the checkpointer do in a Postgres server. Without them, tables and log grow without bound. */

type Query = (sql: string) => Promise<Record<string, unknown>[]>;

const gapMs = 10_000;

/** Returns the function that stops it. */
export function startUpkeep(query: Query): () => Promise<void> {
  let running: Promise<void> | undefined;
  const timer = setInterval(() => {
    // Whatever fails it, such as a full disk, also fails the App's own queries, which report it.
    running ??= keepUp(query)
      .catch(() => {})
      .finally(() => (running = undefined));
  }, gapMs).unref();
  return async () => {
    clearInterval(timer);
    await running;
  };
}

/** The thresholds are autovacuum's. The catalogue's tables count too, since each ANALYZE leaves dead rows there. */
const tablesDue = `
  SELECT format('%s %s', CASE WHEN needs_vacuum THEN 'VACUUM (ANALYZE)' ELSE 'ANALYZE' END, relid::regclass) AS command
  FROM pg_stat_all_tables JOIN pg_class ON oid = relid,
    LATERAL (SELECT n_dead_tup > 50 + 0.2 * reltuples OR n_ins_since_vacuum > 1000 + 0.2 * reltuples AS needs_vacuum) AS _
  WHERE needs_vacuum OR (n_mod_since_analyze > 50 + 0.5 * reltuples AND schemaname NOT LIKE 'pg\\_%')`;

const isLogLong = "SELECT 1 FROM pg_control_checkpoint() WHERE pg_current_wal_lsn() - redo_lsn > 64 * 2 ^ 20";

export async function keepUp(query: Query): Promise<void> {
  await query("SELECT pg_stat_force_next_flush()");
  for (const { command } of await query(tablesDue)) await query(String(command));
  if ((await query(isLogLong)).length > 0) await query("CHECKPOINT");
}
