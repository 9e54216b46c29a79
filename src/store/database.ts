/** One type over Postgres and the embedded database. Both give `bigint` columns as numbers. */

import { runMigrations, type PgPool, type PgPoolClient } from "bullmq";
import { runner } from "node-pg-migrate";
import pLimit from "p-limit";
import pg from "pg";
import { packagePath } from "../runtime/package.js";

export interface Queryable {
  query<Row = Record<string, unknown>>(sql: string, values?: unknown[]): Promise<Row[]>;
}

export interface Database extends Queryable {
  /** The embedded database has one connection, so `work` must wait for nothing but `transaction`. */
  transaction<Result>(work: (transaction: Queryable) => Promise<Result>): Promise<Result>;
  /** A transaction of training or purging. However many wait, they leave room for every other query. */
  bulkTransaction: Database["transaction"];
}

export interface OpenDatabase extends Database {
  /** For BullMQ, when there is no Redis. Migrates its schema first. */
  openQueuePool(): Promise<PgPool>;
  close(): Promise<void>;
}

export interface Pools {
  tables: PgPool;
  queue: PgPool;
  inBulk<Result>(work: () => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

export interface Where {
  databaseUrl?: string;
  dataDirectory: string;
}

/** Opens and migrates it. Any number of processes may do so at once on Postgres. */
export async function openDatabase(where: Where, migrationCount = Infinity): Promise<OpenDatabase> {
  const pools = where.databaseUrl
    ? postgresPools(where.databaseUrl)
    : await (await import("./embedded.js")).embeddedPools(where.dataDirectory);
  try {
    await withClient(pools.tables, (client) => migrate(client, migrationCount));
  } catch (error) {
    await pools.close();
    throw new Error(`cannot open the database: ${describe(error)}`, { cause: error });
  }
  const transaction: Database["transaction"] = (work) =>
    withClient(pools.tables, (client) => inTransaction(queryable(client), work));
  return {
    ...queryable(pools.tables),
    transaction,
    bulkTransaction: (work) => pools.inBulk(() => transaction(work)),
    async openQueuePool() {
      await withClient(pools.queue, runMigrations);
      return pools.queue;
    },
    close: () => pools.close(),
  };
}

function postgresPools(connectionString: string): Pools {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const common = { connectionString, keepAlive: true, connectionTimeoutMillis: 30_000 };
  // Compiling a query costs more than any of ours takes to run.
  const tables = new pg.Pool({ ...common, max: 10, types, options: "-c jit=off" });
  // Each lane's worker keeps one connection for listening. It and the lane's queue also listen for the pool's errors.
  const queue = new pg.Pool({ ...common, max: 10, options: "-c search_path=bullmq" }).setMaxListeners(0);
  // A lost connection also fails its next query, which is where it is dealt with. Unheard, it would end the process.
  const ignore = (): void => {};
  for (const pool of [tables, queue]) pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
  return {
    tables: tables as PgPool,
    queue: queue as PgPool,
    inBulk: pLimit(4),
    close: () => queue.end().then(() => tables.end()),
  };
}

async function migrate(client: PgPoolClient, count: number): Promise<void> {
  await runner({
    dbClient: client as unknown as pg.ClientBase,
    dir: packagePath("migrations"),
    migrationsTable: "migrations",
    direction: "up",
    count,
    singleTransaction: true,
    advisoryLockMode: "wait",
    log: () => {},
  });
}

function queryable(connection: PgPool | PgPoolClient): Queryable {
  return { query: async (sql, values) => (await connection.query(sql, values)).rows };
}

async function withClient<Result>(pool: PgPool, work: (client: PgPoolClient) => Promise<Result>): Promise<Result> {
  const client = await pool.connect();
  try {
    return await work(client);
  } finally {
    client.release();
  }
}

async function inTransaction<Result>(client: Queryable, work: (client: Queryable) => Promise<Result>): Promise<Result> {
  await client.query("BEGIN");
  try {
    const result = await work(client);
    await client.query("COMMIT");
    return result;
  } catch (error) {
    await client.query("ROLLBACK").catch(() => {});
    throw error;
  }
}

/** A refused connection to a host with several addresses has a code but no message. */
function describe(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return message || String(code);
}
