/** One pass over a text gives its tokens and matches its brackets. It accepts any text. */

import * as characters from "./characters.js";
import { Directives, type TextRange } from "./directives.js";
import { isOpener, type Keyword, keywords, T } from "./token-kinds.js";
import { type Language, type TokenArrays, Tokens } from "./tokens.js";

const { Char, codesOf, isDigit, skipComment, skipNumber, skipQuoted, skipRawString, skipSplice, wordCodes } =
  characters;

/** With `either`, the text is C++ if it has syntax that C lacks. In a `macro` body, `#` starts no directive. */
export function lex(text: string, language: Language | "either", range?: TextRange, macro = false): Tokens {
  const end = range?.end ?? text.length;
  const directives = new Directives(text);
  const open: number[] = [];
  const cppWords: number[] = [];
  let { kinds, starts, ends, partners } = scratch;
  let at = range?.start ?? 0;
  let count = 0;
  let atLineStart = !macro;
  let spliced = false;
  let hasScopes = false;
  const codes = codesOf(text, at, end);

  while (at < end) {
    let char = codes[at]!;
    if (char <= Char.Space) {
      if (char === Char.Newline) atLineStart = !macro;
      at++;
      continue;
    }
    const start = at;
    let kind: number;
    if (isDigit(char) || (char === Char.Dot && isDigit(codes[at + 1]!))) {
      kind = T.Number;
      at = skipNumber(text, at);
      for (let digit = start; digit < at; digit++) spliced ||= codes[digit] === Char.Backslash;
    } else if (wordCodes[char]) {
      let hash = 0;
      let length = 0;
      for (;;) {
        hash = (Math.imul(hash, 31) + char) | 0;
        length++;
        char = codes[++at]!;
        if (wordCodes[char]) continue;
        if (char !== Char.Backslash || !wordCodes[codes[skipSplice(text, at)]!]) break;
        at = skipSplice(text, at);
        char = codes[at]!;
        spliced = true;
      }
      kind = T.Name;
      const keyword = keywordSlots[slotOf(hash)];
      if (keyword?.hash === hash && (length !== at - start || isSpelt(codes, start, at, keyword.word))) {
        kind = keyword.kind;
        if (keyword.cppOnly) cppWords.push(count);
      } else if ((char === Char.Quote || char === Char.Apostrophe) && literalPrefix.test(text.slice(start, at))) {
        kind = char === Char.Quote ? T.String : T.Char;
        at = kind === T.String && text[at - 1] === "R" ? skipRawString(text, at) : skipQuoted(text, at);
      }
    } else if (char === Char.Quote || char === Char.Apostrophe) {
      kind = char === Char.Quote ? T.String : T.Char;
      at = skipQuoted(text, at);
    } else if (char === Char.Slash && (at = skipComment(text, at)) > start) {
      continue;
    } else if (char === Char.Hash && atLineStart) {
      const opener = open.at(-1) ?? -1;
      const betweenStatements = (opener < 0 || kinds[opener] === T.OpenBrace) && endsStatement(kinds[count - 1]);
      at = directives.read(at, { tokenCount: count, opener, betweenStatements });
      continue;
    } else if (char === Char.Backslash) {
      at = Math.max(skipSplice(text, at), at + 1);
      continue;
    } else {
      let operator = operators[char]!;
      at++;
      for (let longer; (longer = operator.longer?.[codes[at]!]); at++) operator = longer;
      kind = operator.kind;
      hasScopes ||= kind === T.Scope && kinds[count - 1] === T.Name;
    }

    if (count === kinds.length) ({ kinds, starts, ends, partners } = growScratch());
    kinds[count] = kind;
    starts[count] = start;
    ends[count] = at;
    if (isOpener(kind)) open.push(count);
    else if (kind >= T.CloseParen && kind <= T.CloseBrace) close(open, count);
    count++;
    atLineStart = false;
  }
  for (const opener of open) partners[opener] = count;

  const isCpp =
    language === "either" ? hasScopes || cppWords.some((word) => startsCpp(word, count)) : language === "cpp";
  if (!isCpp) {
    const hasIso646 = directives.includes.includes("iso646.h");
    for (const word of cppWords) if (!hasIso646 || kinds[word]! > T.Other) kinds[word] = T.Name;
  }
  return new Tokens(text, isCpp ? "cpp" : "c", copyScratch(count), directives, spliced);
}

/** A `}` also ends the parentheses left open inside its braces; any other stray closer is no bracket at all. */
function close(open: number[], closer: number): void {
  const { kinds, partners } = scratch;
  const wanted = kinds[closer]! - T.CloseParen + T.OpenParen;
  while (wanted === T.OpenBrace && open.length > 0 && kinds[open.at(-1)!] !== wanted)
    partners[open.pop()!] = closer - 1;
  if (open.length === 0 || kinds[open[open.length - 1]!] !== wanted) {
    kinds[closer] = T.Other;
    return;
  }
  const opener = open.pop()!;
  partners[opener] = closer;
  partners[closer] = opener;
}

function isSpelt(codes: Uint8Array, start: number, end: number, word: string): boolean {
  for (let at = start; at < end; at++) if (codes[at] !== word.charCodeAt(at - start)) return false;
  return end - start === word.length;
}

function endsStatement(kind: number | undefined): boolean {
  return kind === T.Semicolon || kind === T.CloseBrace || kind === T.Colon || kind === T.Comma;
}

function startsCpp(word: number, count: number): boolean {
  const kind = scratch.kinds[word]!;
  const next = word + 1 < count ? scratch.kinds[word + 1] : T.End;
  if (kind === T.Template) return next === T.Less;
  if (kind === T.Namespace) return next === T.Name || next === T.OpenBrace;
  if (kind === T.Access) return next === T.Colon && scratch.kinds[word + 2] !== T.Number;
  return kind === T.Record && next === T.Name;
}

const literalPrefix = /^(?:u8|[uUL])?R?$/;

// Lexing writes into arrays that are kept from one text to the next, and copies out what it used.
let scratch = allocate(1 << 16);

function allocate(capacity: number): TokenArrays {
  const words = (): Int32Array => new Int32Array(capacity);
  return { kinds: new Uint8Array(capacity), starts: words(), ends: words(), partners: words() };
}

function copyScratch(count: number): TokenArrays {
  const { kinds, starts, ends, partners } = scratch;
  return {
    kinds: kinds.slice(0, count),
    starts: starts.slice(0, count),
    ends: ends.slice(0, count),
    partners: partners.slice(0, count),
  };
}

function growScratch(): TokenArrays {
  const old = scratch;
  scratch = allocate(old.kinds.length * 2);
  for (const name of ["kinds", "starts", "ends", "partners"] as const) scratch[name].set(old[name]);
  return scratch;
}

/** The multiplier is one under which no two keywords share a slot; a test holds it to that. */
function slotOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> 20;
}

const keywordSlots = Array.from<(Keyword & { hash: number }) | undefined>({ length: 4096 });
for (const keyword of keywords) {
  const hash = keyword.word.split("").reduce((sum, char) => (Math.imul(sum, 31) + char.charCodeAt(0)) | 0, 0);
  keywordSlots[slotOf(hash)] = { ...keyword, hash };
}

interface OperatorNode {
  kind: number;
  longer: (OperatorNode | undefined)[] | undefined;
}

// prettier-ignore
const spellings: [number, string][] = [
  [T.OpenParen, "("], [T.OpenBracket, "["], [T.OpenBrace, "{"], [T.CloseParen, ")"], [T.CloseBracket, "]"],
  [T.CloseBrace, "}"], [T.And, "&&"], [T.Or, "||"], [T.Equality, "== !="], [T.OrEqual, "<= >="], [T.Less, "<"],
  [T.Greater, ">"], [T.Not, "!"], [T.Question, "?"], [T.Colon, ":"], [T.Semicolon, ";"], [T.Comma, ","],
  [T.Assign, "="], [T.CompoundAssign, "+= -= *= /= %= &= |= ^= <<= >>="], [T.Star, "*"], [T.Ampersand, "&"],
  [T.Sign, "+ -"], [T.Divide, "/ % .* ->*"], [T.ShiftLeft, "<<"], [T.ShiftRight, ">>"], [T.Bar, "|"], [T.Caret, "^"],
  [T.Tilde, "~"], [T.Step, "++ --"], [T.Member, ". ->"], [T.Scope, "::"], [T.Spaceship, "<=>"], [T.Ellipsis, "..."],
  [T.Other, "##"],
];

/** A trie, by character code. */
const operators = Array.from({ length: 128 }, (): OperatorNode => ({ kind: T.Other, longer: undefined }));
for (const [kind, list] of spellings) {
  for (const spelling of list.split(" ")) {
    let node = operators[spelling.charCodeAt(0)]!;
    for (const char of spelling.slice(1)) {
      node.longer ??= Array.from({ length: 128 });
      node = node.longer[char.charCodeAt(0)] ??= { kind: T.Other, longer: undefined };
    }
    node.kind = kind;
  }
}
