/**
 * A file's facts as 32-bit words: the form in which they cross threads, lie in the cache and enter a table. It holds
 * no strings, which in V8 would keep their whole source file alive.
 */

import type { Fact } from "./knowledge.js";

/** Records, one after another: the fields of `Packed`, then "key\tvalue" in UTF-8, with one to four NULs after it. */
export type PackedFacts = Int32Array;

export const Packed = { keyHash: 0, pairHash: 1, count: 2, line: 3, textWords: 4, text: 5 } as const;

export const TAB = 9;
const HASH_START = 0x811c9dc5 | 0;
const encoder = new TextEncoder();

export function packFacts(facts: readonly Fact[]): PackedFacts {
  let joined = "";
  for (const { key, value } of facts) joined += `${key}\t${value}\0`;
  const text = encoder.encode(joined);
  const words = new Int32Array(facts.length * (Packed.text + 1) + (text.length >> 2));
  const bytes = new Uint8Array(words.buffer);
  let read = 0;
  let record = 0;
  for (const { count, line } of facts) {
    const start = (record + Packed.text) * 4;
    let write = start;
    let hash = HASH_START;
    for (let byte = text[read++]!; byte !== 0; byte = text[read++]!) {
      if (byte === TAB) words[record + Packed.keyHash] = spread(hash);
      hash = step(hash, byte);
      bytes[write++] = byte;
    }
    const textWords = ((write - start) >> 2) + 1;
    words[record + Packed.pairHash] = spread(hash);
    words[record + Packed.count] = count;
    words[record + Packed.line] = line;
    words[record + Packed.textWords] = textWords;
    record += Packed.text + textWords;
  }
  return words.subarray(0, record);
}

const keyBytes = new Uint8Array(4096);

/** The key in UTF-8, valid until the next call. */
export function encodeKey(key: string): Uint8Array {
  return keyBytes.subarray(0, encoder.encodeInto(key, keyBytes).written);
}

export function hashKey(key: Uint8Array): number {
  let hash = HASH_START;
  for (let at = 0; at < key.length; at++) hash = step(hash, key[at]!);
  return spread(hash);
}

/** FNV-1a. */
function step(hash: number, byte: number): number {
  return Math.imul(hash ^ byte, 0x01000193);
}

/** Slots are chosen by the low bits, where FNV is weakest. */
function spread(hash: number): number {
  return hash ^ (hash >>> 15);
}
