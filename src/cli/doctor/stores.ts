/** The database and the queue. */

import { existsSync } from "node:fs";
import type { Config } from "../../jobs/config.js";
import { createLog } from "../../jobs/log.js";
import { openQueues, type Queues } from "../../jobs/queues.js";
import { openDatabase, type OpenDatabase } from "../../store/database.js";
import { DirectoryInUse } from "../../store/embedded/directory-lock.js";
import { localUrl } from "../../web/server.js";
import { failure, messageOf, ok, warning, type Check } from "./check.js";

/** A running worker takes a job within moments, unless all its slots are busy. */
const longestWaitMs = 60_000;

export async function* checkStores(config: Config): AsyncGenerator<Check> {
  const { databaseUrl, dataDirectory } = config;
  if (!databaseUrl && !existsSync(dataDirectory)) {
    const fix = "`iffy serve` makes it. If that has run already, run this in its folder or set IFFY_DATA_DIR.";
    yield warning("Database", `none in ${dataDirectory} yet`, fix);
    return;
  }
  let database: OpenDatabase;
  try {
    database = await openDatabase(config);
  } catch (error) {
    const fix = databaseUrl
      ? "Check that Postgres 15 or later runs at DATABASE_URL, and that its user may create tables."
      : `Check that this user may write to ${dataDirectory}, and that the disk has room.`;
    yield* error instanceof DirectoryInUse ? await askServer(config) : [failure("Database", messageOf(error), fix)];
    return;
  }
  try {
    const [server] = await database.query<{ version: string }>(
      "SELECT split_part(current_setting('server_version'), ' ', 1) AS version",
    );
    yield ok("Database", databaseUrl ? `Postgres ${server?.version}` : `embedded, in ${dataDirectory}`);
    yield await checkQueue(config, database);
  } finally {
    await database.close();
  }
}

async function checkQueue(config: Config, database: OpenDatabase): Promise<Check> {
  let queues: Queues | undefined;
  try {
    queues = await openQueues(config, database, createLog("silent"));
    const totals = { waiting: 0, active: 0 };
    for (const [lane, queue] of queues.byLane) {
      const { waiting = 0, active = 0 } = await queue.getJobCounts("waiting", "active");
      const [next] = await queue.getWaiting(0, 0);
      if (next && active === 0 && Date.now() - next.timestamp - next.delay > longestWaitMs) {
        const fix = "Start `iffy worker`, or `iffy serve` without --no-workers.";
        return failure("Queue", `no worker takes the jobs in the ${lane} queue (${waiting} waiting)`, fix);
      }
      totals.waiting += waiting;
      totals.active += active;
    }
    return ok("Queue", `${placeOfQueue(config)}; ${totals.waiting} waiting, ${totals.active} running`);
  } catch (error) {
    return failure("Queue", messageOf(error), queueFix(config));
  } finally {
    await queues?.close();
  }
}

/** Only one process can open the embedded database, so the one that has it is asked. */
async function askServer(config: Config): Promise<Check[]> {
  const url = `${localUrl(config)}/readyz`;
  const answer = await fetch(url, { signal: AbortSignal.timeout(10_000) }).then(
    (response) => response.text(),
    () => undefined,
  );
  if (answer === undefined) {
    const fix = "Give this command the server's HOST and PORT. If they are right, restart the server.";
    return [failure("Database", `an iffy process holds it, but nothing answers at ${url}`, fix)];
  }
  if (answer.includes("database")) {
    return [
      failure("Database", "it does not answer the server", "Check the disk's free space, and restart the server."),
    ];
  }
  return [
    ok("Database", `embedded, in ${config.dataDirectory}, and open in the running server`),
    answer.includes("queue")
      ? failure("Queue", "it does not answer the server", queueFix(config))
      : ok("Queue", placeOfQueue(config)),
  ];
}

function placeOfQueue({ redisUrl }: Config): string {
  return redisUrl ? "on Redis" : "in the database";
}

function queueFix({ redisUrl }: Config): string {
  return redisUrl
    ? "Check that Redis runs at REDIS_URL, with that password."
    : "Check that the database's user may create the bullmq schema.";
}
