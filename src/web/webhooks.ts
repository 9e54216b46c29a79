/**
 * Receives webhooks, and answers 200 only once their jobs are stored. Probot's own middleware is not used: it reads
 * a body of any length, answers 202 after 9 s whatever became of the event, and quotes errors in its replies.
 */

import { AsyncLocalStorage } from "node:async_hooks";
import type { IncomingMessage } from "node:http";
import { Probot } from "probot";
import type { Context, JobQueue } from "../jobs/job.js";
import type { Queues } from "../jobs/queues.js";
import { within } from "./deadline.js";
import { pathOf, readBody, sendText, type Route } from "./server.js";
import { routeWebhooks } from "./webhook-routes.js";

export const webhookPath = "/api/github/webhooks";

/** GitHub sends nothing larger. */
const mostBytes = 25 * 1024 * 1024;

/** GitHub gives up after 10 s. */
const deadlineMs = 8000;

export async function webhookRoute({ credentials, log, metrics }: Context, queues: Queues): Promise<Route> {
  const { appId, privateKey, webhookSecret: secret, apiUrl: baseUrl } = credentials;
  const probot = new Probot({ appId, privateKey, secret, baseUrl, log: log.child({}, { level: "silent" }) });
  const currentDelivery = new AsyncLocalStorage<string>();
  const queue: JobQueue = { add: (...job) => queues.forDelivery(currentDelivery.getStore()).add(...job) };
  routeWebhooks((await probot.ready()).on, queue);

  async function receive(request: IncomingMessage): Promise<[status: number, reply: string]> {
    const { "x-github-delivery": id, "x-github-event": name, "x-hub-signature-256": signature } = request.headers;
    if (request.method !== "POST") return [405, "Webhooks are sent with POST"];
    if (typeof id !== "string" || typeof name !== "string" || typeof signature !== "string" || !signature) {
      return [400, "The headers X-GitHub-Delivery, X-GitHub-Event and X-Hub-Signature-256 are required"];
    }
    if (!request.headers["content-type"]?.startsWith("application/json")) return [415, "The body must be JSON"];
    const body = await readBody(request, mostBytes);
    if (body === undefined) return [413, "The body is too large"];
    const fields = { deliveryId: id.slice(0, 64), event: name.slice(0, 64) };
    if (!body || !(await probot.webhooks.verify(body, signature))) {
      log.warn(fields, "webhook refused: its signature does not match WEBHOOK_SECRET");
      return [400, "The signature does not match"];
    }
    const payload = parseJson(body);
    if (!payload) return [400, "The body must be JSON"];
    try {
      const event = { id, name, payload } as Parameters<typeof probot.webhooks.receive>[0];
      await within(
        deadlineMs,
        currentDelivery.run(fields.deliveryId, () => probot.webhooks.receive(event)),
      );
    } catch (error) {
      log.error({ ...fields, err: (error as AggregateError).errors?.[0] ?? error }, "webhook not stored");
      return [503, "The event could not be stored"];
    }
    log.info({ ...fields, action: payload.action }, "webhook accepted");
    return [200, "ok"];
  }

  return async (request, response) => {
    if (pathOf(request).replace(/\/$/, "") !== webhookPath) return false;
    const [status, reply] = await receive(request);
    metrics.webhooks.inc({ status });
    return sendText(response, status, reply);
  };
}

function parseJson(text: string): { action?: string } | undefined {
  try {
    return JSON.parse(text) as { action?: string };
  } catch {
    return undefined;
  }
}
