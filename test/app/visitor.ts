/** Someone at the dashboard without a browser: cookies are kept, and redirects are left to the test. */
import type { FakeGitHub } from "../fake-github/index.js";

export class Visitor {
  readonly cookies = new Map<string, string>();

  constructor(private readonly base: string) {}

  get(path: string) {
    return this.request(path, {});
  }

  post(path: string, fields: Record<string, string>, headers: Record<string, string> = {}) {
    return this.request(path, { method: "POST", body: new URLSearchParams(fields) }, headers);
  }

  /** Posts as one of the dashboard's own forms would. */
  async submit(path: string, fields: Record<string, string> = {}) {
    const home = await this.get("/");
    const { html } = home.location ? await this.get(home.location) : home;
    return this.post(path, { token: fieldOf(html, "token"), ...fields });
  }

  private async request(path: string, init: RequestInit, headers: Record<string, string> = {}) {
    const cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
    const response = await fetch(new URL(path, this.base), {
      ...init,
      redirect: "manual",
      headers: { cookie, ...headers },
    });
    for (const header of response.headers.getSetCookie()) {
      const [name = "", value] = header.split(";")[0]!.split("=");
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    const html = await response.text();
    const text = unescape(html.replace(/<\/?(code|mark|a|strong)\b[^>]*>/g, "").replace(/(<[^>]*>\s*)+/g, " "));
    return {
      status: response.status,
      headers: response.headers,
      location: response.headers.get("location") ?? "",
      html,
      text,
    };
  }
}

export async function signIn({ app, github }: { app: { url: string }; github: FakeGitHub }, login: string, next = "/") {
  const callback = `${app.url}/login/callback`;
  if (!github.app.callbackUrls.includes(callback)) github.app.callbackUrls.push(callback);
  const visitor = new Visitor(app.url);
  const atGitHub = await visitor.get(`/login?${new URLSearchParams({ next }).toString()}`);
  const back = await visitor.post(atGitHub.location, { login });
  return Object.assign(visitor, { landing: await visitor.get(back.location) });
}

export function fieldOf(html: string, name: string): string {
  return unescape(new RegExp(`name="${name}" value="([^"]*)"`).exec(html)?.[1] ?? "");
}

function unescape(html: string): string {
  return html.replaceAll("&quot;", '"').replaceAll("&lt;", "<").replaceAll("&amp;", "&");
}
