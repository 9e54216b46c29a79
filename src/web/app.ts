/** Puts the App together: stores, HTTP server and workers. It starts without credentials and can take them later. */

import type { Logger } from "pino";
import { createGitHub } from "../github/client.js";
import type { Config, Credentials } from "../jobs/config.js";
import { jobs } from "../jobs/index.js";
import type { Context } from "../jobs/job.js";
import { Metrics } from "../jobs/metrics.js";
import { openQueues, type Queues } from "../jobs/queues.js";
import { startWorkers } from "../jobs/workers.js";
import { Judge } from "../runtime/judge.js";
import { Learner } from "../runtime/learner.js";
import { openDatabase, type Database } from "../store/database.js";
import { dashboardRoute } from "./dashboard/dashboard.js";
import { healthRoute } from "./health.js";
import { assetRoute } from "./pages/assets.js";
import { listen } from "./server.js";
import { watchCredentials } from "./setup/saved-credentials.js";
import { createSetup } from "./setup/setup.js";
import { webhookRoute } from "./webhooks.js";

export interface AppOptions {
  config: Config;
  log: Logger;
  /** "health" leaves out webhooks and pages. */
  serves: "everything" | "health" | "nothing";
  workers: boolean;
  now?: () => Date;
}

export interface App {
  url: string;
  database: Database;
  queues: Queues;
  metrics: Metrics;
  /** Absent until there are credentials. */
  context?: Context;
  /** The one-time link, if this process started without credentials and serves pages. */
  setupUrl?: string;
  /** Finishes the requests and jobs that have begun. */
  close(this: void): Promise<void>;
}

export async function startApp({ config, log, serves, workers, now = () => new Date() }: AppOptions): Promise<App> {
  const cleanUps: (() => Promise<void>)[] = [];
  const stop = new AbortController();
  async function close(): Promise<void> {
    stop.abort();
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  }

  try {
    const database = await openDatabase(config);
    cleanUps.push(() => database.close());
    const queues = await openQueues(config, database, log);
    cleanUps.push(() => queues.close());
    const judge = new Judge({ onFailure: (err) => log.error({ err }, "the engine failed") });
    cleanUps.push(() => judge.close());
    const learner = new Learner((err) => log.error({ err }, "the engine failed, and a file was not learnt"));
    cleanUps.push(() => learner.threads.close());
    let stopWorkers = async (): Promise<void> => {};
    cleanUps.push(() => stopWorkers());

    const metrics = new Metrics();
    const app: App = { url: "", database, queues, metrics, close };
    let activation: Promise<void> | undefined;
    const activateOnce = (credentials: Credentials): Promise<void> => (activation ??= activate(credentials));
    const setup = serves === "everything" && !config.credentials ? createSetup(config, activateOnce) : undefined;
    const health = healthRoute(app);
    const routes = setup ? [health, assetRoute, setup.route] : [health];

    async function activate(credentials: Credentials): Promise<void> {
      const github = createGitHub({ ...credentials, ...config.timing.github });
      const queue = queues.forDelivery();
      const stopping = stop.signal;
      const services = { database, github, judge, learner, queue, log, metrics };
      const context: Context = { ...services, config, credentials, now, stopping };
      if (serves === "everything") {
        const webhooks = await webhookRoute(context, queues);
        routes.splice(0, routes.length, health, webhooks, assetRoute, dashboardRoute(context));
      }
      if (workers) {
        judge.warmUp();
        stopWorkers = startWorkers(jobs, queues, context);
      }
      app.context = context;
    }

    if (config.credentials) await activate(config.credentials);
    else watchCredentials(config.dataDirectory, activateOnce, { log, stopping: stop.signal });
    if (serves === "nothing") return app;
    const server = await listen(routes, config, log);
    cleanUps.push(() => server.close());
    app.url = server.url;
    app.setupUrl = setup && (config.publicUrl ?? server.url) + setup.path;
    return app;
  } catch (error) {
    await close();
    throw error;
  }
}
