/** What is not the API: the pages for signing in, registering an App and installing it, and tarball downloads. */
import { createHash, randomBytes } from "node:crypto";
import type { Readable } from "node:stream";
import { z } from "zod";
import type { FakeGitHub } from "../github.js";
import { found, Refusal, type Answer, type Request } from "../http.js";

const Manifest = z.strictObject({
  name: z.string().max(34).optional(),
  description: z.string().optional(),
  url: z.url(),
  hook_attributes: z.strictObject({ url: z.url(), active: z.boolean().optional() }),
  redirect_url: z.url(),
  callback_urls: z.array(z.url()).max(10).default([]),
  setup_url: z.url().optional(),
  setup_on_update: z.boolean().optional(),
  request_oauth_on_install: z.boolean().optional(),
  public: z.boolean().default(true),
  default_permissions: z.record(z.string(), z.enum(["read", "write"])),
  default_events: z.array(z.string().refine((event) => !["installation", "installation_repositories"].includes(event))),
});

export interface Registration {
  manifest: z.infer<typeof Manifest>;
  owner: string;
}

type Fields = Record<string, string>;
type Page = (request: Request, fields: Fields, match: string[]) => Answer | Promise<Answer>;

const pages: [RegExp, Page][] = [
  [/^GET \/login\/oauth\/authorize$/, () => form("Sign in to GitHub", "login")],
  [/^POST \/login\/oauth\/authorize$/, authorize],
  [/^POST \/login\/oauth\/access_token$/, exchangeCode],
  [/^POST (?:\/organizations\/([^/]+))?\/settings\/apps\/new$/, reviewManifest],
  [/^GET \/apps\/[^/]+\/installations\/new$/, () => form("Install", "account")],
  [/^POST \/apps\/([^/]+)\/installations\/new$/, install],
  [/^GET \/codeload$/, download],
  [/^GET \/favicon.ico$/, () => ({ status: 204 })],
];

export function findPage(request: Request): (() => Answer | Promise<Answer>) | undefined {
  const { method, url, headers, body } = request;
  for (const [pattern, page] of pages) {
    const match = pattern.exec(`${method} ${url.pathname}`);
    if (!match) continue;
    const posted = headers["content-type"]?.includes("json")
      ? JSON.parse(body)
      : Object.fromEntries(new URLSearchParams(body));
    return () => page(request, { ...Object.fromEntries(url.searchParams), ...posted }, match);
  }
  return undefined;
}

export function registerApp(github: FakeGitHub, { manifest, owner }: Registration): void {
  github.webhookUrl = manifest.hook_attributes.url;
  github.webhooks.active = manifest.hook_attributes.active ?? true;
  Object.assign(github.app, {
    owner,
    slug: (manifest.name ?? "app").toLowerCase().replace(/\W+/g, "-"),
    permissions: manifest.default_permissions,
    events: manifest.default_events,
    callbackUrls: manifest.callback_urls,
    setupUrl: manifest.setup_url,
    public: manifest.public,
  });
}

function authorize({ github }: Request, fields: Fields): Answer {
  const { clientId, callbackUrls } = github.app;
  found(fields.client_id === clientId);
  if (!callbackUrls.includes(fields.redirect_uri!))
    throw new Refusal(400, "The redirect_uri is not associated with this application.");
  return redirect(fields.redirect_uri!, { code: github.issueCode(fields, 600_000), state: fields.state });
}

/** Failures come with status 200, and everything is form-encoded unless JSON is asked for. */
function exchangeCode({ github, headers }: Request, fields: Fields): Answer {
  const send = (json: object): Answer =>
    headers.accept?.includes("json") ? { json } : { raw: new URLSearchParams(json as Fields).toString() };
  if (fields.client_id !== github.app.clientId || fields.client_secret !== github.app.clientSecret)
    return send({ error: "incorrect_client_credentials" });
  const grant = github.readCode<Fields>(fields.code!);
  const challenge = fields.code_verifier && createHash("sha256").update(fields.code_verifier).digest("base64url");
  if (!grant || grant.code_challenge !== challenge) return send({ error: "bad_verification_code" });
  if ((fields.redirect_uri ?? grant.redirect_uri) !== grant.redirect_uri)
    return send({ error: "redirect_uri_mismatch" });
  const [access_token, refresh_token] = ["ghu_", "ghr_"].map((prefix) => prefix + randomBytes(18).toString("hex"));
  github.userTokens.set(access_token!, { user: github.user(grant.login!), expiresAt: github.now() + 28_800_000 });
  return send({
    access_token,
    expires_in: 28_800,
    refresh_token,
    refresh_token_expires_in: 15_897_600,
    scope: "",
    token_type: "bearer",
  });
}

function reviewManifest({ github }: Request, fields: Fields, [, owner = "maintainer"]: string[]): Answer {
  if (fields.manifest) {
    const manifest = Manifest.parse(JSON.parse(fields.manifest));
    const pending = github.issueCode({ manifest, owner }, 3_600_000);
    return form("Create GitHub App", "name", `<input type="hidden" name="pending" value="${pending}">`);
  }
  const { manifest } = found(github.readCode<Registration>(fields.pending!));
  const code = github.issueCode({ manifest: { ...manifest, name: fields.name || manifest.name }, owner }, 3_600_000);
  return redirect(manifest.redirect_url, { code, state: fields.state });
}

async function install({ github }: Request, fields: Fields, [, slug]: string[]): Promise<Answer> {
  found(slug === github.app.slug && (github.app.public || fields.account === github.app.owner));
  const { id } = await github.install(fields.account!);
  if (!github.app.setupUrl) return { raw: "Installed" };
  return redirect(github.app.setupUrl, { installation_id: String(id), setup_action: "install" });
}

function download({ github, headers }: Request, fields: Fields): Answer {
  if (headers.authorization) github.violations.push("A token was sent to a tarball's download link");
  const archive = found(github.readCode<() => Readable>(fields.token!, { consume: false }));
  return { raw: archive(), headers: { "content-type": "application/x-gzip" } };
}

/** A page with one field, which posts to its own address. */
function form(action: string, field: string, hidden = ""): Answer {
  const raw = `<!doctype html><title>${action}</title><form method="post">${hidden}
    <label>${field} <input name="${field}"></label> <button>${action}</button></form>`;
  return { raw, headers: { "content-type": "text/html; charset=utf-8" } };
}

function redirect(target: string, query: Record<string, string | undefined>): Answer {
  const url = new URL(target);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  return { status: 302, headers: { location: url.href } };
}
