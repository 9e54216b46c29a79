/** What `serve` and `worker` share: the environment, and stopping cleanly. */

import { once } from "node:events";
import { existsSync } from "node:fs";
import { collectDefaultMetrics } from "prom-client";
import { createLog } from "../jobs/log.js";
import { startApp, type AppOptions } from "../web/app.js";
import { within } from "../web/deadline.js";

/** Under the 30 s after which Kubernetes, and our Compose file, kill a process. */
const graceMs = 25_000;

const awaitingSetup =
  "iffy has no GitHub App yet. This worker starts once the set-up page of `iffy serve` has saved one in IFFY_DATA_DIR.";

/** With what a `.env` file in the working directory adds, as in Probot. */
export function readEnvironment(): NodeJS.ProcessEnv {
  if (existsSync(".env")) process.loadEnvFile();
  return process.env;
}

export async function runUntilStopped(options: Omit<AppOptions, "log">): Promise<never> {
  const log = createLog(options.config.logLevel);
  // Node's own report would print the error's fields, which can hold requests and tokens.
  process.on("uncaughtException", (error) => {
    log.fatal({ err: error }, "iffy stops after an unexpected error");
    process.exit(2);
  });
  const stopAsked = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  const app = await startApp({ ...options, log });
  collectDefaultMetrics({ register: app.metrics.registry });
  log.info({ url: app.url || undefined, workers: options.workers }, "iffy is running");
  if (app.setupUrl)
    console.error(`\nTo set iffy up, open this one-time link, and give it to nobody:\n\n  ${app.setupUrl}\n`);
  else if (!app.context) console.error(`\n${awaitingSetup}\n`);
  else if (options.serves === "everything" && process.stderr.isTTY) {
    const { config, credentials } = app.context;
    console.error(`\nThe dashboard is at ${config.publicUrl ?? credentials.publicUrl ?? app.url}\n`);
  }

  await stopAsked;
  log.info("iffy is stopping");
  await within(graceMs, app.close()).catch((error: unknown) => {
    log.warn({ err: error }, "jobs that have not ended will be run again");
  });
  process.exit(0);
}
