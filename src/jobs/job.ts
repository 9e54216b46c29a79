/** What a job is, and what it is given. Any job can run twice or die anywhere, so each must be safe to repeat. */

import type { Logger } from "pino";
import type { GitHub } from "../github/client.js";
import type { Judge } from "../runtime/judge.js";
import type { Learner } from "../runtime/learner.js";
import type { Database } from "../store/database.js";
import type { Config, Credentials } from "./config.js";
import type { Metrics } from "./metrics.js";

/**
 * How many jobs of each lane one process runs at once. Lanes are separate queues, so none can starve another.
 * A review mostly waits for GitHub, so it takes this many to keep a core at work.
 */
export const lanes = { reviews: 32, pushes: 4, training: 2, audits: 1, chores: 8 };
export type Lane = keyof typeof lanes;

/**
 * If `Data` has an `installationId`, the job waits out that installation's rate limit, and is dropped while the
 * installation is suspended.
 */
export interface Job<Data = Record<string, never>> {
  name: string;
  lane: Lane;
  /**
   * Jobs with one key run one at a time, and one that is added while another waits is dropped. So `Data` names things,
   * and the job reads their state when it starts.
   */
  key(data: Data): string;
  run(data: Data, context: Context): Promise<void>;
  /** Tells people that the last attempt failed. If this fails too, the job is tried again. */
  onFinalFailure?(data: Data, context: Context, error: unknown): Promise<void>;
  /** 8 by default, which spans about four minutes. */
  attempts?: number;
  /** Makes it periodic, with `{}` as its data. */
  everySeconds?(config: Config): number;
  runsWhileSuspended?: boolean;
}

export interface Context {
  config: Config;
  credentials: Credentials;
  database: Database;
  github: GitHub;
  judge: Judge;
  learner: Learner;
  queue: JobQueue;
  log: Logger;
  metrics: Metrics;
  now(this: void): Date;
  /** Aborted when the process is asked to stop. A long job should then throw, which uses up no attempt. */
  stopping: AbortSignal;
}

export interface JobQueue {
  /** Resolves once the job is stored. */
  add<Data>(job: Job<Data>, data: Data, options?: { delayMs?: number }): Promise<void>;
}

/** Thrown by a job to run again later, without using up an attempt. */
export class Postponed extends Error {
  constructor(readonly delayMs: number) {
    super("postponed");
  }
}
