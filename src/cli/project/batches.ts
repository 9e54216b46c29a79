/** Feeds files to a task in batches, on other threads where there is enough work to pay for starting them. */

import type { FileBytes } from "../../runtime/tasks.js";
import { Threads } from "../../runtime/threads.js";

const BATCH_BYTES = 512 * 1024;
/** A new thread needs about as long to load the grammar and warm up as this much source takes to learn. */
const BYTES_WORTH_THREADS = 8 * 1024 * 1024;
const BATCHES_PER_THREAD = 4;

const callingThread = new Threads(0);

/** Reads `files` no further ahead than the threads need. Batches may finish in any order. */
export async function inBatches<File extends FileBytes>(
  files: Iterable<File>,
  threads: Threads,
  work: (batch: File[], threads: Threads) => Promise<void>,
): Promise<void> {
  const batches = batchesOf(files);
  const first: File[][] = [];
  let firstBytes = 0;
  while (threads.count > 1 && firstBytes < BYTES_WORTH_THREADS) {
    const { value: batch } = batches.next();
    if (!batch) break;
    first.push(batch);
    for (const { bytes } of batch) firstBytes += bytes.length;
  }
  const chosen = firstBytes < BYTES_WORTH_THREADS ? callingThread : threads;

  async function feed(): Promise<void> {
    for (let batch; (batch = first.shift() ?? batches.next().value);) await work(batch, chosen);
  }
  await Promise.all(Array.from({ length: chosen.count * BATCHES_PER_THREAD || 1 }, feed));
}

function* batchesOf<File extends FileBytes>(files: Iterable<File>): Generator<File[], undefined> {
  let batch: File[] = [];
  let bytes = 0;
  for (const file of files) {
    batch.push(file);
    bytes += file.bytes.length;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
