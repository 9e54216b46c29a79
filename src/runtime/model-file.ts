/** Model files on disk. */

import { readFileSync } from "node:fs";
import { crc32, deflateRawSync, inflateRawSync } from "node:zlib";
import { type Codec, modelProblem } from "../core/knowledge/model.js";
import { sharedCopy } from "../core/knowledge/table-entries.js";

export const codec: Codec = {
  compress: async (blocks) => blocks.map((block) => deflateRawSync(block, { level: 1, chunkSize: 8 * 1024 })),
  decompress: (bytes) => inflateRawSync(bytes, { chunkSize: 24 * 1024 }),
  checksum: (bytes) => crc32(bytes),
};

/** The checked bytes, for `openModel`, in memory that threads share. */
export function readModelFile(path: string): Uint8Array {
  const bytes = readFileSync(path);
  const problem = modelProblem(bytes, codec);
  if (problem) throw new Error(`${path} ${problem}`);
  return sharedCopy(bytes);
}
