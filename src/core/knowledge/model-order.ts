/** Sorts a table's entries by their text without making a string of any: a radix sort, four bytes at a time. */

import { CHUNK_BITS, CHUNK_MASK, Entry } from "./table-entries.js";

const INSERTION_SORT_BELOW = 24;

export function sortEntries(chunks: Int32Array[], addresses: Int32Array): void {
  // The four bytes under comparison lie beside the addresses, so that each entry is fetched once for each word.
  const digits = new Uint32Array(addresses.length);
  sortFromWord(0, addresses.length, 0);

  function sortFromWord(start: number, end: number, word: number): void {
    for (let at = start; at < end; at++) {
      const address = addresses[at]!;
      const bytes = chunks[address >>> CHUNK_BITS]![(address & CHUNK_MASK) + Entry.text + word]!;
      digits[at] = (bytes << 24) | ((bytes & 0xff00) << 8) | ((bytes >>> 8) & 0xff00) | (bytes >>> 24);
    }
    sortByDigit(start, end);
    // Entries differ, so those that agree in this word have another.
    for (let first = start, last = start + 1; first < end; first = last++) {
      while (last < end && digits[last] === digits[first]) last++;
      if (last - first > 1) sortFromWord(first, last, word + 1);
    }
  }

  /** Three-way quicksort, since most digits are equal. */
  function sortByDigit(start: number, end: number): void {
    while (end - start >= INSERTION_SORT_BELOW) {
      const pivot = digits[start + ((Math.imul(start ^ end, 0x9e3779b1) >>> 1) % (end - start))]!;
      let less = start;
      let greater = end;
      for (let at = start; at < greater;) {
        if (digits[at]! < pivot) swap(at++, less++);
        else if (digits[at]! > pivot) swap(at, --greater);
        else at++;
      }
      sortByDigit(start, less);
      start = greater;
    }
    for (let next = start + 1; next < end; next++) {
      for (let at = next; at > start && digits[at - 1]! > digits[at]!; at--) swap(at, at - 1);
    }
  }

  function swap(a: number, b: number): void {
    const digit = digits[a]!;
    digits[a] = digits[b]!;
    digits[b] = digit;
    const address = addresses[a]!;
    addresses[a] = addresses[b]!;
    addresses[b] = address;
  }
}
