/** Reads files as bytes. */

import { buffer } from "node:stream/consumers";
import type { Octokit, RepositoryName } from "./client.js";
import { unlessMissing } from "./errors.js";

// Left to itself Octokit decodes a body as UTF-8, and turns one that breaks off into an empty one.
const raw = { mediaType: { format: "raw" }, request: { parseSuccessResponseBody: false } };

/** Reading stops once past `maxBytes`, so a result longer than that is only the start of the file. */
export async function readBlob(
  octokit: Octokit,
  { owner, repo }: RepositoryName,
  sha: string,
  maxBytes: number,
): Promise<Buffer> {
  const { data } = await octokit.rest.git.getBlob({ owner, repo, file_sha: sha, ...raw });
  return buffer(upTo(maxBytes, data));
}

/** As `readBlob`, by path. Undefined if there is no such file. */
export async function readFile(
  octokit: Octokit,
  { owner, repo }: RepositoryName,
  path: string,
  ref: string,
  maxBytes: number,
): Promise<Buffer | undefined> {
  const response = await unlessMissing(octokit.rest.repos.getContent({ owner, repo, path, ref, ...raw }));
  return response && buffer(upTo(maxBytes, response.data));
}

async function* upTo(maxBytes: number, body: unknown): AsyncGenerator<Uint8Array> {
  let length = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    yield chunk;
    length += chunk.length;
    if (length > maxBytes) return;
  }
}
