/** Runs jobs: retries them, waits out rate limits, reports those that keep failing, and starts the periodic ones. */

import { DelayedError, UnrecoverableError, type Job as StoredJob } from "bullmq";
import { RateLimitError } from "../github/errors.js";
import { findInstallation, pauseInstallation } from "../store/installations.js";
import { claimTurn } from "../store/schedules.js";
import { lanes, Postponed, type Context, type Job, type Lane } from "./job.js";
import { attemptsOf, type Envelope, type Queues } from "./queues.js";

const longestRetryMs = 300_000;

/** A job whose worker has died this often is taken to be the cause. */
const mostStalls = 5;

/** Returns the function that stops them, once their running jobs have ended. */
export function startWorkers(jobs: readonly Job<unknown>[], queues: Queues, context: Context): () => Promise<void> {
  const { retryMs, stalledMs } = context.config.timing;

  async function process(stored: StoredJob<Envelope>, token?: string): Promise<void> {
    const job = jobs.find(({ name }) => name === stored.name);
    if (!job) throw new Error(`this version has no job named ${stored.name}`);
    const { data, deliveryId } = stored.data;
    const log = context.log.child({ job: job.name, key: job.key(data), deliveryId });
    try {
      await attempt(job, stored, { ...context, log, queue: queues.forDelivery(deliveryId) });
    } catch (error) {
      if (!(error instanceof Postponed)) throw error;
      log.info({ delayMs: error.delayMs }, "job postponed");
      await stored.moveToDelayed(Date.now() + error.delayMs, token);
      throw new DelayedError();
    }
  }

  const workers = Object.entries(lanes).map(([lane, concurrency]) =>
    queues.createWorker(lane as Lane, process, {
      concurrency,
      lockDuration: stalledMs,
      stalledInterval: stalledMs,
      // BullMQ would drop the job unannounced.
      maxStalledCount: 2 * mostStalls,
      runRetryDelay: retryMs,
      settings: { backoffStrategy: (attemptsMade) => Math.min(retryMs * 2 ** (attemptsMade - 1), longestRetryMs) },
    }),
  );
  const stopSchedule = schedule(context.config.timing.manualPolls ? [] : jobs, context);
  return async () => {
    await stopSchedule();
    await Promise.all(workers.map((worker) => worker.close()));
  };
}

async function attempt(job: Job<unknown>, stored: StoredJob<Envelope>, context: Context): Promise<void> {
  const { data } = stored.data;
  const count = (outcome: string): void => context.metrics.jobs.inc({ job: job.name, outcome });
  const keepsStalling = stored.stalledCounter >= mostStalls;
  const startedAt = Date.now();
  try {
    await withinRateLimit(job, data, context, async () => {
      if (keepsStalling) throw new Error(`its worker died ${mostStalls} times`);
      await job.run(data, context);
    });
    count("done");
    context.log[stored.data.deliveryId ? "info" : "debug"]({ durationMs: Date.now() - startedAt }, "job done");
  } catch (error) {
    if (error instanceof Postponed || context.stopping.aborted) {
      count("postponed");
      throw error instanceof Postponed ? error : new Postponed(0);
    }
    if (!keepsStalling && stored.attemptsMade + 1 < attemptsOf(job)) {
      count("retried");
      context.log.warn({ err: error, attempt: stored.attemptsMade + 1 }, "job failed, and will be tried again");
      throw error;
    }
    count("failed");
    context.log.error({ err: error }, "job failed");
    await withinRateLimit(job, data, context, async () => job.onFinalFailure?.(data, context, error));
    throw new UnrecoverableError();
  }
}

/** The limit is kept in the database, so that one worker's refusal holds back every worker, for that installation only. */
async function withinRateLimit(
  job: Job<unknown>,
  data: unknown,
  { database }: Context,
  work: () => Promise<void>,
): Promise<void> {
  const { installationId } = data as { installationId?: number };
  const installation = installationId === undefined ? undefined : await findInstallation(database, installationId);
  if (installation?.suspended && !job.runsWhileSuspended) return;
  const waitMs = (installation?.pausedUntil?.getTime() ?? 0) - Date.now();
  if (waitMs > 0) throw new Postponed(waitMs);
  try {
    await work();
  } catch (error) {
    if (!(error instanceof RateLimitError)) throw error;
    if (installation) await pauseInstallation(database, installation.id, new Date(Date.now() + error.retryAfterMs));
    throw new Postponed(error.retryAfterMs);
  }
}

/** A timer, because BullMQ's own schedules would vanish with an emptied Redis. */
function schedule(jobs: readonly Job<unknown>[], { config, database, queue, log, now }: Context): () => Promise<void> {
  async function startDueJobs(): Promise<void> {
    for (const job of jobs) {
      const gapSeconds = job.everySeconds?.(config);
      if (gapSeconds && (await claimTurn(database, job.name, now(), gapSeconds))) await queue.add(job, {});
    }
  }
  let running: Promise<void> | undefined;
  function tick(): void {
    running ??= startDueJobs()
      .catch((error: unknown) => log.warn({ err: error }, "periodic jobs could not be started"))
      .finally(() => (running = undefined));
  }
  tick();
  const timer = setInterval(tick, Math.min(config.pollSeconds * 250, 60_000));
  return async () => {
    clearInterval(timer);
    await running;
  };
}
