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
const decoder = new TextDecoder();

/** Repeats of a key and value are added up, and the first one's line is kept. */
export function packFacts(facts: readonly Fact[]): PackedFacts {
  let joined = "";
  for (const { key, value } of facts) joined += `${key}\t${value}\0`;
  const text = encoder.encode(joined);
  const words = new Int32Array(facts.length * (Packed.text + 1) + (text.length >> 2));
  const bytes = new Uint8Array(words.buffer);
  /** Open addressing: each record's offset, plus one. */
  const slots = new Int32Array(2 << (32 - Math.clz32(facts.length)));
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
    do bytes[write++] = 0;
    while (write & 3);
    const textWords = (write - start) >> 2;
    words[record + Packed.pairHash] = spread(hash);
    words[record + Packed.count] = 0;
    words[record + Packed.line] = line;
    words[record + Packed.textWords] = textWords;
    const first = firstLike(words, record, slots);
    words[first + Packed.count]! += count;
    if (first === record) record += Packed.text + textWords;
  }
  return words.slice(0, record);
}

/** The earliest record with the same text, which may be this one. */
function firstLike(words: Int32Array, record: number, slots: Int32Array): number {
  for (let slot = words[record + Packed.pairHash]!; ; slot++) {
    const other = (slots[slot & (slots.length - 1)] ||= record + 1) - 1;
    if (other === record || hasText(words, other + Packed.text, words, record)) return other;
  }
}

/** Whether the words from the offset on are a record's text. */
export function hasText(words: Int32Array, offset: number, facts: PackedFacts, record: number): boolean {
  for (let word = 0; word < facts[record + Packed.textWords]!; word++)
    if (words[offset + word] !== facts[record + Packed.text + word]) return false;
  return true;
}

export function unpackFacts(words: PackedFacts): Fact[] {
  const facts: Fact[] = [];
  for (let record = 0; record < words.length; record += Packed.text + words[record + Packed.textWords]!) {
    const start = record + Packed.text;
    const text = decoder.decode(words.subarray(start, start + words[record + Packed.textWords]!));
    const tab = text.indexOf("\t");
    facts.push({
      key: text.slice(0, tab),
      value: text.slice(tab + 1, text.indexOf("\0")),
      count: words[record + Packed.count]!,
      line: words[record + Packed.line]!,
    });
  }
  return facts;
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
