/** What a page handler returns, and how it is sent. Pages hold no script and load nothing from elsewhere. */

import type { IncomingMessage, ServerResponse } from "node:http";
import type { VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import { readBody } from "../server.js";
import { Notice } from "./document.js";

export interface Reply {
  status: number;
  headers: Record<string, string | string[]>;
  body?: string;
}

/** Ends a request with a page that says why. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly title: string,
    advice: string,
  ) {
    super(advice);
  }
}

export const contentPolicy =
  "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'";

const usualHeaders = {
  "content-security-policy": `${contentPolicy}; form-action 'self'`,
  "cache-control": "no-store",
  // With "no-referrer", browsers would also leave the Origin out of our own forms.
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

export function page(content: VNode, status = 200, headers: Reply["headers"] = {}): Reply {
  const body = `<!doctype html>${renderToString(content)}`;
  return { status, headers: { "content-type": "text/html; charset=utf-8", ...headers }, body };
}

export function redirect(location: string, ...cookies: string[]): Reply {
  return { status: 303, headers: { location, "set-cookie": cookies } };
}

function refusalPage({ status, title, message }: Refusal): Reply {
  return page(
    <Notice title={title}>
      <p>{message}</p>
      <p>
        <a href="/">Back to the start</a>
      </p>
    </Notice>,
    status,
  );
}

export async function send(response: ServerResponse, handle: () => Reply | Promise<Reply>): Promise<true> {
  let reply: Reply;
  try {
    reply = await handle();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    reply = refusalPage(error);
  }
  response.writeHead(reply.status, { ...usualHeaders, ...reply.headers }).end(reply.body);
  return true;
}

export type Fields = Record<string, string | undefined>;

export function readQuery(request: IncomingMessage): Fields {
  return parseFields(/\?(.*)/.exec(request.url ?? "")?.[1] ?? "");
}

export async function readForm(request: IncomingMessage): Promise<Fields> {
  const body = await readBody(request, 64 * 1024);
  if (body === undefined) throw new Refusal(413, "That is too long", "A form may hold up to 64 KiB.");
  return parseFields(body);
}

/** An empty field counts as absent. NUL goes because Postgres refuses it in any text. */
function parseFields(text: string): Fields {
  const fields = [...new URLSearchParams(text)].map(([name, value]) => [name, value.replaceAll("\0", "").trim()]);
  return Object.fromEntries(fields.filter(([, value]) => value));
}

/** The address in the browser, as far as the request tells. Anyone can set it, so it only ever leads back to them. */
export function originOf({ headers }: IncomingMessage): string {
  const first = (header: string | string[] | undefined): string | undefined =>
    String(header ?? "").split(",")[0] || undefined;
  const scheme = first(headers["x-forwarded-proto"]) === "https" ? "https" : "http";
  return `${scheme}://${first(headers["x-forwarded-host"]) ?? headers.host}`;
}
