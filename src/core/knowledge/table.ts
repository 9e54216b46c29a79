/** The pattern table in memory. What it answers does not depend on the order in which files were added. */

import type { FileFacts, Knowledge, Scope, Tally } from "./knowledge.js";
import {
  CHUNK_BITS,
  CHUNK_MASK,
  Entry,
  readTable,
  sharedCopy,
  type SharedTable,
  sharedWords,
} from "./table-entries.js";
import { hasText, Packed, type PackedFacts, packFacts } from "./table-facts.js";

const NO_PATH = -1;

export class FactTable implements Knowledge {
  readonly chunks: Int32Array[] = [];
  readonly paths: string[] = [];
  /** Distinct pairs of key and value. */
  size = 0;
  /** Open addressing: a pair's hash, then its entry's address. */
  private slots = new Int32Array(2 * 1024);
  private freeWord = CHUNK_MASK;
  private reader: Knowledge | undefined;

  constructor(private readonly scope: Scope = "repository") {}

  /** Counts a file; the caller leaves out copies. For the base model, number each file's project from 0 to 29. */
  add(path: string, file: FileFacts | PackedFacts, project?: number): void {
    const facts = "facts" in file ? packFacts(file.facts) : file;
    const pathNumber = this.paths.push(path) - 1;

    this.reader = undefined;
    for (let record = 0; record < facts.length; record += Packed.text + facts[record + Packed.textWords]!) {
      const address = this.entryFor(facts, record);
      const words = this.chunks[address >>> CHUNK_BITS]!;
      const at = address & CHUNK_MASK;
      words[at + Entry.count]! += facts[record + Packed.count]!;
      if (words[at + Entry.files]!++ === 0 || path < (this.paths[words[at + Entry.path]!] ?? "")) {
        words[at + Entry.path] = pathNumber;
        words[at + Entry.line] = facts[record + Packed.line]!;
      }
      if (project !== undefined) words[at + Entry.projects]! |= 1 << project;
    }
  }

  /** Undoes `add`. A tally whose example lay in this file is left without one. */
  remove(path: string, file: FileFacts | PackedFacts): void {
    const facts = "facts" in file ? packFacts(file.facts) : file;
    this.reader = undefined;
    for (let record = 0; record < facts.length; record += Packed.text + facts[record + Packed.textWords]!) {
      const address = this.entryFor(facts, record);
      const words = this.chunks[address >>> CHUNK_BITS]!;
      const at = address & CHUNK_MASK;
      words[at + Entry.count]! -= facts[record + Packed.count]!;
      words[at + Entry.files]!--;
      if (this.paths[words[at + Entry.path]!] === path) words[at + Entry.path] = NO_PATH;
    }
  }

  lookup(key: string): readonly Tally[] {
    this.reader ??= readTable(this.share(), this.scope);
    return this.reader.lookup(key);
  }

  /** The table for `readTable`, on any thread. It is valid until the table changes. */
  share(): SharedTable {
    const buckets = sharedWords(this.slots.length / 2);
    for (let slot = 1; slot < this.slots.length; slot += 2) {
      const address = this.slots[slot]!;
      if (address === 0) continue;
      const words = this.chunks[address >>> CHUNK_BITS]!;
      const at = address & CHUNK_MASK;
      const bucket = words[at + Entry.keyHash]! & (buckets.length - 1);
      words[at + Entry.next] = buckets[bucket]!;
      buckets[bucket] = address;
    }
    return { chunks: this.chunks, buckets, paths: sharedCopy(new TextEncoder().encode(this.paths.join("\0"))) };
  }

  /** The entries that enough files hold, in the order of memory. */
  addresses(leastFiles = 1): Int32Array {
    const addresses = new Int32Array(this.size);
    let found = 0;
    this.chunks.forEach((words, chunk) => {
      // Only an entry's last word ends in a NUL, and unused words are all zero.
      for (let at = 1; words[at + Entry.text]; at++) {
        if (words[at + Entry.files]! >= leastFiles) addresses[found++] = (chunk << CHUNK_BITS) | at;
        for (at += Entry.text; words[at]! >>> 24 !== 0;) at++;
      }
    });
    return addresses.subarray(0, found);
  }

  private entryFor(facts: PackedFacts, record: number): number {
    if (this.size * 8 > this.slots.length * 3) this.grow();
    const { slots } = this;
    const hash = facts[record + Packed.pairHash]!;
    const mask = slots.length - 1;
    for (let slot = (hash << 1) & mask; ; slot = (slot + 2) & mask) {
      const address = slots[slot + 1]!;
      if (address === 0) {
        slots[slot] = hash;
        return (slots[slot + 1] = this.append(facts, record));
      }
      const text = (address & CHUNK_MASK) + Entry.text;
      if (slots[slot] === hash && hasText(this.chunks[address >>> CHUNK_BITS]!, text, facts, record)) return address;
    }
  }

  private append(facts: PackedFacts, record: number): number {
    const textWords = facts[record + Packed.textWords]!;
    if (this.freeWord + Entry.text + textWords > CHUNK_MASK) {
      this.chunks.push(sharedWords(CHUNK_MASK + 1));
      this.freeWord = 1;
    }
    const chunk = this.chunks.length - 1;
    const words = this.chunks[chunk]!;
    const at = this.freeWord;
    words[at + Entry.keyHash] = facts[record + Packed.keyHash]!;
    for (let word = 0; word < textWords; word++) words[at + Entry.text + word] = facts[record + Packed.text + word]!;
    this.freeWord += Entry.text + textWords;
    this.size++;
    return (chunk << CHUNK_BITS) | at;
  }

  private grow(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(old.length * 2));
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from]! << 1) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from]!;
      slots[slot + 1] = old[from + 1]!;
    }
  }
}
