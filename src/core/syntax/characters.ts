/** Where comments, literals and logical lines end. Each function takes an offset and returns a later one. */

// prettier-ignore
export const enum Char {
  Tab = 9, Newline = 10, Return = 13, Space = 32, Quote = 34, Hash = 35, Dollar = 36, Apostrophe = 39, OpenParen = 40, Star = 42,
  Plus = 43, Minus = 45, Dot = 46, Slash = 47,  Nine = 57, Backslash = 92,
}

const wordRun = /[\w$\u00a1-\u2fff\u3001-\ufefe\uff00-\uffff]*/y;

/** 1 for each ASCII character that a word may hold. */
export const wordCodes = new Uint8Array(128).map((_, char) => skipWord(String.fromCharCode(char), 0));

function isWordCharacter(char: number): boolean {
  return (char < 128 ? wordCodes[char] : char > 0 && skipWord(String.fromCharCode(char), 0)) === 1;
}

const encoder = new TextEncoder();
let codes = new Uint8Array(1 << 16);

/**
 * A stretch of the text as ASCII, at the same offsets and with a 0 after it, valid until the next call. An array is read
 * much faster than a string. Any other character becomes `$` if a word may hold it, and else a space.
 */
export function codesOf(text: string, start: number, end: number): Uint8Array {
  if (codes.length <= end) codes = new Uint8Array(end * 2);
  const length = end - start;
  if (length < 100 || encoder.encodeInto(text.slice(start, end), codes.subarray(start, end)).read < length) {
    for (let at = start; at < end; at++) {
      const char = text.charCodeAt(at);
      if (char < 128) codes[at] = char;
      else codes[at] = isWordCharacter(char) ? Char.Dollar : Char.Space;
    }
  }
  codes[end] = 0;
  return codes;
}

/** Past a backslash that ends its line, or the same offset if there is none. */
export function skipSplice(text: string, at: number): number {
  if (text.charCodeAt(at) !== Char.Backslash) return at;
  const next = text.charCodeAt(at + 1) === Char.Return ? at + 2 : at + 1;
  return text.charCodeAt(next) === Char.Newline ? next + 1 : at;
}

export function skipBlanks(text: string, at: number): number {
  for (;;) {
    const char = text.charCodeAt(at);
    const next = char === Char.Space || char === Char.Tab ? at + 1 : skipSplice(text, at);
    if (next === at) return at;
    at = next;
  }
}

export function skipWord(text: string, at: number): number {
  wordRun.lastIndex = at;
  return wordRun.test(text) ? wordRun.lastIndex : at;
}

/** Past a comment that starts at the slash, or the same offset if none does. A `//` one stops before its newline. */
export function skipComment(text: string, at: number): number {
  const second = text.charCodeAt(at + 1);
  if (second === Char.Star) {
    const close = text.indexOf("*/", at + 2);
    return close < 0 ? text.length : close + 2;
  }
  if (second !== Char.Slash) return at;
  for (let newline = text.indexOf("\n", at); newline >= 0; newline = text.indexOf("\n", newline + 1)) {
    const last = text.charCodeAt(newline - 1) === Char.Return ? newline - 2 : newline - 1;
    if (text.charCodeAt(last) !== Char.Backslash) return newline;
  }
  return text.length;
}

/** Past a string or character literal. One that is never closed ends with its line. */
export function skipQuoted(text: string, at: number): number {
  const quote = text.charCodeAt(at++);
  while (at < text.length) {
    const char = text.charCodeAt(at);
    if (char === Char.Newline) return at;
    if (char === quote) return at + 1;
    at = char === Char.Backslash ? Math.max(skipSplice(text, at), at + 2) : at + 1;
  }
  return text.length;
}

/** From the quote of `R"x(…)x"`. */
export function skipRawString(text: string, at: number): number {
  const delimiter = /^"([^\s()\\"]{0,16})\(/.exec(text.slice(at, at + 18))?.[1];
  if (delimiter === undefined) return skipQuoted(text, at);
  const close = text.indexOf(`)${delimiter}"`, at);
  return close < 0 ? text.length : close + delimiter.length + 2;
}

/** Past `1'000`, `1e+3` or `0x1p-4`. */
export function skipNumber(text: string, at: number): number {
  const exponent = (text.charCodeAt(at + 1) | 32) === 120 ? 112 : 101; // `p` after `0x`, else `e`
  for (at++; at < text.length; at++) {
    const char = text.charCodeAt(at);
    if (isWordCharacter(char) || char === Char.Dot) continue;
    if ((char === Char.Plus || char === Char.Minus) && (text.charCodeAt(at - 1) | 32) === exponent) continue;
    if (char === Char.Apostrophe && isWordCharacter(text.charCodeAt(at + 1))) continue;
    const spliced = skipSplice(text, at);
    if (spliced === at || !isWordCharacter(text.charCodeAt(spliced))) break;
    at = spliced;
  }
  return at;
}

const plainRun = /[^\n/"'\\]*/y;

/** To the newline that ends a logical line, through its continuations and comments. */
export function skipLogicalLine(text: string, at: number): number {
  while (at < text.length) {
    plainRun.lastIndex = at;
    plainRun.test(text);
    at = plainRun.lastIndex;
    const char = text.charCodeAt(at);
    if (char === Char.Newline) return at;
    if (char === Char.Quote || char === Char.Apostrophe) at = skipQuoted(text, at);
    else at = Math.max(char === Char.Slash ? skipComment(text, at) : skipSplice(text, at), at + 1);
  }
  return text.length;
}
