/** Rate limits, metered per installation on the fake's clock. */
import type { FakeGitHub } from "./github.js";
import type { Answer } from "./http.js";

export const defaultLimits = { core: 5000, graphql: 5000, contentPerMinute: 80, contentPerHour: 500 };
export type Limits = typeof defaultLimits;
type Resource = keyof Limits;

export class Meter {
  readonly used: Limits = { core: 0, graphql: 0, contentPerMinute: 0, contentPerHour: 0 };
  private readonly resetAt: Limits = { ...this.used };

  constructor(
    private readonly github: FakeGitHub,
    private readonly limits: Limits,
  ) {}

  /** The refusal that this request gets, if it is over a limit; otherwise it is counted. */
  admit(resource: "core" | "graphql", createsContent: boolean): Answer | undefined {
    const resources: Resource[] = createsContent ? [resource, "contentPerMinute", "contentPerHour"] : [resource];
    for (const name of resources) {
      if (this.resetAt[name] <= this.github.now()) {
        this.used[name] = 0;
        this.resetAt[name] = this.github.now() + (name === "contentPerMinute" ? 60_000 : 3_600_000);
      }
      if (this.used[name] < this.limits[name]) continue;
      const seconds = this.secondsLeft(name);
      return name === resource ? primaryLimit(resource, seconds, 403) : secondaryLimit(seconds, 403);
    }
    for (const name of resources) this.used[name]++;
    return undefined;
  }

  headers(resource: "core" | "graphql"): Record<string, string> {
    return {
      "x-ratelimit-limit": String(this.limits[resource]),
      "x-ratelimit-used": String(this.used[resource]),
      "x-ratelimit-remaining": String(Math.max(0, this.limits[resource] - this.used[resource])),
      "x-ratelimit-reset": resetTime(this.secondsLeft(resource)),
      "x-ratelimit-resource": resource,
    };
  }

  private secondsLeft(resource: Resource): number {
    return Math.ceil((this.resetAt[resource] - this.github.now()) / 1000);
  }
}

export function primaryLimit(resource: string, seconds: number, status: number): Answer {
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": resetTime(seconds) };
  const message = "API rate limit exceeded for installation.";
  if (resource.startsWith("graphql")) return { headers, json: { errors: [{ type: "RATE_LIMITED", message }] } };
  return { status, headers, json: { message } };
}

export function secondaryLimit(seconds: number | undefined, status: number): Answer {
  const message = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.";
  return { status, headers: seconds === undefined ? {} : { "retry-after": String(seconds) }, json: { message } };
}

function resetTime(seconds: number): string {
  return String(Math.ceil(Date.now() / 1000) + seconds);
}
