/**
 * Runs the engine over a pull request's files, on threads that can be stopped. So webhooks are answered meanwhile, and
 * a file that hangs or crashes the engine costs the review that file alone.
 */

import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import pLimit from "p-limit";
import { Piscina } from "piscina";
import type { Change, FetchTallies, Verdict } from "../core/change.js";
import { packagePath } from "./package.js";

/** The thread sends keys through `port`, and gets their tallies, or null if they cannot be had. */
export interface JudgeTask {
  change: Change;
  port: MessagePort;
}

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

/** Not on the threads that training uses: those take two tasks at a time, and so cannot be stopped for one. */
export class Judge {
  private pool: Piscina<JudgeTask, Verdict> | undefined;
  private readonly anyTurn = pLimit(threads);
  /** Keeps a thread free for small pull requests. */
  private readonly largeTurn = pLimit(threads - 1);

  constructor(private readonly options: JudgeOptions) {}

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

  async close(): Promise<void> {
    await this.pool?.destroy();
  }

  private runInTurn(change: Change, fetchTallies: FetchTallies): Promise<Verdict> {
    const bytes = change.files.reduce(
      (sum, file) => sum + (file.bytes?.length ?? 0) + (file.before?.bytes.length ?? 0),
      0,
    );
    const limitMs = (this.options.patienceMs ?? 20_000) * (1 + bytes / largeBytes);
    const inTurn = (): Promise<Verdict> => this.anyTurn(() => this.run(change, fetchTallies, limitMs));
    return bytes > largeBytes ? this.largeTurn(inTurn) : inTurn();
  }

  private async run(change: Change, fetchTallies: FetchTallies, limitMs: number): Promise<Verdict> {
    this.pool ??= new Piscina({
      filename: this.options.threadFile ?? packagePath("dist/runtime/judge-thread.js"),
      minThreads: 1,
      maxThreads: threads,
      idleTimeout: 60_000,
      resourceLimits: { maxOldGenerationSizeMb: 2048 },
      recordTiming: false,
    }).on("error", (error) => this.options.onFailure(error));

    const { port1: own, port2: port } = new MessageChannel();
    const stop = new AbortController();
    const startClock = (): NodeJS.Timeout => setTimeout(() => stop.abort("the engine ran out of time"), limitMs);
    let clock = startClock();
    let fetchError: unknown;
    async function answer(keys: string[]): Promise<void> {
      // A slow database is not the file's fault.
      clearTimeout(clock);
      const tallies = await fetchTallies(keys).catch((error: unknown) => void (fetchError = error));
      clock = startClock().unref();
      own.postMessage(tallies ?? null);
    }
    own.on("message", (keys: string[]) => void answer(keys));
    try {
      return await this.pool.run({ change, port }, { transferList: [port], signal: stop.signal });
    } catch (cause) {
      throw fetchError ?? new EngineFailure("the engine failed", { cause });
    } finally {
      clearTimeout(clock);
      own.close();
    }
  }
}

/** Halves a list on which `run` has failed. */
async function findFaulty<File>(files: File[], run: (files: File[]) => Promise<unknown>): Promise<File[]> {
  let failures = 0;
  async function search(suspects: File[]): Promise<File[]> {
    if (suspects.length === 1 || ++failures > mostFailures) return suspects;
    const middle = suspects.length >> 1;
    const faulty: File[] = [];
    for (const half of [suspects.slice(0, middle), suspects.slice(middle)]) {
      try {
        await run(half);
      } catch (error) {
        if (!(error instanceof EngineFailure)) throw error;
        faulty.push(...(await search(half)));
      }
    }
    return faulty;
  }
  return search(files);
}
