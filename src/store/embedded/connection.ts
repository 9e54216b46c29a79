/** PGlite's one connection, dressed up as `pg` pools. A client keeps it for one statement, or one transaction. */

import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { types, type PGlite } from "@electric-sql/pglite";
import type { PgPool, PgPoolClient, PgQueryResult } from "bullmq";
import pLimit from "p-limit";
import type { Pools } from "../database.js";

/** `check` runs before each statement outside a transaction, and refuses it by throwing. */
export function shareConnection(pglite: PGlite, check: () => void): Omit<Pools, "close"> {
  const turns = new Turns();
  let currentSchema = "";

  function poolFor(schema: string, parseBigint: (text: string) => unknown): PgPool {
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
        endTurn ??= await turns.take();
        try {
          if (!pglite.isInTransaction()) check();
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
  }

  return { tables: poolFor("public", Number), queue: poolFor("bullmq", String), inBulk: givingWay(turns) };
}

/** First come, first served. A query blocks the thread, so HTTP and timers get to run between turns. */
class Turns {
  taken = 0;
  private tail = Promise.resolve();

  take(): Promise<() => void> {
    this.taken++;
    return new Promise((begin) => {
      this.tail = this.tail.then(() => new Promise((end) => setImmediate(begin, end)));
    });
  }
}

const quietMs = 10;

/**
 * A review is dozens of short steps, each of which would wait for a whole transaction of training. So after each such
 * transaction the next waits until the others fall quiet, though no longer than twice its own time.
 */
function givingWay(turns: Turns): Pools["inBulk"] {
  const oneAtATime = pLimit(1);
  let waitUntil = 0;
  return (work) =>
    oneAtATime(async () => {
      for (let seen; seen !== turns.taken && performance.now() < waitUntil; await sleep(quietMs)) seen = turns.taken;
      const startedAt = performance.now();
      try {
        return await work();
      } finally {
        waitUntil = performance.now() + 2 * (performance.now() - startedAt);
      }
    });
}
