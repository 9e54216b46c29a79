/** The embedded database: PGlite, made to sync its commits, and its one connection dressed up as `pg` pools. */

import { EventEmitter } from "node:events";
import { fsyncSync } from "node:fs";
import { mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { PGlite, types } from "@electric-sql/pglite";
import type { PgPool, PgPoolClient, PgQueryResult } from "bullmq";
import type { Pools } from "./database.js";
import { lockDirectory } from "./directory-lock.js";

export async function embeddedPools(dataDirectory: string): Promise<Pools> {
  await mkdir(dataDirectory, { recursive: true, mode: 0o700 });
  const unlock = await lockDirectory(dataDirectory);
  try {
    const directory = join(dataDirectory, "database");
    if (!(await stat(directory).catch(() => undefined))) await create(directory);
    const pglite = await start(directory);
    const poolFor = sharedConnection(pglite);
    const tables = poolFor("public", Number);
    return {
      tables,
      queue: poolFor("bullmq", String),
      async close() {
        // Waits for its turn, so that no transaction is cut short.
        await tables.query("SELECT 1").catch(() => {});
        await pglite.close().finally(unlock);
      },
    };
  } catch (error) {
    await unlock();
    throw error;
  }
}

/** Built under another name, so that a process killed halfway leaves no half-made database. */
async function create(directory: string): Promise<void> {
  const draft = `${directory}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  for (const path of await readdir(draft, { recursive: true })) {
    const file = await open(join(draft, path));
    await file.sync().finally(() => file.close());
  }
  await rename(draft, directory);
}

interface NodeFileSystem {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
}

/** PGlite turns syncing off with `-F`, and its file system layer has no `fsync` at all. */
async function start(directory: string): Promise<PGlite> {
  const settings = ["wal_sync_method=fsync", "max_wal_size=256MB"].flatMap((setting) => ["-c", setting]);
  const startParams = [...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"), ...settings];
  const pglite = await PGlite.create(directory, { startParams });
  (pglite.Module as unknown as NodeFileSystem).NODEFS.stream_ops.fsync = ({ nfd }) => {
    // A directory has no descriptor.
    if (nfd !== undefined) fsyncSync(nfd);
    return 0;
  };
  return pglite;
}

function sharedConnection(pglite: PGlite): (schema: string, parseBigint: (text: string) => unknown) => PgPool {
  const takeTurn = turns();
  let currentSchema = "";

  return (schema, parseBigint) => {
    const json = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
    const options = {
      parsers: { [types.INT8]: parseBigint },
      serializers: { [types.JSON]: json, [types.JSONB]: json },
    };

    async function execute(sql: string, values: unknown[]): Promise<PgQueryResult> {
      if (currentSchema !== schema) await pglite.exec(`SET search_path TO ${schema}`);
      currentSchema = schema;
      const result =
        values.length > 0 ? await pglite.query(sql, values, options) : (await pglite.exec(sql, options)).at(-1);
      return { rows: result?.rows ?? [], rowCount: result?.affectedRows || result?.rows.length || 0 };
    }

    function connect(): PgPoolClient {
      const events = new EventEmitter();
      const stopListening = pglite.onNotification((channel, payload) => {
        events.emit("notification", { channel, payload });
      });
      let endTurn: (() => void) | undefined;
      let last: Promise<unknown> = Promise.resolve();

      async function run(sql: string, values: unknown[]): Promise<PgQueryResult> {
        endTurn ??= await takeTurn();
        try {
          return await execute(sql, values);
        } finally {
          if (!pglite.isInTransaction()) {
            endTurn();
            endTurn = undefined;
          }
        }
      }
      function query(sql: string, values: unknown[] = []): Promise<PgQueryResult> {
        const result = last.then(() => run(sql, values));
        last = result.catch(() => {});
        return result;
      }
      function release(): void {
        stopListening();
        if (endTurn) query("ROLLBACK").catch(() => {});
      }
      return Object.assign(events, { query, release }) as PgPoolClient;
    }

    const query: PgPool["query"] = (sql, values) => {
      const client = connect();
      return client.query(sql, values).finally(() => client.release());
    };
    return Object.assign(new EventEmitter().setMaxListeners(0), {
      query,
      connect: async () => connect(),
      end: async () => {},
    });
  };
}

/** First come, first served. A query blocks the thread, so HTTP and timers get to run between turns. */
function turns(): () => Promise<() => void> {
  let tail = Promise.resolve();
  return () =>
    new Promise((begin) => {
      tail = tail.then(() => new Promise((end) => setImmediate(begin, end)));
    });
}
