/** The HTTP server: a list of routes, tried in order. */

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Logger } from "pino";

/** Returns false to leave the request to the next route. */
export type Route = (request: IncomingMessage, response: ServerResponse) => boolean | Promise<boolean>;

export interface Server {
  url: string;
  /** Answers the requests that have begun. */
  close(): Promise<void>;
}

/** `routes` is read afresh for each request, so it may change while the server runs. */
export async function listen(routes: Route[], at: { host: string; port: number }, log: Logger): Promise<Server> {
  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    for (const route of routes) if (await route(request, response)) return;
    sendText(response, 404, "Not found");
  }
  // Longer than the idle time-out of the usual proxies, which would otherwise send a request into a closing connection.
  const server = createServer({ keepAliveTimeout: 65_000, requestTimeout: 30_000 }, (request, response) => {
    response.on("finish", () => server.listening || server.closeIdleConnections());
    handle(request, response).catch((error: unknown) => {
      log.error({ err: error }, "request failed");
      if (response.headersSent) response.destroy();
      else sendText(response, 500, "Something went wrong; the server's log has the cause");
    });
  });
  await once(server.listen(at.port, at.host), "listening").catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === "EADDRINUSE" ? "another program has that port" : cause.code;
    throw new Error(`cannot listen on ${at.host}:${at.port}: ${reason}. Change PORT or HOST.`, { cause });
  });
  return {
    url: localUrl({ ...at, port: (server.address() as AddressInfo).port }),
    close: () => new Promise((resolve) => server.close(() => resolve())),
  };
}

/** Where this machine reaches a server that listens there. */
export function localUrl({ host, port }: { host: string; port: number }): string {
  const name = ["0.0.0.0", "::"].includes(host) ? "localhost" : host;
  return `http://${name.includes(":") ? `[${name}]` : name}:${port}`;
}

export function pathOf(request: IncomingMessage): string {
  return request.url?.split("?")[0] ?? "/";
}

export function sendText(response: ServerResponse, status: number, text: string): true {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
  return true;
}

/** Undefined if it is longer than `maxBytes`. */
export async function readBody(request: IncomingMessage, maxBytes: number): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length <= maxBytes) chunks.push(chunk);
  }
  return length > maxBytes ? undefined : Buffer.concat(chunks).toString();
}
