/** Failures on demand. A route is an OpenAPI operation id, "graphql/" and a call's first field, or "*" for any. */
import type { Request } from "./http.js";
import { isOperation } from "./openapi.js";

const usualFaults = [
  "server-error",
  "stored-then-502",
  "drop",
  "stored-then-drop",
  "hang",
  "primary-limit",
  "secondary-limit",
] as const;
export type Fault = (typeof usualFaults)[number] | "secondary-limit-no-header";
type Hook = (request: Request) => unknown;
type Plan<T> = { route: string; what: T }[];

export class Faults {
  /** How long a rate limit made here asks the caller to wait. */
  retryAfterSeconds = 1;
  /** How long "hang" waits before its 502. GitHub cuts a request off after 10 s. */
  hangMs = 10_000;
  injected = 0;
  private planned: Plan<Fault> = [];
  private hooks: Record<"before" | "after", Plan<Hook>> = { before: [], after: [] };
  private draw?: () => Fault | undefined;

  next(route: string, fault: Fault, times = 1): void {
    for (let i = 0; i < times; i++) this.planned.push({ route: checked(route), what: fault });
  }

  random(options: { rate: number; seed?: number; kinds?: Fault[]; retryAfterSeconds?: number; hangMs?: number }): void {
    const { rate, kinds = usualFaults } = options;
    let state = options.seed || 1;
    const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
    this.retryAfterSeconds = options.retryAfterSeconds ?? this.retryAfterSeconds;
    this.hangMs = options.hangMs ?? this.hangMs;
    this.draw = () => (random() < rate ? kinds[Math.floor(random() * kinds.length)] : undefined);
  }

  /** Runs once, before the next such request is handled. A hook may add itself again. */
  before(route: string, hook: Hook): void {
    this.hooks.before.push({ route: checked(route), what: hook });
  }

  /** Runs once, when the next such request has taken effect and is not yet answered. */
  after(route: string, hook: Hook): void {
    this.hooks.after.push({ route: checked(route), what: hook });
  }

  clear(): void {
    this.planned = [];
    this.hooks = { before: [], after: [] };
    this.draw = undefined;
  }

  take(route: string): Fault | undefined {
    const fault = takeFrom(this.planned, route) ?? this.draw?.();
    if (fault) this.injected++;
    return fault;
  }

  async runHook(when: "before" | "after", route: string, request: Request): Promise<void> {
    await takeFrom(this.hooks[when], route)?.(request);
  }
}

function takeFrom<T>(plan: Plan<T>, route: string): T | undefined {
  const index = plan.findIndex((entry) => entry.route === route || entry.route === "*");
  return index < 0 ? undefined : plan.splice(index, 1)[0]!.what;
}

/** A misspelt route would make a test pass without ever meeting its fault. */
export function checked(route: string): string {
  if (
    route === "*" ||
    /^graphql\/(nodes?|repository|updatePullRequestReviewComment)$/.test(route) ||
    isOperation(route)
  )
    return route;
  throw new Error(`The fake GitHub has no route "${route}"; see spec/extract.ts for the names`);
}
