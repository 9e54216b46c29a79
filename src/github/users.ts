/** Calls made for a person: signing in and out, and what GitHub lets them see. */

import { Octokit } from "@octokit/rest";
import pLimit from "p-limit";
import { z } from "zod";
import { webUrlOf } from "./addresses.js";
import { silent } from "./client.js";
import { unlessMissing } from "./errors.js";
import { accountName } from "./installations.js";

export interface OAuthClient {
  apiUrl: string;
  clientId: string;
  clientSecret: string;
}

export interface SignedInUser {
  id: number;
  login: string;
  token: string;
}

/** An installation, as far as one person may see it. */
export interface Grant {
  installationId: number;
  account: string;
  suspended: boolean;
  /** By repository id: whether they have write access. */
  repositories: Map<number, boolean>;
}

type RepositoryPage = Awaited<ReturnType<Octokit["rest"]["apps"]["listInstallationReposForAuthenticatedUser"]>>;

const timeoutMs = 15_000;

export function authorizeUrl(client: OAuthClient, redirectUri: string, state: string, challenge: string): string {
  const query = new URLSearchParams({
    client_id: client.clientId,
    redirect_uri: redirectUri,
    state,
    code_challenge: challenge,
    code_challenge_method: "S256",
  });
  return `${webUrlOf(client.apiUrl)}/login/oauth/authorize?${query.toString()}`;
}

const Exchange = z.union([z.object({ access_token: z.string() }), z.object({ error: z.string() })]);

export async function exchangeCode(
  { apiUrl, clientId, clientSecret }: OAuthClient,
  grant: { code: string; redirect_uri?: string; code_verifier?: string },
): Promise<SignedInUser | { error: string }> {
  const { data } = await connectAs(webUrlOf(apiUrl)).request("POST /login/oauth/access_token", {
    headers: { accept: "application/json" },
    client_id: clientId,
    client_secret: clientSecret,
    ...grant,
  });
  const answer = Exchange.parse(data);
  if ("error" in answer) return answer;
  const { id, login } = (await connectAs(apiUrl, answer.access_token).rest.users.getAuthenticated()).data;
  return { id: Number(id), login, token: answer.access_token };
}

export async function revokeToken({ apiUrl, clientId, clientSecret }: OAuthClient, token: string): Promise<void> {
  const headers = { authorization: `basic ${btoa(`${clientId}:${clientSecret}`)}` };
  await unlessMissing(connectAs(apiUrl).rest.apps.deleteToken({ client_id: clientId, access_token: token, headers }));
}

/** Fails with status 401 once the token has expired or been revoked. */
export async function readGrants(apiUrl: string, token: string): Promise<Grant[]> {
  const octokit = connectAs(apiUrl, token);
  const { apps } = octokit.rest;
  const limit = pLimit(8);

  // Someone is waiting for a page, so once the total is known the rest is asked for side by side.
  async function readRepositories(installation_id: number): Promise<Grant["repositories"]> {
    const read = (page: number): Promise<RepositoryPage | undefined> =>
      limit(() =>
        unlessMissing(apps.listInstallationReposForAuthenticatedUser({ installation_id, per_page: 100, page })),
      );
    const first = await read(1);
    const length = Math.ceil((first?.data.total_count ?? 0) / 100) - 1;
    const pages = [first, ...(await Promise.all(Array.from({ length }, (_, index) => read(index + 2))))];
    const repositories = pages.flatMap((page) => page?.data.repositories ?? []);
    return new Map(repositories.map(({ id, permissions }) => [Number(id), permissions?.push === true]));
  }

  const installations = await octokit.paginate(apps.listInstallationsForAuthenticatedUser, { per_page: 100 });
  return Promise.all(
    installations.map(async ({ id, account, suspended_at }) => ({
      installationId: id,
      account: accountName(account),
      suspended: !!suspended_at,
      repositories: suspended_at ? new Map<number, boolean>() : await readRepositories(id),
    })),
  );
}

/** Without a token, as nobody. */
export function connectAs(baseUrl: string, token?: string): Octokit {
  const fetchInTime = (url: string, init: RequestInit): Promise<Response> =>
    fetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) });
  return new Octokit({ baseUrl, auth: token, userAgent: "iffy", log: silent, request: { fetch: fetchInTime } });
}
