/**
 * The model file: a table's entries, sorted, in small compressed blocks with an index. Opening one reads only the
 * index, so it takes milliseconds at any size, and threads can share its bytes.
 *
 *     "iffymodl", then four 32-bit numbers: FORMAT_VERSION, FACTS_VERSION, checksum of all that follows, index length
 *     the blocks
 *     the index: `ModelIndex` as compressed JSON
 *
 * A block holds the length of its text, the text, then the numbers. Each entry's "key\tvalue" is the length that it
 * shares with the one before (one byte), the rest and a NUL. Its numbers are variable-length: count, files, and either
 * projects (in the base model) or the example's path and line as differences from those before.
 */

import { FACTS_VERSION, isBaseKey } from "./keys.js";
import type { Knowledge, Tally } from "./knowledge.js";
import { rememberLookups } from "./table-entries.js";
import { encodeKey } from "./table-facts.js";

export const MAGIC = "iffymodl";
export const FORMAT_VERSION = 1;
export const Header = { format: 8, facts: 12, checksum: 16, indexLength: 20, length: 24 } as const;
export const MAX_ENTRY_BYTES = 4096;

/** The core has no compression of its own. */
export interface Codec {
  /** Each on its own. Many go in one call, so that another thread can do it. */
  compress(blocks: Uint8Array[]): Promise<Uint8Array[]>;
  decompress(bytes: Uint8Array): Uint8Array;
  checksum(bytes: Uint8Array): number;
}

export interface ModelSummary {
  scope: "repository" | "base";
  files: number;
  lines: number;
  conditions: number;
  unparsed: number;
}

export interface ModelIndex {
  summary: ModelSummary;
  paths: string[];
  /** Each block's first entry, one character a byte. */
  firstTexts: string[];
  /** Where each block starts in the file, and where the last ends. */
  offsets: number[];
}

export interface Model extends Knowledge {
  summary: ModelSummary;
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Why these bytes cannot be opened, to be read after the file's name. */
export function modelProblem(bytes: Uint8Array, codec: Codec): string | undefined {
  if (decoder.decode(bytes.subarray(0, MAGIC.length)) !== MAGIC) return "is not an iffy model";
  const damaged = "is damaged or cut short: train it again";
  if (bytes.length < Header.length) return damaged;
  if (headerField(bytes, Header.format) !== FORMAT_VERSION || headerField(bytes, Header.facts) !== FACTS_VERSION) {
    return "was trained by another version of iffy: train it again";
  }
  const isWhole = headerField(bytes, Header.checksum) === codec.checksum(bytes.subarray(Header.indexLength));
  return isWhole ? undefined : damaged;
}

/** The bytes must have passed `modelProblem`. */
export function openModel(bytes: Uint8Array, codec: Codec): Model {
  const indexBytes = codec.decompress(bytes.subarray(bytes.length - headerField(bytes, Header.indexLength)));
  const index = JSON.parse(decoder.decode(indexBytes)) as ModelIndex;
  const { firstTexts, offsets } = index;
  const blocks = new Map<number, Uint8Array>();

  function block(number: number): Uint8Array {
    if (!blocks.has(number)) blocks.set(number, codec.decompress(bytes.subarray(offsets[number], offsets[number + 1])));
    return blocks.get(number)!;
  }

  function find(key: string): Tally[] {
    const prefix = encodeKey(`${key}\t`);
    const prefixText = byteText(prefix);
    const first = lastBefore(firstTexts, prefixText);
    const tallies: Tally[] = [];
    for (let number = first; number < firstTexts.length; number++) {
      if (number > first && !firstTexts[number]!.startsWith(prefixText)) break;
      searchBlock(block(number), prefix, index, tallies);
    }
    return tallies;
  }

  const { summary } = index;
  const known = rememberLookups(find);
  return { summary, lookup: (key) => (summary.scope !== "base" || isBaseKey(key) ? known.lookup(key) : []) };
}

/** Such strings compare as their bytes do. */
export function byteText(bytes: Uint8Array): string {
  return Reflect.apply(String.fromCharCode, undefined, bytes) as string;
}

function headerField(bytes: Uint8Array, offset: number): number {
  return new DataView(bytes.buffer, bytes.byteOffset).getUint32(offset, true);
}

function lastBefore(sorted: string[], text: string): number {
  let low = 0;
  for (let high = sorted.length; high - low > 1;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]! < text) low = middle;
    else high = middle;
  }
  return low;
}

const entryText = new Uint8Array(MAX_ENTRY_BYTES);

function searchBlock(block: Uint8Array, prefix: Uint8Array, index: ModelIndex, tallies: Tally[]): void {
  const { scope } = index.summary;
  const textEnd = 2 + (block[0]! | (block[1]! << 8));
  let numbersAt = textEnd;
  let [matched, path, line] = [0, 0, 0];

  function readNumber(): number {
    let number = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = block[numbersAt++]!;
      number |= (byte & 127) << shift;
      if (byte < 128) return (number >>> 1) ^ -(number & 1);
    }
  }

  for (let at = 2; at < textEnd; at++) {
    let length = block[at++]!;
    matched = Math.min(matched, length);
    while (block[at] !== 0) entryText[length++] = block[at++]!;
    entryText[length] = 0;
    while (matched < prefix.length && entryText[matched] === prefix[matched]) matched++;
    if (matched < prefix.length && entryText[matched]! > prefix[matched]!) return;

    const count = readNumber();
    const files = readNumber();
    const projects = scope === "base" ? readNumber() : 0;
    if (scope !== "base") {
      path += readNumber();
      line += readNumber();
    }
    if (matched < prefix.length) continue;
    const tally = { scope, value: decoder.decode(entryText.subarray(prefix.length, length)), count, files };
    tallies.push(scope === "base" ? { ...tally, projects } : { ...tally, example: { path: index.paths[path]!, line } });
  }
}
