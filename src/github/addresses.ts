/** Where a GitHub's pages and its API are, on github.com, with data residency (ghe.com) and on Enterprise Server. */

export function webUrlOf(apiUrl: string): string {
  const url = new URL(apiUrl);
  if (isCloud(url.href)) url.hostname = url.hostname.replace(/^api\./, "");
  return url.origin;
}

export function apiUrlOf(webUrl: string): string {
  const { origin, hostname } = new URL(webUrl);
  return isCloud(origin) ? `https://api.${hostname.replace(/^(www|api)\./, "")}` : `${origin}/api/v3`;
}

/** Run by GitHub itself, so it reaches public addresses only. */
export function isCloud(url: string): boolean {
  return /(^|\.)(github|ghe)\.com$/.test(new URL(url).hostname);
}
