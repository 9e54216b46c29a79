/** The dashboard's addresses. */

/** Both are registered with the App on GitHub. */
export const callbackPath = "/login/callback";
export const installedPath = "/installed";

export type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

export function accountPath({ name }: { name: string }, page: string, query: Query = {}): string {
  return withQuery(`/${encodeURIComponent(name)}/${page}`, query);
}

/** `path` if it stays on this server. Browsers read `//host` and `/\host` as another, and skip tabs to get there. */
export function localPath(path: string | undefined): string {
  return path && /^\/(?![/\\])[!-~]*$/.test(path) ? path : "/";
}
