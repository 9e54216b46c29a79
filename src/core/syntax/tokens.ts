import type { Directives } from "./directives.js";
import { alternativeTokens, isOpener, T } from "./token-kinds.js";

export type Language = "c" | "cpp";

export interface TokenArrays {
  kinds: Uint8Array;
  starts: Int32Array;
  ends: Int32Array;
  /** For a bracket, the index of its match. An unclosed one is matched by the last token it can be said to hold. */
  partners: Int32Array;
}

/** The live code of a stretch of text, without comments or directives. A token is an index into it. */
export class Tokens {
  readonly count: number;
  private readonly kinds: Uint8Array;
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;
  private readonly partners: Int32Array;

  constructor(
    readonly text: string,
    readonly language: Language,
    arrays: TokenArrays,
    readonly directives: Directives,
    private readonly hasSplicedWords: boolean,
  ) {
    this.kinds = arrays.kinds;
    this.starts = arrays.starts;
    this.ends = arrays.ends;
    this.partners = arrays.partners;
    this.count = arrays.kinds.length;
  }

  /** `T.End` outside the text. */
  kind(token: number): number {
    return token >= 0 && token < this.count ? this.kinds[token]! : T.End;
  }

  start(token: number): number {
    return this.starts[token] ?? this.text.length;
  }

  end(token: number): number {
    return this.ends[token] ?? this.text.length;
  }

  partner(bracket: number): number {
    return this.partners[bracket] ?? bracket;
  }

  /** The token after this one, stepping over all that a bracket holds. */
  after(token: number): number {
    return isOpener(this.kind(token)) ? this.partners[token]! + 1 : token + 1;
  }

  word(token: number): string {
    const word = this.text.slice(this.start(token), this.end(token));
    return this.hasSplicedWords ? word.replace(/\\\r?\n/g, "") : word;
  }

  /** An operator's usual spelling: `&&` for `and`. */
  operator(token: number): string {
    const word = this.word(token);
    return word.charCodeAt(0) >= 97 ? (alternativeTokens[word] ?? word) : word;
  }

  is(token: number, word: string): boolean {
    const start = this.start(token);
    return this.end(token) - start === word.length && this.text.startsWith(word, start);
  }

  /** The tokens on one line, with a space wherever the source has a gap or a comment. */
  spell(first: number, last: number): string {
    const source = this.text.slice(this.start(first), this.end(last));
    if (!/[/\\\n\r\t]| {2}/.test(source)) return source;
    let line = "";
    for (let token = first; token <= last; token++) {
      if (token > first && this.start(token) > this.end(token - 1)) line += " ";
      line += this.word(token);
    }
    return line.replace(/\\?\r?\n|[\r\t]/g, " ");
  }

  /** The tokens alone: the same for any layout. */
  canonical(first: number, last: number): string {
    let line = this.word(first);
    for (let token = first + 1; token <= last; token++) line += ` ${this.word(token)}`;
    return line.includes("\r") ? line.replaceAll("\r", "") : line;
  }

  /** The first token of that kind between the two that is in no bracket of its own, or -1. */
  find(kind: number, first: number, last: number): number {
    for (let token = first; token <= last; token = this.after(token)) if (this.kinds[token] === kind) return token;
    return -1;
  }

  /** Whether an `#if`, `#else` or `#endif` stands between the two, so that some builds see other code there. */
  crossesDirective(first: number, last: number): boolean {
    const { boundaries } = this.directives;
    return (boundaries[countAtMost(boundaries, first)] ?? Infinity) <= last;
  }
}

/** How many of the ascending numbers are at most the limit. */
export function countAtMost(ascending: readonly number[], limit: number): number {
  let low = 0;
  for (let high = ascending.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (ascending[middle]! <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
