/**
 * Runs the engine over a pull request's files, on threads that can be stopped. So webhooks are answered meanwhile, and
 * a file that hangs or crashes the engine costs the review that file alone.
 */

import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import type { Change, FetchTallies, Verdict } from "../core/change.js";
import { packagePath } from "./package.js";

/** A thread answers a change with keys to look up, as often as it needs to, and then with the verdict. */
export type Answer = { keys: string[] } | { verdict: Verdict };

export interface JudgeOptions {
  /** Hears why a file was skipped. */
  onFailure(error: unknown): void;
  threadFile?: string;
  /** How long the engine may work without a pause, and as long again for every `largeBytes`. */
  patienceMs?: number;
}

const threads = Math.min(Math.max(2, availableParallelism()), 4);
const largeBytes = 2 * 2 ** 20;
/** Enough to find two faulty files among 3,000. Whatever is still under suspicion then is skipped. */
const mostFailures = 24;

class EngineFailure extends Error {}

/** It has its own threads, because a pool's tasks cannot call back for knowledge, and would wait behind training. */
export class Judge {
  private readonly idle = new Set<Worker>();
  private readonly anyTurn = pLimit(threads);
  /** Keeps a thread free for small pull requests. */
  private readonly largeTurn = pLimit(threads - 1);
  private warming: Promise<unknown> | undefined;

  constructor(private readonly options: JudgeOptions) {}

  /** Starts a thread before the first review needs it. If that fails, the review will meet the failure again. */
  warmUp(): void {
    this.warming = this.takeThread().then(
      (thread) => this.idle.add(thread),
      () => {},
    );
  }

  async review(change: Change, fetchTallies: FetchTallies): Promise<Verdict> {
    const run = (files: Change["files"]): Promise<Verdict> => this.runInTurn({ ...change, files }, fetchTallies);
    try {
      return await run(change.files);
    } catch (error) {
      if (!(error instanceof EngineFailure)) throw error;
      this.options.onFailure(error.cause);
    }
    // If this fails too, no file is to blame.
    await run([]);
    const faulty = new Set(await findFaulty(change.files, run));
    const verdict = await run(change.files.filter((file) => !faulty.has(file)));
    const skipped = [...faulty].map(({ path }) => ({ path, reason: "iffy failed on it, or ran out of time" }));
    return { ...verdict, skipped: [...skipped, ...verdict.skipped] };
  }

  /** For when no review is running. */
  async close(): Promise<void> {
    await this.warming;
    await Promise.all([...this.idle].map((thread) => thread.terminate()));
  }

  private runInTurn(change: Change, fetchTallies: FetchTallies): Promise<Verdict> {
    const bytes = change.files.reduce(
      (sum, file) => sum + (file.bytes?.length ?? 0) + (file.before?.bytes.length ?? 0),
      0,
    );
    const inTurn = (): Promise<Verdict> => this.anyTurn(() => this.run(change, fetchTallies, bytes));
    return bytes > largeBytes ? this.largeTurn(inTurn) : inTurn();
  }

  private async run(change: Change, fetchTallies: FetchTallies, bytes: number): Promise<Verdict> {
    const limitMs = Math.ceil((this.options.patienceMs ?? 20_000) * (1 + bytes / largeBytes));
    const thread = await this.takeThread();
    try {
      let answer = await ask(thread, change, limitMs);
      while ("keys" in answer) answer = await ask(thread, await fetchTallies(answer.keys), limitMs);
      // An idle thread would hold on to the memory that a huge change took, but a new one starts slowly.
      if (bytes <= 4 * largeBytes) this.idle.add(thread);
      return answer.verdict;
    } finally {
      if (!this.idle.has(thread)) await thread.terminate();
    }
  }

  private async takeThread(): Promise<Worker> {
    await this.warming;
    for (const thread of this.idle) if (this.idle.delete(thread)) return thread;
    const file = this.options.threadFile ?? packagePath("dist/runtime/judge-thread.js");
    const thread = new Worker(file, { resourceLimits: { maxOldGenerationSizeMb: 2048 } });
    thread.on("error", () => this.idle.delete(thread));
    await once(thread, "message");
    return thread;
  }
}

async function ask(thread: Worker, question: unknown, limitMs: number): Promise<Answer> {
  thread.postMessage(question);
  try {
    const [answer] = await once(thread, "message", { signal: AbortSignal.timeout(limitMs) });
    return answer as Answer;
  } catch (cause) {
    throw new EngineFailure("the engine failed", { cause });
  }
}

/** By halving. It begins with the whole list, in case the failure was only a passing one. */
async function findFaulty<File>(files: File[], run: (files: File[]) => Promise<unknown>): Promise<File[]> {
  let failures = 0;
  async function search(suspects: File[]): Promise<File[]> {
    try {
      await run(suspects);
      return [];
    } catch (error) {
      if (!(error instanceof EngineFailure)) throw error;
    }
    if (suspects.length <= 1 || ++failures > mostFailures) return suspects;
    const middle = suspects.length >> 1;
    return [...(await search(suspects.slice(0, middle))), ...(await search(suspects.slice(middle)))];
  }
  return search(files);
}
