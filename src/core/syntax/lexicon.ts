/** The keywords and operators, as tables that the lexer reads by character code. */

import { type Keyword, keywords, operators, T } from "./token-kinds.js";
import { hashOfName } from "./tokens.js";

/** The multiplier is one under which no two keywords share a slot; a test holds it to that. */
export function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> 20;
}

export const keywordHashes = new Int32Array(4096);
const keywordSlots = Array<Keyword | undefined>(keywordHashes.length).fill(undefined);
for (const keyword of keywords) {
  const hash = hashOfName(keyword.word);
  keywordHashes[slotOf(hash)] = hash;
  keywordSlots[slotOf(hash)] = keyword;
}

/** The only keyword that can have this hash. */
export function keywordAt(hash: number): Keyword | undefined {
  return keywordSlots[slotOf(hash)];
}

/** At `node * 128 + character`, the node of the longer operator, or 0. A first character is its own node. */
export const operatorTrie = new Uint8Array(256 * 128);
export const operatorKinds = new Uint8Array(256).fill(T.Other);
/** Places in `operatorSpellings`. */
export const operatorNumbers = new Uint8Array(256);
let freeNode = 128;
operators.forEach(({ word, kind }, number) => {
  let node = word.charCodeAt(0);
  for (let at = 1; at < word.length; at++) node = operatorTrie[node * 128 + word.charCodeAt(at)] ||= freeNode++;
  operatorKinds[node] = kind;
  operatorNumbers[node] = number;
});

/** At `first * 128 + second`, 1 if the two characters may start a literal, a comment, a directive or a splice. */
export const startsOther = new Uint8Array(128 * 128);
const digits = "0123456789".split("");
for (const start of [...digits, ...digits.map((digit) => `.${digit}`), '"', "'", "#", "\\", "//", "/*"]) {
  const row = start.charCodeAt(0) * 128;
  if (start.length === 1) startsOther.fill(1, row, row + 128);
  else startsOther[row + start.charCodeAt(1)] = 1;
}
