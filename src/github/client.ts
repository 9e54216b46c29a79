/**
 * Octokits for the App and its installations. Every call has a time-out, and a write is sent only once: GitHub can
 * answer 502 to a write that it has carried out, so only the job, which can read back, may try again.
 */

import { setTimeout as sleep } from "node:timers/promises";
import { createAppAuth } from "@octokit/auth-app";
import { Octokit } from "@octokit/rest";
import { graphqlErrorTypes, isPermissionError, rateLimitHeadersOf, statusOf } from "./errors.js";
import { Throttle } from "./throttle.js";

export type { Octokit };

export interface GitHubOptions {
  appId: number;
  privateKey: string;
  apiUrl: string;
  /** For a whole call, its body included. A call that streams passes its own `request.signal` instead. */
  timeoutMs?: number;
  /** Between one installation's writes; GitHub asks for a second. */
  writeGapMs?: number;
  /** The first wait after a rate limit that names no time; GitHub asks for a minute. */
  backOffMs?: number;
}

export interface GitHub {
  /** Signs with the App's key, for the `/app` routes. */
  app: Octokit;
  installation(id: number): Octokit;
  /** What a call about one of an installation's repositories needs. */
  reach(repository: { installationId: number; owner: string; name: string }): {
    octokit: Octokit;
    name: RepositoryName;
  };
  takeTurn(installationId: number): ReturnType<Throttle["takeTurn"]>;
  /** Under which the App comments. */
  login(): Promise<string>;
  writeGapMs: number;
  /** By installation id: the REST calls left this hour, as of its last reply. */
  rateLimitLeft: ReadonlyMap<number, number>;
}

/** Spreads into Octokit's parameters. */
export interface RepositoryName {
  owner: string;
  repo: string;
}

/** Octokit would print every failed call to the console, with its path, and a 404 is often the expected answer. */
export const silent = { debug() {}, info() {}, warn() {}, error() {} };

export function createGitHub(options: GitHubOptions): GitHub {
  const { appId, privateKey, timeoutMs = 30_000, writeGapMs = 1000, backOffMs = 60_000 } = options;
  const rateLimitLeft = new Map<number, number>();
  const installations = new Map<number, { octokit: Octokit; throttle: Throttle }>();
  let login: string | undefined;

  function connect(installationId?: number): { octokit: Octokit; throttle: Throttle } {
    const throttle = new Throttle(writeGapMs, backOffMs);
    const octokit = new Octokit({
      authStrategy: createAppAuth,
      auth: { appId, privateKey, ...(installationId === undefined ? {} : { installationId }) },
      baseUrl: options.apiUrl.replace(/\/+$/, ""),
      userAgent: "iffy",
      log: silent,
      request: {
        fetch: (url: string, init: RequestInit) =>
          fetch(url, { ...init, signal: init.signal ?? AbortSignal.timeout(timeoutMs) }),
      },
    });
    obeyLimits(octokit, throttle);
    rejectCutReplies(octokit);
    retryReads(octokit, writeGapMs / 2);
    octokit.hook.error("request", async (error) => {
      // A token can be revoked, or lack a permission granted since, well before Octokit would renew it.
      const isStale = statusOf(error) === 401 || isPermissionError(error);
      if (installationId !== undefined && isStale) {
        await octokit.auth({ type: "installation", refresh: true }).catch(() => undefined);
      }
      throw error;
    });
    octokit.hook.after("request", ({ headers }) => {
      if (installationId === undefined || headers["x-ratelimit-resource"] !== "core") return;
      rateLimitLeft.set(installationId, Number(headers["x-ratelimit-remaining"]));
    });
    return { octokit, throttle };
  }

  /** Kept, because each holds its installation's token and limits. */
  function connectionOf(id: number): ReturnType<typeof connect> {
    const connection = installations.get(id) ?? connect(id);
    installations.set(id, connection);
    return connection;
  }

  const app = connect().octokit;
  return {
    app,
    writeGapMs,
    rateLimitLeft,
    installation: (id) => connectionOf(id).octokit,
    reach: ({ installationId, owner, name }) => ({
      octokit: connectionOf(installationId).octokit,
      name: { owner, repo: name },
    }),
    takeTurn: (id) => connectionOf(id).throttle.takeTurn(),
    login: async () => (login ??= `${(await app.rest.apps.getAuthenticated()).data?.slug}[bot]`),
  };
}

function isWrite({ method, url, query }: { method: string; url: string; query?: unknown }): boolean {
  if (url.endsWith("/graphql")) return String(query).startsWith("mutation");
  // Asking for a token changes nothing that people see, and the review that needs it should not wait behind it.
  return method !== "GET" && !url.endsWith("/access_tokens");
}

function obeyLimits(octokit: Octokit, throttle: Throttle): void {
  octokit.hook.wrap("request", async (send, request) => {
    await throttle.admit(isWrite(request));
    let response;
    try {
      response = await send(request);
    } catch (error) {
      const headers = rateLimitHeadersOf(error);
      throw headers ? throttle.limited(headers) : error;
    }
    const errorTypes = request.url.endsWith("/graphql") ? graphqlErrorTypes(response.data) : [];
    if (errorTypes.includes("RATE_LIMITED")) throw throttle.limited(response.headers);
    throttle.succeeded();
    const refusal = errorTypes.find((type) => type === "FORBIDDEN" || type === "UNPROCESSABLE");
    if (refusal) throw Object.assign(new Error(`GitHub refused a GraphQL call: ${refusal}`), { status: 403 });
    return response;
  });
}

/** When a JSON body breaks off, Octokit returns its text, and its paging reads an empty one as an empty list. */
function rejectCutReplies(octokit: Octokit): void {
  octokit.hook.after("request", ({ status, headers, data }) => {
    const isJson = headers["content-type"]?.startsWith("application/json");
    if (status !== 204 && isJson && typeof data === "string") throw new Error("GitHub's reply broke off");
  });
}

/** A job of a thousand reads would never finish if one hiccup sent it back to the start. */
function retryReads(octokit: Octokit, pauseMs: number): void {
  octokit.hook.wrap("request", async (send, request) => {
    for (let attempt = 1; ; attempt++) {
      try {
        return await send(request);
      } catch (error) {
        if (isWrite(request) || attempt === 3 || (statusOf(error) ?? 0) < 500) throw error;
        await sleep(attempt * pauseMs);
      }
    }
  });
}
