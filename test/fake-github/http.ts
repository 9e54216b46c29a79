/** What routes are given and what they return. */
import type { IncomingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";
import type { FakeGitHub } from "./github.js";
import type { Installation } from "./installation.js";
import type { Permissions, User } from "./records.js";
import type { Repository } from "./repository.js";

export interface Token {
  installation: Installation;
  permissions: Permissions;
  repositoryIds?: number[];
  expiresAt: number;
}

/** `token`, `user` and `repository` are set where the route's access and path call for them. */
export interface Request {
  github: FakeGitHub;
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  params: Record<string, string>;
  // oxlint-disable-next-line typescript/no-explicit-any -- the OpenAPI description has checked it
  body: any;
  token: Token;
  user: User;
  repository: Repository;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  /** Completed and checked against the description. */
  json?: unknown;
  /** Sent as it is. */
  raw?: string | Buffer | Readable;
  /** Edits the JSON text, for numbers that JavaScript cannot hold. */
  rewrite?: (text: string) => string;
}

export interface Route {
  /** "app" takes a JWT, "user" a user's token, and "contents=read" an installation token with that permission. */
  access: "anyone" | "app" | "user" | `${string}=${"read" | "write"}`;
  handle(request: Request): Answer | Promise<Answer>;
}

/** By OpenAPI operation id. */
export type Routes = Record<string, Route>;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly details: { errors?: unknown[]; headers?: Record<string, string> } = {},
  ) {
    super(message);
  }
}

export function found<T>(value: T | undefined | null | false): T {
  if (!value) throw new Refusal(404, "Not Found");
  return value;
}

export function pageSize({ url }: Request): number {
  return Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
}

export function link({ url }: Request, rel: string, parameter: string, value: number): string {
  const target = new URL(url);
  target.searchParams.set(parameter, String(value));
  return `<${target.href}>; rel="${rel}"`;
}

/** One page of a list, bare or under `key` beside its total. */
export function paged<T>(request: Request, items: T[], view: (item: T) => unknown, key?: string): Answer {
  const [size, page] = [pageSize(request), Number(request.url.searchParams.get("page") ?? 1)];
  const last = Math.ceil(items.length / size);
  const shown = items.slice((page - 1) * size, page * size).map(view);
  return {
    json: key ? { total_count: items.length, [key]: shown } : shown,
    headers:
      page < last ? { link: `${link(request, "next", "page", page + 1)}, ${link(request, "last", "page", last)}` } : {},
  };
}
