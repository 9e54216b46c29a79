/** Reads many files of a commit into memory, in few calls and up to a limit. */

import pLimit from "p-limit";
import { limits } from "../core/source/limits.js";
import type { Octokit, RepositoryName } from "./client.js";
import { readBlob, readFile } from "./contents.js";
import { unlessMissing } from "./errors.js";
import { listBlobs, streamBlobs } from "./snapshots.js";

/** By path, the blob's id where it is known. */
export type Wanted = ReadonlyMap<string, string | undefined>;

/** More would use up much of the 900 calls that GitHub allows in a minute, so they come from the tarball. */
const mostSingleReads = 200;
const parallelReads = 8;

export class FileReader {
  private readonly name: RepositoryName;

  constructor(
    private readonly octokit: Octokit,
    { owner, repo }: RepositoryName,
    private bytesLeft: number,
  ) {
    this.name = { owner, repo };
  }

  get isFull(): boolean {
    return this.bytesLeft < 0;
  }

  /** Leaves out files that do not exist, and all that come after the reader is full. */
  async read(commit: string, wanted: Wanted): Promise<Map<string, Buffer>> {
    const files = wanted.size > mostSingleReads ? await this.readTarball(commit, wanted) : new Map<string, Buffer>();
    const limit = pLimit(parallelReads);
    const missing = [...wanted].filter(([path]) => !files.has(path));
    try {
      await limit.map(missing, async ([path, sha]) => {
        if (this.isFull) return;
        const bytes = sha
          ? await unlessMissing(readBlob(this.octokit, this.name, sha, limits.fileBytes))
          : await readFile(this.octokit, this.name, path, commit, limits.fileBytes);
        if (bytes) this.keep(files, path, bytes);
      });
    } finally {
      limit.clearQueue();
    }
    return files;
  }

  private async readTarball(commit: string, wanted: Wanted): Promise<Map<string, Buffer>> {
    const files = new Map<string, Buffer>();
    if (this.isFull) return files;
    const pathsBySha = new Map<string, string[]>();
    for (const { path, sha } of await listBlobs(this.octokit, this.name, commit, (path) => wanted.has(path))) {
      pathsBySha.set(sha, [...(pathsBySha.get(sha) ?? []), path]);
    }
    const blobs = streamBlobs(this.octokit, this.name, commit, {
      mayHave: (path, size) => size <= limits.fileBytes && wanted.has(path),
      has: (sha) => pathsBySha.has(sha),
    });
    for await (const { sha, bytes } of blobs) {
      for (const path of pathsBySha.get(sha) ?? []) this.keep(files, path, bytes);
      pathsBySha.delete(sha);
      if (this.isFull || pathsBySha.size === 0) break;
    }
    return files;
  }

  private keep(files: Map<string, Buffer>, path: string, bytes: Buffer): void {
    files.set(path, bytes);
    this.bytesLeft -= bytes.length;
  }
}
