/** Streams the blobs that training or an audit needs: from the tarball if they are many, otherwise one by one. */

import { Readable } from "node:stream";
import { limits } from "../core/source/limits.js";
import type { Octokit, RepositoryName } from "../github/client.js";
import { readBlob } from "../github/contents.js";
import { unlessMissing } from "../github/errors.js";
import { streamBlobs } from "../github/snapshots.js";

/** Fetching more blobs than this one by one would use up the rate limit. */
const mostSingleBlobs = 100;

/** Gives no bytes for a submodule. Without the repository's `fileCount`, the tarball is never used. */
export async function* download<Wanted extends { sha: string; paths: string[] }>(
  { octokit, name, commitSha }: { octokit: Octokit; name: RepositoryName; commitSha?: string },
  missing: Wanted[],
  fileCount: number | undefined,
  stopping: AbortSignal,
): AsyncGenerator<Wanted & { bytes?: Uint8Array }> {
  const left = new Map<string, Wanted[]>();
  for (const wanted of missing) left.set(wanted.sha, [...(left.get(wanted.sha) ?? []), wanted]);

  if (commitSha && fileCount !== undefined && left.size > Math.min(mostSingleBlobs, fileCount / 2)) {
    const shas = new Map(missing.flatMap(({ sha, paths }) => paths.map((path) => [path, sha])));
    const filter = {
      // Its line ends may have doubled.
      mayHave: (path: string, size: number) => left.has(shas.get(path) ?? "") && size <= 2 * limits.fileBytes,
      has: (sha: string) => left.has(sha),
    };
    for await (const { sha, bytes } of streamBlobs(octokit, name, commitSha, filter, stopping)) {
      for (const wanted of left.get(sha) ?? []) yield { ...wanted, bytes };
      left.delete(sha);
      if (left.size === 0) break;
    }
  }
  const fetched = Readable.from(left).map(
    async ([sha, group]: [string, Wanted[]]) => {
      const bytes = await unlessMissing(readBlob(octokit, name, sha, limits.fileBytes));
      return group.map((wanted) => ({ ...wanted, bytes }));
    },
    { concurrency: 5 },
  );
  for await (const files of fetched) yield* files as (Wanted & { bytes?: Uint8Array })[];
}

export async function* batches<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  weigh: (item: Item) => number,
  fullWeight: number,
): AsyncGenerator<Item[]> {
  let batch: Item[] = [];
  let weight = 0;
  for await (const item of items) {
    batch.push(item);
    weight += weigh(item);
    if (weight < fullWeight) continue;
    yield batch;
    [batch, weight] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
