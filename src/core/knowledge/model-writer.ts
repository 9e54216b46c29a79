/** Writes the format that `model.ts` describes. The same files give the same bytes, in whatever order they came. */

import { FACTS_VERSION } from "./keys.js";
import { sortEntries } from "./model-order.js";
import { byteText, type Codec, FORMAT_VERSION, Header, MAGIC, MAX_ENTRY_BYTES } from "./model.js";
import type { ModelIndex, ModelSummary } from "./model.js";
import { CHUNK_BITS, CHUNK_MASK, Entry } from "./table-entries.js";
import type { FactTable } from "./table.js";

/** Larger blocks compress better; smaller ones are searched sooner. */
const BLOCK_TEXT_BYTES = 12 * 1024;
const BLOCKS_PER_BATCH = 64;
const BATCHES_IN_COMPRESSION = 8;

/** Entries that fewer than `leastFiles` files hold are left out. */
export async function encodeModel(
  table: FactTable,
  summary: ModelSummary,
  codec: Codec,
  leastFiles = 1,
): Promise<Uint8Array> {
  const addresses = table.addresses(leastFiles);
  sortEntries(table.chunks, addresses);
  const paths = summary.scope === "base" ? [] : table.paths.toSorted();
  const ranks = new Map(paths.map((path, rank) => [path, rank]));
  const pathRanks = summary.scope === "base" ? undefined : Int32Array.from(table.paths, (path) => ranks.get(path)!);

  const index: ModelIndex = { summary, paths, firstTexts: [], offsets: [Header.length] };
  const compressing: Promise<Uint8Array[]>[] = [];
  const batch: Uint8Array[] = [];
  for (const block of blocksOf(table.chunks, addresses, pathRanks)) {
    index.firstTexts.push(byteText(block.subarray(3, block.indexOf(0, 3))));
    if (batch.push(block) < BLOCKS_PER_BATCH) continue;
    compressing.push(codec.compress(batch.splice(0)));
    await compressing.at(-BATCHES_IN_COMPRESSION);
  }
  const blocks = (await Promise.all([...compressing, codec.compress(batch)])).flat();
  for (const block of blocks) index.offsets.push(index.offsets.at(-1)! + block.length);
  const indexBytes = (await codec.compress([new TextEncoder().encode(JSON.stringify(index))]))[0]!;

  const file = new Uint8Array(index.offsets.at(-1)! + indexBytes.length);
  [...blocks, indexBytes].forEach((part, number) => file.set(part, index.offsets[number]));
  const header = new DataView(file.buffer);
  file.set(new TextEncoder().encode(MAGIC));
  header.setUint32(Header.format, FORMAT_VERSION, true);
  header.setUint32(Header.facts, FACTS_VERSION, true);
  header.setUint32(Header.indexLength, indexBytes.length, true);
  header.setUint32(Header.checksum, codec.checksum(file.subarray(Header.indexLength)), true);
  return file;
}

function* blocksOf(chunks: Int32Array[], addresses: Int32Array, pathRanks?: Int32Array): Generator<Uint8Array> {
  const chunkBytes = chunks.map((chunk) => new Uint8Array(chunk.buffer));
  const text = new Uint8Array(BLOCK_TEXT_BYTES + MAX_ENTRY_BYTES);
  // An entry has at least three bytes of text and at most twenty of numbers.
  const numbers = new Uint8Array(text.length * 7);
  const previous = new Uint8Array(MAX_ENTRY_BYTES);
  let numbersEnd = 0;
  let next = 0;
  while (next < addresses.length) yield nextBlock();

  function nextBlock(): Uint8Array {
    let [textEnd, path, line] = [0, 0, 0];
    numbersEnd = previous[0] = 0;
    while (next < addresses.length && textEnd < BLOCK_TEXT_BYTES) {
      const address = addresses[next++]!;
      const words = chunks[address >>> CHUNK_BITS]!;
      const at = address & CHUNK_MASK;
      textEnd = writeText(chunkBytes[address >>> CHUNK_BITS]!, (at + Entry.text) * 4, textEnd);
      writeNumber(words[at + Entry.count]!);
      writeNumber(words[at + Entry.files]!);
      if (pathRanks) {
        writeNumber(-path + (path = pathRanks[words[at + Entry.path]!]!));
        writeNumber(-line + (line = words[at + Entry.line]!));
      } else writeNumber(words[at + Entry.projects]!);
    }
    const block = new Uint8Array(2 + textEnd + numbersEnd);
    block.set([textEnd & 255, textEnd >> 8]);
    block.set(text.subarray(0, textEnd), 2);
    block.set(numbers.subarray(0, numbersEnd), 2 + textEnd);
    return block;
  }

  function writeText(bytes: Uint8Array, start: number, end: number): number {
    let length = 0;
    while (length < 255 && bytes[start + length] === previous[length]) length++;
    text[end++] = length;
    do text[end++] = previous[length] = bytes[start + length]!;
    while (previous[length++] !== 0);
    return end;
  }

  /** The sign goes in the lowest bit, then seven bits go in each byte. */
  function writeNumber(signed: number): void {
    let number = ((signed << 1) ^ (signed >> 31)) >>> 0;
    for (; number > 127; number >>>= 7) numbers[numbersEnd++] = number | 128;
    numbers[numbersEnd++] = number;
  }
}
