/** Where each name stands in a stretch of tokens. It makes no string, and no list for a name that nobody asks about. */

import { T } from "./token-kinds.js";
import { hashOfName, type Tokens } from "./tokens.js";

export class NameIndex {
  /** The first token of each bucket, by hash. */
  private readonly heads: number[];
  /** For each token, the next in its bucket. */
  private readonly next: number[];
  private readonly found = new Map<string, number[]>();

  constructor(
    private readonly tokens: Tokens,
    private readonly first: number,
    last: number,
  ) {
    const length = last - first + 1;
    this.heads = Array<number>(1 << (32 - Math.clz32(length >> 3))).fill(-1);
    this.next = Array<number>(length).fill(-1);
    const { heads, next } = this;
    for (let token = last; token >= first; token--) {
      if (tokens.kind(token) !== T.Name) continue;
      const bucket = tokens.hash(token) & (heads.length - 1);
      next[token - first] = heads[bucket]!;
      heads[bucket] = token;
    }
  }

  /** In order. */
  mentionsOf(name: string): readonly number[] {
    let mentions = this.found.get(name);
    if (mentions) return mentions;
    const { tokens, heads, next, first } = this;
    const hash = hashOfName(name);
    mentions = [];
    for (let token = heads[hash & (heads.length - 1)]!; token >= 0; token = next[token - first]!)
      if (tokens.hash(token) === hash && tokens.word(token) === name) mentions.push(token);
    this.found.set(name, mentions);
    return mentions;
  }
}
