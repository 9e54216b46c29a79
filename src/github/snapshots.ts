/** What a repository holds at a commit, what changed between two, and all its files as one stream. */

import { createHash } from "node:crypto";
import { pipeline, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { ReadableStream } from "node:stream/web";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";
import type { Octokit, RepositoryName } from "./client.js";
import { unlessMissing } from "./errors.js";

export interface Blob {
  path: string;
  sha: string;
}

/** Undefined for an empty repository. */
export async function readHead(octokit: Octokit, name: RepositoryName, branch: string): Promise<string | undefined> {
  return (await unlessMissing(octokit.rest.git.getRef({ ...name, ref: `heads/${branch}` })))?.data.object.sha;
}

/** Unlike the tarball, the tree hides nothing that is marked `export-ignore`. Symbolic links are blobs too. */
export async function listBlobs(
  octokit: Octokit,
  name: RepositoryName,
  treeSha: string,
  isWanted: (path: string, size: number) => boolean,
  prefix = "",
): Promise<Blob[]> {
  const { data } = await octokit.rest.git.getTree({ ...name, tree_sha: treeSha, recursive: "1" });
  const { tree } = data.truncated ? (await octokit.rest.git.getTree({ ...name, tree_sha: treeSha })).data : data;
  let blobs: Blob[] = [];
  for (const { type, path, sha, size = 0 } of tree) {
    if (type === "blob" && isWanted(prefix + path, size)) blobs.push({ path: prefix + path, sha });
    if (type === "tree" && data.truncated) {
      blobs = blobs.concat(await listBlobs(octokit, name, sha, isWanted, `${prefix}${path}/`));
    }
  }
  return blobs;
}

/** GitHub lists no more files than this in a comparison. */
const mostComparedFiles = 300;

/**
 * By path: the new blob, or undefined for one that has gone. Undefined as a whole if the comparison cannot tell:
 * after a force-push, or when too much has changed.
 */
export async function listChanges(
  octokit: Octokit,
  name: RepositoryName,
  from: string,
  to: string,
): Promise<Map<string, string | undefined> | undefined> {
  const comparison = octokit.rest.repos.compareCommitsWithBasehead({
    ...name,
    basehead: `${from}...${to}`,
    per_page: 1,
  });
  const { status, files } = (await unlessMissing(comparison))?.data ?? {};
  if (status !== "ahead" || !files || files.length >= mostComparedFiles) return undefined;
  const changes = new Map<string, string | undefined>();
  for (const file of files) {
    if (file.status === "removed") changes.set(file.filename, undefined);
    if (file.status === "renamed" && file.previous_filename) changes.set(file.previous_filename, undefined);
  }
  for (const { filename, sha } of files.filter((file) => file.status !== "removed")) {
    if (!sha) return undefined;
    changes.set(filename, sha);
  }
  return changes;
}

const downloadTimeoutMs = 3_600_000;

/**
 * Streams the tarball, and yields those of its files whose blobs are wanted. `git archive` leaves some files out and
 * rewrites others, so each is known by its hash, and the caller must fetch whatever does not come.
 */
export async function* streamBlobs(
  octokit: Octokit,
  repository: RepositoryName,
  commit: string,
  wanted: { mayHave(path: string, size: number): boolean; has(sha: string): boolean },
  stop = new AbortController().signal,
): AsyncGenerator<{ sha: string; bytes: Buffer }> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(downloadTimeoutMs)]);
  const request = { parseSuccessResponseBody: false, signal };
  const { data } = await octokit.rest.repos.downloadTarballArchive({ ...repository, ref: commit, request });
  const entries = extract();
  // A failure destroys `entries`, and so reaches the loop.
  pipeline(Readable.fromWeb(data as ReadableStream), createGunzip({ chunkSize: 256 * 1024 }), entries, () => {});
  for await (const entry of entries) {
    const { name, type, size, linkname } = entry.header;
    // Everything lies in one folder, named after the repository.
    if (!["file", "symlink"].includes(type ?? "") || !wanted.mayHave(name.slice(name.indexOf("/") + 1), size)) {
      entry.resume();
      continue;
    }
    let bytes = await buffer(entry);
    if (type === "symlink") bytes = Buffer.from(linkname ?? "");
    let sha = blobSha(bytes);
    if (!wanted.has(sha) && bytes.includes("\r\n")) {
      // With `eol=crlf` the archive has other line ends than the blob.
      bytes = Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
      sha = blobSha(bytes);
    }
    if (wanted.has(sha)) yield { sha, bytes };
  }
}

function blobSha(bytes: Buffer): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
