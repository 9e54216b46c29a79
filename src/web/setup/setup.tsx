/**
 * Registers the App through GitHub's manifest flow. Whoever does so owns the server, so each step needs a secret: first
 * the link's token, then the `state` that only its holder is given. Both end with the registration or the process.
 */

import type { IncomingMessage } from "node:http";
import { apiUrlOf, webUrlOf } from "../../github/addresses.js";
import { statusOf } from "../../github/errors.js";
import { finishRegistration, registrationUrl } from "../../github/manifest.js";
import type { Config, Credentials } from "../../jobs/config.js";
import { contentPolicy, originOf, page, readForm, readQuery, redirect, Refusal, send } from "../pages/reply.js";
import type { Fields, Reply } from "../pages/reply.js";
import { isSecret, newSecret } from "../pages/secrets.js";
import { pathOf, sendText, type Route } from "../server.js";
import { webhookPath } from "../webhooks.js";
import { Choices, manifestFor } from "./choices.js";
import { Confirmation, NotSetUp, Questions } from "./pages.js";
import { obstacleIn, probe } from "./reachability.js";
import { rehearseSaving, saveCredentials } from "./saved-credentials.js";

export interface Setup {
  route: Route;
  /** The link, from the server's root. */
  path: string;
}

export function createSetup(config: Config, activate: (credentials: Credentials) => Promise<void>): Setup {
  const token = newSecret();
  const instance = newSecret();
  const pending = new Map<string, Choices>();

  function ask(request: IncomingMessage): Reply {
    const query = readQuery(request);
    if (!isSecret(query.token, token)) return page(<NotSetUp />, 403);
    const defaults = { github: webUrlOf(config.githubApiUrl), publicUrl: config.publicUrl ?? originOf(request) };
    return page(<Questions values={{ ...defaults, ...query }} />);
  }

  async function confirm(request: IncomingMessage): Promise<Reply> {
    const form = await readForm(request);
    if (!isSecret(form.token, token)) return page(<NotSetUp />, 403);
    const { data: choices, error } = Choices.safeParse(form);
    if (!choices) {
      const errors: Fields = Object.fromEntries(error.issues.map(({ path, message }) => [path[0], message]));
      return page(<Questions values={form} errors={errors} />, 400);
    }
    await rehearseSaving(config.dataDirectory).catch(({ code }: NodeJS.ErrnoException) => {
      const advice = `iffy cannot write to ${config.dataDirectory} (${code}). Let it, or point IFFY_DATA_DIR elsewhere.`;
      throw new Refusal(500, "The App's keys could not be kept", advice);
    });
    const { github, organisation, publicUrl } = choices;
    const state = newSecret();
    pending.set(state, choices);
    // The way back must work even if the public address does not yet.
    const returnUrl = `${request.headers.origin ?? originOf(request)}/setup/finish`;
    const content = (
      <Confirmation
        choices={choices}
        obstacle={obstacleIn(publicUrl, github) ?? (await probe(`${publicUrl}/setup/ping`, instance))}
        port={request.socket.localPort}
        backUrl={`/setup?${new URLSearchParams({ token, ...choices }).toString()}`}
        registrationUrl={registrationUrl(github, organisation, state)}
        manifest={(hasWebhook) => manifestFor(choices, returnUrl, hasWebhook)}
      />
    );
    // This form goes to GitHub, which may pass it on to any single sign-on page.
    return page(content, 200, { "content-security-policy": contentPolicy });
  }

  async function finish(request: IncomingMessage): Promise<Reply> {
    const { state = "", code } = readQuery(request);
    const choices = pending.get(state);
    if (!choices || !code) return page(<NotSetUp />, 403);
    const isConfigured = choices.github === webUrlOf(config.githubApiUrl);
    const apiUrl = isConfigured ? config.githubApiUrl : apiUrlOf(choices.github);
    const { pageUrl, ...app } = await finishRegistration(apiUrl, code).catch((error: unknown) => {
      throw explainFailure(error, apiUrl);
    });
    pending.clear();
    const credentials = { ...app, apiUrl, publicUrl: choices.publicUrl };
    await saveCredentials(config.dataDirectory, credentials);
    await activate(credentials);
    return redirect(`${pageUrl}/installations/new`);
  }

  const route: Route = (request, response) => {
    switch (pathOf(request)) {
      case "/setup":
        return send(response, () => (request.method === "POST" ? confirm(request) : ask(request)));
      case "/setup/finish":
        return send(response, () => finish(request));
      case "/setup/ping":
        return sendText(response, 200, instance);
      case webhookPath:
        return sendText(response, 503, "iffy is not set up yet");
      default:
        return send(response, () => page(<NotSetUp />, 503));
    }
  };
  return { route, path: `/setup?token=${token}` };
}

/** The error itself would quote the code, which is as good as the App's keys. */
function explainFailure(error: unknown, apiUrl: string): Refusal {
  const advice = [404, 422].includes(statusOf(error) ?? 0)
    ? "GitHub's code lasts an hour and works once. Delete the App in GitHub's settings, then open the set-up link again."
    : `iffy got no answer from ${apiUrl}. Reload this page within the hour to try again.`;
  return new Refusal(502, "GitHub did not hand over the App's keys", advice);
}
