/** `/healthz`, `/readyz` and `/metrics`. */

import type { Context } from "../jobs/job.js";
import type { Metrics } from "../jobs/metrics.js";
import type { Queues } from "../jobs/queues.js";
import type { Database } from "../store/database.js";
import { within } from "./deadline.js";
import { pathOf, sendText, type Route } from "./server.js";

interface Parts {
  database: Database;
  queues: Queues;
  metrics: Metrics;
  /** Absent until there are credentials. */
  context?: Context;
}

const probeMs = 3000;

export function healthRoute(parts: Parts): Route {
  return async (request, response) => {
    switch (pathOf(request)) {
      case "/healthz":
        return sendText(response, 200, "ok");
      case "/readyz": {
        const problem = await findProblem(parts);
        return sendText(response, problem ? 503 : 200, problem ?? "ok");
      }
      case "/metrics": {
        const { registry } = parts.metrics;
        await measure(parts);
        const text = await registry.metrics();
        response.writeHead(200, { "content-type": registry.contentType }).end(text);
        return true;
      }
      default:
        return false;
    }
  };
}

async function findProblem({ database, queues, context }: Parts): Promise<string | undefined> {
  if (!(await answers(database.query("SELECT 1")))) return "The database does not answer";
  if (!(await answers(queues.byLane.get("reviews")?.getActiveCount()))) return "The queue does not answer";
  return context ? undefined : "The App has no credentials yet";
}

async function measure({ queues, metrics, context }: Parts): Promise<void> {
  for (const [installation, left] of context?.github.rateLimitLeft ?? []) {
    metrics.rateLimitLeft.set({ installation }, left);
  }
  const measured = [...queues.byLane].map(async ([lane, queue]) => {
    const counts = await queue.getJobCounts("waiting", "active", "delayed");
    for (const [state, count] of Object.entries(counts)) metrics.queueDepth.set({ lane, state }, count);
    const [next] = await queue.getWaiting(0, 0);
    metrics.queueAge.set({ lane }, next ? (Date.now() - next.timestamp) / 1000 : 0);
  });
  if (await answers(Promise.all(measured))) return;
  // Absent is better than stale.
  metrics.queueDepth.reset();
  metrics.queueAge.reset();
}

function answers(probe: Promise<unknown> | undefined): Promise<boolean> {
  return within(probeMs, Promise.resolve(probe)).then(
    () => true,
    () => false,
  );
}
