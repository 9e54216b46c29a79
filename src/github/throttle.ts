/** Keeps one installation's calls within GitHub's limits, without ever holding up another's. */

import { setTimeout as sleep } from "node:timers/promises";
import { type Headers, RateLimitError } from "./errors.js";

/** A write that would queue for longer gives its worker back to other installations. */
const longestWaitMs = 15_000;
/** Enough to keep writes flowing while others read. */
const mostTurns = 6;

export class Throttle {
  private blockedUntil = 0;
  private limitsInARow = 0;
  private nextWriteAt = 0;
  private turns = 0;

  constructor(
    private readonly writeGapMs: number,
    private readonly backOffMs: number,
  ) {}

  /**
   * For work that reads much before it writes. Gives the function that ends the turn, or undefined if so much is under
   * way that the write would be refused, and the reads wasted.
   */
  takeTurn(): (() => void) | undefined {
    if (this.turns >= mostTurns && this.writeGapMs > 0) return undefined;
    this.turns++;
    return () => this.turns--;
  }

  /** Resolves when the call may be sent. Throws at once while GitHub has asked us to wait. */
  async admit(isWrite: boolean): Promise<void> {
    const now = Date.now();
    if (now < this.blockedUntil) throw new RateLimitError(this.blockedUntil - now);
    if (!isWrite) return;
    const waitMs = Math.max(0, this.nextWriteAt - now);
    if (waitMs > longestWaitMs) throw new RateLimitError(waitMs);
    this.nextWriteAt = now + waitMs + this.writeGapMs;
    if (waitMs > 0) await sleep(waitMs);
  }

  succeeded(): void {
    if (Date.now() >= this.blockedUntil) this.limitsInARow = 0;
  }

  /** Blocks the installation for as long as the reply asks, and gives the error to throw. */
  limited(headers: Headers): RateLimitError {
    const now = Date.now();
    // Calls that were in flight together meet the same limit, and count once.
    if (now >= this.blockedUntil) this.limitsInARow++;
    const waitMs = askedWaitMs(headers) ?? this.backOffMs * 2 ** Math.min(this.limitsInARow - 1, 5);
    this.blockedUntil = Math.max(this.blockedUntil, now + waitMs);
    return new RateLimitError(this.blockedUntil - now);
  }
}

function askedWaitMs(headers: Headers): number | undefined {
  const retryAfter = Number(headers["retry-after"]);
  if (retryAfter >= 0) return retryAfter * 1000;
  const reset = Number(headers["x-ratelimit-reset"]);
  if (headers["x-ratelimit-remaining"] !== "0" || Number.isNaN(reset)) return undefined;
  // The reset is a time on GitHub's clock, which ours need not agree with.
  return Math.max(1000, reset * 1000 - (Date.parse(String(headers["date"])) || Date.now()));
}
