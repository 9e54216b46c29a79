/** Signing in with GitHub, with `state` and PKCE, and out again. */

import type { IncomingMessage } from "node:http";
import { authorizeUrl, exchangeCode, revokeToken, type OAuthClient, type SignedInUser } from "../../github/users.js";
import type { Context } from "../../jobs/job.js";
import { Notice } from "../pages/document.js";
import { originOf, page, readForm, readQuery, redirect, Refusal, type Fields, type Reply } from "../pages/reply.js";
import { digest, isSecret, newSecret } from "../pages/secrets.js";
import { SealedCookie } from "./cookies.js";
import { callbackPath, localPath, withQuery } from "./paths.js";

export interface Session extends SignedInUser {
  /** Goes into each form that changes something. Another site can post a form, but cannot read this. */
  formToken: string;
}

interface Attempt {
  state: string;
  verifier: string;
  next: string;
}

/** As long as GitHub's user tokens last. */
const sessionSeconds = 8 * 3600;

export class Sessions {
  private readonly session: SealedCookie<Session>;
  private readonly attempt: SealedCookie<Attempt>;
  private readonly publicUrl: string | undefined;

  constructor(
    private readonly context: Context,
    private readonly client: OAuthClient,
  ) {
    const { config, credentials, now } = context;
    this.publicUrl = config.publicUrl ?? credentials.publicUrl;
    const keeper = { secret: credentials.privateKey, isHttps: this.publicUrl?.startsWith("https:") ?? false, now };
    this.session = new SealedCookie("iffy-session", sessionSeconds, keeper);
    this.attempt = new SealedCookie("iffy-sign-in", 1800, keeper);
  }

  read(request: IncomingMessage): Session | undefined {
    return this.session.read(request);
  }

  /** The same for every address, so it tells a stranger nothing. */
  invite(request: IncomingMessage): Reply {
    const next = request.method === "GET" ? request.url : undefined;
    const content = (
      <Notice title="Sign in">
        <p>See what iffy found and learnt in the repositories that you can see on GitHub.</p>
        {/* GitHub comes back to the public address, so the cookie must be set there. */}
        <a class="button primary" href={withQuery(`${this.publicUrl ?? ""}/login`, { next })}>
          Sign in with GitHub
        </a>
      </Notice>
    );
    return page(content, request.url === "/" ? 200 : 401);
  }

  begin(request: IncomingMessage): Reply {
    const attempt = { state: newSecret(), verifier: newSecret(), next: localPath(readQuery(request).next) };
    const url = authorizeUrl(this.client, this.callbackUrl(request), attempt.state, digest(attempt.verifier));
    return redirect(url, this.attempt.set(attempt));
  }

  async finish(request: IncomingMessage): Promise<Reply> {
    const { state, code, error = "no code" } = readQuery(request);
    const attempt = this.attempt.read(request);
    const failure = (advice: string): Refusal => new Refusal(400, "You are not signed in", advice);
    if (!attempt || !isSecret(state, attempt.state)) {
      throw failure("This sign-in did not begin in this browser, or began too long ago. Please start again.");
    }
    const grant = code && { code, redirect_uri: this.callbackUrl(request), code_verifier: attempt.verifier };
    const user = grant ? await exchangeCode(this.client, grant) : { error };
    if ("error" in user) throw failure(`GitHub refused: ${user.error.replaceAll("_", " ")}.`);
    return redirect(attempt.next, this.session.set({ ...user, formToken: newSecret() }), this.attempt.clear());
  }

  /** Revokes the token, so that a copy of the cookie is worth nothing either. */
  async end(session: Session): Promise<Reply> {
    await revokeToken(this.client, session.token).catch((error: unknown) => {
      this.context.log.warn({ err: error }, "a user's token could not be revoked");
    });
    return redirect("/", this.session.clear());
  }

  private callbackUrl(request: IncomingMessage): string {
    return (this.publicUrl ?? originOf(request)) + callbackPath;
  }
}

export async function readOwnForm(request: IncomingMessage, session: Session): Promise<Fields> {
  const form = await readForm(request);
  const site = request.headers["sec-fetch-site"] ?? "same-origin";
  if (site === "same-origin" && isSecret(form.token, session.formToken)) return form;
  const advice =
    "It came from another site or an earlier session, so nothing was changed. Reload the page and try again.";
  throw new Refusal(403, "That form was refused", advice);
}
