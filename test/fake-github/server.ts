/** The path of one request: route, credentials, faults, limits, the description, the handler, the description again. */
import { createHash } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { authenticate, authorise } from "./access.js";
import type { Fault } from "./faults.js";
import type { FakeGitHub } from "./github.js";
import { found, Refusal, type Answer, type Request, type Route, type Routes } from "./http.js";
import { primaryLimit, secondaryLimit } from "./limits.js";
import { complete, findOperation, requestProblem, schemaProblem, type Operation } from "./openapi.js";
import { appRoutes } from "./routes/apps.js";
import { checkRoutes } from "./routes/checks.js";
import { gitRoutes } from "./routes/git.js";
import { graphqlRoute } from "./routes/graphql.js";
import { pullRoutes } from "./routes/pulls.js";
import { reviewRoutes } from "./routes/reviews.js";
import { findPage } from "./routes/web.js";

const routes: Routes = { ...appRoutes, ...gitRoutes, ...pullRoutes, ...reviewRoutes, ...checkRoutes };
const serverError: Answer = { status: 502, json: { message: "Server Error" } };

export async function serve(github: FakeGitHub, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
  const body = await text(incoming).catch(() => undefined);
  if (body === undefined) return;
  const { method = "", headers } = incoming;
  const request = { github, method, headers, url: new URL(incoming.url!, github.url), params: {}, body } as Request;
  const answer = await dispatch(request).catch((error: Error): Answer => {
    if (error instanceof Refusal) return refuse(error);
    github.violations.push(`${method} ${incoming.url}: ${error.stack}`);
    return { status: 500, json: { message: error.message } };
  });
  if (answer === "drop") return void response.destroy();
  const isJson = answer.json !== undefined;
  response.writeHead(answer.status ?? 200, {
    ...(isJson && { "content-type": "application/json; charset=utf-8" }),
    ...answer.headers,
  });
  const content = answer.raw ?? JSON.stringify(answer.json);
  if (typeof content === "object" && "pipe" in content) await pipeline(content, response).catch(() => {});
  else response.end(content);
}

async function dispatch(request: Request): Promise<Answer | "drop"> {
  const { github, method, url } = request;
  const page = findPage(request);
  if (page) return page();
  const path = url.pathname
    .replace(/^\/api(\/v3)?/, "")
    .replace(/^\/repositories\/(\d+)/, (_, id) => `/repos/${found(github.repositories.get(Number(id))).fullName}`);
  const { operation, params = {} } = findOperation(method, path) ?? {};
  Object.assign(request, { params, body: request.body ? JSON.parse(request.body) : undefined });
  const isGraphql = method === "POST" && path === "/graphql";
  const id = isGraphql ? `graphql/${/\{\s*(?:\w+:\s*)?(\w+)/.exec(request.body.query)?.[1]}` : (operation?.id ?? "");
  const route = isGraphql ? graphqlRoute : routes[id];
  if (!route) throw new Error("The fake GitHub has no such route");
  github.callCounts.set(id, github.calls(id) + 1);

  await github.faults.runHook("before", id, request);
  const fault = github.faults.take(id);
  if (fault && !fault.startsWith("stored")) return fail(github, fault, id);
  const answer = await metered(request, id, route, operation).catch((error) => {
    if (error instanceof Refusal) return refuse(error);
    throw error;
  });
  await github.faults.runHook("after", id, request);
  return fault ? fail(github, fault, id) : answer;
}

async function metered(request: Request, id: string, route: Route, operation?: Operation): Promise<Answer> {
  authenticate(request, route.access);
  const meter = request.token?.installation.meter;
  const resource = id.startsWith("graphql") ? "graphql" : "core";
  const createsContent = request.method === "POST" && /^(pulls|reactions)\//.test(id);
  const answer = meter?.admit(resource, createsContent) ?? (await handle(request, id, route, operation));
  if (meter && answer.status === 304) meter.used.core--;
  return { ...answer, headers: { ...meter?.headers(resource), ...answer.headers } };
}

async function handle(request: Request, id: string, route: Route, operation?: Operation): Promise<Answer> {
  authorise(request, route.access);
  const { github, method, params, repository, url } = request;
  if (repository && repository.fullName.toLowerCase() !== `${params.owner}/${params.repo}`.toLowerCase()) {
    const location = url.href.replace(/\/repos\/[^/]+\/[^/?]+/, `/repositories/${repository.id}`);
    return { status: method === "GET" ? 301 : 307, headers: { location }, json: { message: "Moved Permanently" } };
  }
  if (method !== "GET" && repository) github.posted.push({ route: id, repository, body: request.body });
  if (!operation) return route.handle(request);
  const problem = requestProblem(operation, url.searchParams, request.body);
  if (problem) {
    github.violations.push(`${id}: ${problem}`);
    throw new Refusal(422, `Invalid request.\n\n${problem}`);
  }
  return conform(request, operation, await route.handle(request));
}

function conform(request: Request, operation: Operation, answer: Answer): Answer {
  const schema = operation.responses[answer.status ?? 200];
  if (schema === undefined) throw new Error(`${operation.id} never answers ${answer.status ?? 200}`);
  if (schema === null || answer.raw !== undefined) return answer;
  const json = complete(schema, answer.json);
  // The description says that `head.repo` is never null; GitHub makes it so once a fork is deleted.
  const hasLostFork = [json].flat().some((pull) => pull?.["head"]?.repo === null);
  const problem = hasLostFork ? undefined : schemaProblem(schema, json);
  if (problem) throw new Error(`The answer to ${operation.id} breaks the description: ${problem}`);
  const raw = answer.rewrite?.(JSON.stringify(json)) ?? JSON.stringify(json);
  if (request.method !== "GET") return { ...answer, raw };
  const etag = `"${createHash("sha1").update(raw).digest("hex")}"`;
  if (request.headers["if-none-match"] === etag) return { status: 304, headers: { etag } };
  return { ...answer, raw, headers: { ...answer.headers, etag } };
}

function refuse({ status, message, details }: Refusal): Answer {
  return { status, headers: details.headers, json: { message, errors: details.errors, status: String(status) } };
}

async function fail({ faults }: FakeGitHub, fault: Fault, id: string): Promise<Answer | "drop"> {
  const status = faults.injected % 2 ? 403 : 429;
  if (fault.endsWith("drop")) return "drop";
  if (fault === "primary-limit") return primaryLimit(id, faults.retryAfterSeconds, status);
  if (fault === "secondary-limit") return secondaryLimit(faults.retryAfterSeconds, status);
  if (fault === "secondary-limit-no-header") return secondaryLimit(undefined, status);
  if (fault === "hang") await sleep(faults.hangMs, undefined, { ref: false });
  return serverError;
}
