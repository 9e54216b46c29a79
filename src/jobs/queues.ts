/** One BullMQ queue for each lane, on Redis or else on the database. */

import { once } from "node:events";
import {
  createPostgresBackend,
  createRedisBackend,
  Queue,
  Worker,
  type BackendFactory,
  type Processor,
  type WorkerOptions,
} from "bullmq";
import { Redis } from "ioredis";
import type { Logger } from "pino";
import type { OpenDatabase } from "../store/database.js";
import type { Config } from "./config.js";
import { lanes, type Job, type JobQueue, type Lane } from "./job.js";

export interface Envelope {
  data: unknown;
  /** The webhook that led to this job, directly or through other jobs. */
  deliveryId?: string;
}

export interface Queues {
  byLane: ReadonlyMap<Lane, Queue<Envelope>>;
  forDelivery(deliveryId?: string): JobQueue;
  createWorker(lane: Lane, processor: Processor<Envelope>, options: Partial<WorkerOptions>): Worker<Envelope>;
  close(): Promise<void>;
}

export function attemptsOf(job: Job<unknown>): number {
  return job.attempts ?? 8;
}

/** For when even reporting the failure fails: about five hours, at the longest gap. */
const spareAttempts = 60;

export async function openQueues(config: Config, database: OpenDatabase, log: Logger): Promise<Queues> {
  const backend = config.redisUrl ? await redisBackend(config.redisUrl, log) : await databaseBackend(database);
  const prefix = config.redisPrefix;
  const logError = (error: Error): void => log.warn({ err: error }, "the queue cannot be reached");
  const byLane = new Map<Lane, Queue<Envelope>>();
  for (const lane of Object.keys(lanes) as Lane[]) {
    const options = { connection: backend.forAdding, prefix, streams: { events: { maxLen: 100 } } };
    byLane.set(lane, new Queue<Envelope>(lane, options, backend.create).on("error", logError));
  }
  await Promise.all([...byLane.values()].map((queue) => queue.waitUntilReady()));
  return {
    byLane,
    forDelivery: (deliveryId) => ({
      async add(job, data, { delayMs } = {}) {
        await byLane.get(job.lane)?.add(
          job.name,
          { data, deliveryId },
          {
            deduplication: { id: `${job.name}/${job.key(data)}`, keepLastIfActive: true },
            delay: delayMs,
            attempts: attemptsOf(job) + spareAttempts,
            backoff: { type: "custom" },
            removeOnComplete: true,
            removeOnFail: true,
            stackTraceLimit: 0,
          },
        );
      },
    }),
    createWorker(lane, processor, options) {
      const all = { ...options, connection: backend.forWorking, prefix };
      return new Worker<Envelope>(lane, processor, all, backend.create).on("error", logError);
    },
    async close() {
      await Promise.all([...byLane.values()].map((queue) => queue.close()));
      backend.close();
    },
  };
}

/** BullMQ's types tie each connection to its back end. Both are used alike, so both go by Redis's types. */
interface Backend {
  create: typeof createRedisBackend;
  forAdding: Redis;
  forWorking: Redis;
  close(): void;
}

async function redisBackend(url: string, log: Logger): Promise<Backend> {
  const retryStrategy = (attempt: number): number => Math.min(attempt * 100, 1000);
  // A webhook must fail at once while Redis is away, whereas workers wait for it.
  const forAdding = new Redis(url, { retryStrategy, enableOfflineQueue: false, maxRetriesPerRequest: 0 });
  try {
    await once(forAdding, "ready");
  } catch (error) {
    forAdding.disconnect();
    const { message, code } = error as NodeJS.ErrnoException;
    throw new Error(`cannot reach Redis: ${message || code}`, { cause: error });
  }
  const forWorking = new Redis(url, { retryStrategy, maxRetriesPerRequest: null });
  const connections = [forAdding, forWorking];
  for (const redis of connections) redis.on("error", (error) => log.debug({ err: error }, "Redis cannot be reached"));
  return {
    create: createRedisBackend,
    forAdding,
    forWorking,
    close: () => connections.forEach((redis) => redis.disconnect()),
  };
}

async function databaseBackend(database: OpenDatabase): Promise<Backend> {
  const pool = (await database.openQueuePool()) as unknown as Redis;
  const create = createPostgresBackend as BackendFactory as typeof createRedisBackend;
  return { create, forAdding: pool, forWorking: pool, close() {} };
}
