/** The App as GitHub has it, beside what `app.yml` asks for. */

import { webUrlOf } from "../../github/addresses.js";
import { createGitHub, type Octokit } from "../../github/client.js";
import { statusOf } from "../../github/errors.js";
import { accountName } from "../../github/installations.js";
import { readManifest } from "../../github/manifest.js";
import { exchangeCode } from "../../github/users.js";
import type { Config, Credentials } from "../../jobs/config.js";
import { failure, messageOf, ok, warning, type Check } from "./check.js";
import { checkWebhook } from "./webhook.js";

type Permissions = Record<string, string | undefined>;
type App = NonNullable<Awaited<ReturnType<Octokit["rest"]["apps"]["getAuthenticated"]>>["data"]>;

export async function* checkGitHub(config: Config, credentials: Credentials): AsyncGenerator<Check> {
  const octokit = createGitHub({ ...credentials, timeoutMs: 10_000, writeGapMs: 0 }).app;
  let app: App;
  try {
    app = (await octokit.rest.apps.getAuthenticated()).data!;
  } catch (error) {
    yield credentialsFailure(error, credentials);
    return;
  }
  const owner = "login" in app.owner ? app.owner : undefined;
  const ownerPath = owner?.type === "Organization" ? `/organizations/${owner.login}` : "";
  const settingsUrl = `${webUrlOf(credentials.apiUrl)}${ownerPath}/settings/apps/${app.slug}`;
  yield ok("Credentials", `App ${app.id}, ${app.html_url}`);
  yield checkPermissions(app, settingsUrl);
  try {
    yield await checkSignIn(credentials, settingsUrl);
    yield* checkInstallations(octokit, app);
    yield* checkWebhook(octokit, { ...credentials, publicUrl: config.publicUrl ?? credentials.publicUrl }, settingsUrl);
  } catch (error) {
    yield failure("GitHub", `stopped answering: ${messageOf(error)}`, "Run this again in a minute.");
  }
}

function credentialsFailure(error: unknown, { appId, apiUrl }: Credentials): Check {
  const detail = `${apiUrl} did not accept App ${appId}: ${messageOf(error)}`;
  if (statusOf(error) === 401) {
    const fix = "Use a private key from that App's settings page, and check that this machine's clock is right.";
    return failure("Credentials", detail, fix);
  }
  const address = "GITHUB_API_URL (on Enterprise Server, https://HOST/api/v3)";
  return statusOf(error) === 404
    ? failure("Credentials", detail, `Check APP_ID and ${address}, and that the App still exists.`)
    : failure("Credentials", `cannot reach ${apiUrl}: ${messageOf(error)}`, `Check the network and ${address}.`);
}

function checkPermissions({ permissions, events }: App, settingsUrl: string): Check {
  const { default_permissions: needed, default_events: neededEvents } = readManifest();
  const missing = [
    ...lacking(needed, permissions),
    ...neededEvents.filter((event) => !events.includes(event)).map((event) => `the ${event} event`),
  ];
  const fix = `Change that at ${settingsUrl}/permissions`;
  if (missing.length > 0) return failure("Permissions", `the App lacks ${missing.join(", ")}`, fix);
  const spare = lacking(permissions, needed);
  if (spare.length > 0) return warning("Permissions", `iffy does not need ${spare.join(", ")}`, fix);
  return ok("Permissions", "permissions and events are as in app.yml");
}

function lacking(needed: Permissions, granted: Permissions): string[] {
  return Object.entries(needed)
    .filter(([name, level]) => granted[name] !== level && granted[name] !== "write")
    .map(([name, level]) => `${name}: ${level}`);
}

async function checkSignIn({ apiUrl, clientId, clientSecret }: Credentials, settingsUrl: string): Promise<Check> {
  const fix = `Set GITHUB_CLIENT_ID and GITHUB_CLIENT_SECRET, from ${settingsUrl}`;
  if (!clientId || !clientSecret) return warning("Sign-in", "no client id and secret, so the dashboard is off", fix);
  // No code is this one, and GitHub's complaint tells whether it got as far as the code.
  const answer = await exchangeCode({ apiUrl, clientId, clientSecret }, { code: "none" }).catch((error: unknown) => {
    if (statusOf(error) !== 404) throw error;
    return { error: "incorrect_client_credentials" };
  });
  return "error" in answer && answer.error === "incorrect_client_credentials"
    ? failure("Sign-in", "GitHub refuses the client id and secret", fix)
    : ok("Sign-in", "GitHub accepts the client id and secret");
}

async function* checkInstallations(octokit: Octokit, app: App): AsyncGenerator<Check> {
  const name = "Installation";
  const installations = await octokit.paginate(octokit.rest.apps.listInstallations, { per_page: 100 });
  if (installations.length === 0) {
    yield failure(name, "the App is not installed anywhere", `Install it at ${app.html_url}/installations/new`);
  }
  const needed = readManifest().default_permissions;
  for (const { account, permissions, suspended_at, html_url, repository_selection } of installations) {
    const login = accountName(account);
    // What the App itself lacks has been reported, and no owner could accept it yet.
    const unaccepted = lacking(needed, permissions).filter((each) => !lacking(needed, app.permissions).includes(each));
    if (suspended_at) yield failure(name, `${login} has suspended the App`, `Unsuspend it at ${html_url}`);
    else if (unaccepted.length === 0) yield ok(name, `${login}, on ${repository_selection} repositories`);
    else
      yield failure(name, `${login} has not granted ${unaccepted.join(", ")}`, `An owner accepts that at ${html_url}`);
  }
}
