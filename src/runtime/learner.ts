/** Learns files for the App, on threads that can be stopped: one that hangs or crashes the engine teaches nothing. */

import pLimit, { type LimitFunction } from "p-limit";
import type { FileBytes, LearntFile } from "./tasks.js";
import { Threads } from "./threads.js";

export class Learner {
  /** So that the time spent waiting for a thread does not count. */
  private readonly turn: LimitFunction;

  constructor(
    private readonly onFailure: (error: unknown) => void,
    readonly threads = new Threads(),
    private readonly patienceMs = 60_000,
  ) {
    this.turn = pLimit(threads.count);
  }

  /** One result for each file, in order: undefined for one that teaches nothing, such as a binary one. */
  async learn(files: FileBytes[]): Promise<(LearntFile | undefined)[]> {
    try {
      return await this.run(files);
    } catch {
      // If this fails too, no file is to blame.
      await this.run([]);
    }
    const results: (LearntFile | undefined)[] = [];
    for (const file of files) results.push((await this.run([file]).catch(this.onFailure))?.[0]);
    return results;
  }

  private async run(files: FileBytes[]): Promise<(LearntFile | undefined)[]> {
    const results = await this.turn(() => this.threads.run("learn", files, AbortSignal.timeout(this.patienceMs)));
    return results.map((result) => ("facts" in result ? result : undefined));
  }
}
