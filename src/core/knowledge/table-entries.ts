/**
 * How a table lies in memory: in shared typed arrays, since Linux has millions of facts, which as strings in a Map
 * would take gigabytes and could not be read by other threads.
 */

import type { Knowledge, Scope, Tally } from "./knowledge.js";
import { encodeKey, hashKey, TAB } from "./table-facts.js";

/** An entry's words. `text` is as in `PackedFacts`; `path` and `line` are the example; `next` chains a key bucket. */
export const Entry = { keyHash: 0, next: 1, count: 2, files: 3, projects: 4, path: 5, line: 6, text: 7 } as const;

/** An address is a chunk's number, then the entry's word in that chunk. No entry has the address 0. */
export const CHUNK_BITS = 18;
export const CHUNK_MASK = (1 << CHUNK_BITS) - 1;

/** Sending this to another thread copies nothing. */
export interface SharedTable {
  chunks: Int32Array[];
  /** The first entry of each bucket, by key hash. */
  buckets: Int32Array;
  /** UTF-8, with NUL between them. */
  paths: Uint8Array;
}

export function sharedWords(length: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(length * 4));
}

export function sharedCopy(bytes: Uint8Array): Uint8Array {
  const copy = new Uint8Array(new SharedArrayBuffer(bytes.length));
  copy.set(bytes);
  return copy;
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function readTable({ chunks, buckets, paths: pathBytes }: SharedTable, scope: Scope): Knowledge {
  const paths = decoder.decode(pathBytes).split("\0");
  const chunkBytes = chunks.map((chunk) => new Uint8Array(chunk.buffer));
  return rememberLookups((keyText) => {
    const key = encodeKey(keyText);
    const hash = hashKey(key);
    const tallies: Tally[] = [];
    for (let address = buckets[hash & (buckets.length - 1)]!; address !== 0;) {
      const words = chunks[address >>> CHUNK_BITS]!;
      const bytes = chunkBytes[address >>> CHUNK_BITS]!;
      const at = address & CHUNK_MASK;
      address = words[at + Entry.next]!;
      const text = (at + Entry.text) * 4;
      if (words[at + Entry.keyHash] !== hash || !hasKey(bytes, text, key)) continue;
      const valueStart = text + key.length + 1;
      const value = decoder.decode(bytes.subarray(valueStart, bytes.indexOf(0, valueStart)));
      const tally: Tally = { scope, value, count: words[at + Entry.count]!, files: words[at + Entry.files]! };
      const path = paths[words[at + Entry.path]!];
      if (scope === "base") tally.projects = words[at + Entry.projects]!;
      if (scope === "repository" && path !== undefined) tally.example = { path, line: words[at + Entry.line]! };
      tallies.push(tally);
    }
    // The order of learning must not show in a review.
    return tallies.sort((a, b) => (a.value < b.value ? -1 : 1));
  });
}

function hasKey(bytes: Uint8Array, text: number, key: Uint8Array): boolean {
  for (let at = 0; at < key.length; at++) if (bytes[text + at] !== key[at]) return false;
  return bytes[text + key.length] === TAB;
}

const REMEMBERED_KEYS = 50_000;

/** Reviews ask for the same few keys again and again. */
export function rememberLookups(find: (key: string) => readonly Tally[]): Knowledge {
  const known = new Map<string, readonly Tally[]>();
  return {
    lookup(key) {
      let tallies = known.get(key);
      if (tallies === undefined) {
        if (known.size >= REMEMBERED_KEYS) known.clear();
        known.set(key, (tallies = find(key)));
      }
      return tallies;
    },
  };
}
