import { Char } from "./characters.js";
import type { Directives } from "./directives.js";
import { isOpener, operatorSpellings, T } from "./token-kinds.js";

export type Language = "c" | "cpp";

/** A token's numbers lie side by side. */
export const enum Field {
  Start,
  End,
  /** An unclosed bracket is matched by the last token that it can be said to hold. */
  Partner,
  /** A name's hash, or an operator's place in `operatorSpellings`. */
  Spelling,
  Count,
}

/** The live code of a stretch of text, without comments or directives. A token is an index into it. */
export class Tokens {
  readonly count: number;

  constructor(
    readonly text: string,
    readonly language: Language,
    private readonly kinds: Uint8Array,

    private readonly fields: Int32Array,
    readonly directives: Directives,
    private readonly hasSplicedWords: boolean,
  ) {
    this.count = kinds.length;
  }

  /** `T.End` outside the text. */
  kind(token: number): number {
    return token >= 0 && token < this.count ? this.kinds[token]! : T.End;
  }

  start(token: number): number {
    return token >= 0 && token < this.count ? this.fields[token * Field.Count + Field.Start]! : this.text.length;
  }

  end(token: number): number {
    return token >= 0 && token < this.count ? this.fields[token * Field.Count + Field.End]! : this.text.length;
  }

  /** Any other token is its own. */
  partner(bracket: number): number {
    return bracket >= 0 && bracket < this.count ? this.fields[bracket * Field.Count + Field.Partner]! : bracket;
  }

  /** The `hashOfName` of a name. */
  hash(name: number): number {
    return this.fields[name * Field.Count + Field.Spelling]!;
  }

  /** The token after this one, stepping over all that a bracket holds. */
  after(token: number): number {
    return isOpener(this.kind(token)) ? this.fields[token * Field.Count + Field.Partner]! + 1 : token + 1;
  }

  word(token: number): string {
    const word = this.text.slice(this.start(token), this.end(token));
    return this.hasSplicedWords ? word.replace(/\\\r?\n/g, "") : word;
  }

  /** An operator's usual spelling: `&&` for `and`. */
  operator(token: number): string {
    return this.kind(token) < T.Other
      ? operatorSpellings[this.fields[token * Field.Count + Field.Spelling]!]!
      : this.word(token);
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

  /** The first name between the two that may be spelt as this one, or -1. A collision of hashes counts too. */
  findLike(name: number, first: number, last: number): number {
    const hash = this.hash(name);
    for (let token = first; token <= last; token++)
      if (this.fields[token * Field.Count + Field.Spelling] === hash) return token;
    return -1;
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

/** The lexer works out the same, one character at a time. All that is not ASCII counts alike. */
export function hashOfName(name: string): number {
  let hash = 0;
  for (let at = 0; at < name.length; at++) {
    const char = name.charCodeAt(at);
    hash = (Math.imul(hash, 31) + (char < 128 ? char : Char.Dollar)) | 0;
  }
  return hash;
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
