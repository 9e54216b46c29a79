/** The one thread pool, for the command line and the App. Threads start on first use and end when idle. */

import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import { packagePath } from "./package.js";
import type * as tasks from "./tasks.js";

export type TaskName = keyof typeof tasks;
export type TaskInput<Name extends TaskName> = Parameters<(typeof tasks)[Name]>[0];
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<(typeof tasks)[Name]>>;

/** Each thread holds about 100 MB, and past this many the calling thread cannot feed them. */
const MOST_DEFAULT_THREADS = 8;
const IDLE_MS = 60_000;

export class Threads {
  private pool: Promise<Piscina> | undefined;

  /** With a count of 0, tasks run on the calling thread. */
  constructor(
    readonly count = defaultThreadCount(),
    private readonly filename = packagePath("dist/runtime/tasks.js"),
  ) {}

  get isStarted(): boolean {
    return this.pool !== undefined;
  }

  /** `signal` ends the task's thread. */
  async run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    signal?: AbortSignal,
  ): Promise<TaskOutput<Name>> {
    if (this.count === 0) {
      const task = (await import("./tasks.js"))[name] as (input: unknown) => Promise<unknown>;
      return (await task(input)) as TaskOutput<Name>;
    }
    this.pool ??= import("piscina").then(
      ({ Piscina }) =>
        new Piscina({
          filename: this.filename,
          minThreads: 0,
          maxThreads: this.count,
          idleTimeout: IDLE_MS,
          // A thread with its next task at hand does not wait while the calling thread is busy.
          concurrentTasksPerWorker: 2,
          recordTiming: false,
        }),
    );
    return (await (await this.pool).run(input, { name, signal })) as TaskOutput<Name>;
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await (await pool)?.destroy();
  }
}

function defaultThreadCount(): number {
  const text = process.env.IFFY_THREADS;
  if (!text) return Math.min(availableParallelism(), MOST_DEFAULT_THREADS);
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`IFFY_THREADS must be a whole number from 1 up, not "${text}"`);
  return Number(text);
}
