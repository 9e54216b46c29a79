/** One pass over a text gives its tokens and matches its brackets. It accepts any text. */

import {
  Char,
  codesOf,
  skipComment,
  skipNumber,
  skipQuoted,
  skipRawString,
  skipSplice,
  wordCodes,
} from "./characters.js";
import { Directives, type TextRange } from "./directives.js";
import {
  keywordAt,
  keywordHashes,
  operatorKinds,
  operatorNumbers,
  operatorTrie,
  slotOf,
  startsOther,
} from "./lexicon.js";
import { T } from "./token-kinds.js";
import { Field, hashOfName, type Language, Tokens } from "./tokens.js";

/** With `either`, the text is C++ if it has syntax that C lacks. In a `macro` body, `#` starts no directive. */
export function lex(text: string, language: Language | "either", range?: TextRange, macro = false): Tokens {
  const start = range?.start ?? 0;
  const end = range?.end ?? text.length;
  // No text has more tokens than characters.
  if (scratch.kinds.length < end - start) scratch = allocate(Math.ceil((end - start) * 1.25));
  const lexer = new Lexer(text, codesOf(text, start, end), macro);
  for (let at = start; (at = lexer.readPlain(at, end)) < end;) at = lexer.readOther(at);
  // A long-lived thread should not keep what one huge file took.
  if (scratch.kinds.length > mostKeptTokens) scratch = allocate(mostKeptTokens);
  return lexer.finish(language);
}

/** Lexing writes into arrays that are kept from one text to the next, and copies out what it used. */
let scratch = allocate(1 << 16);
const mostKeptTokens = 1 << 22;

function allocate(tokens: number): { kinds: Uint8Array; fields: Int32Array } {
  return { kinds: new Uint8Array(tokens), fields: new Int32Array(tokens * Field.Count) };
}

class Lexer {
  private readonly directives: Directives;
  private readonly kinds = scratch.kinds;

  private readonly fields = scratch.fields;
  private readonly cppWords: number[] = [];
  private count = 0;
  /** The count at the last line break. */
  private lineStart = 0;
  /** The innermost open bracket. Until it is closed, its partner is the one around it. */
  private opener = -1;
  private hasSplicedWords = false;

  constructor(
    private readonly text: string,
    private readonly codes: Uint8Array,
    private readonly isMacro: boolean,
  ) {
    this.directives = new Directives(text);
  }

  /**
   * Reads words and operators, and returns the offset of anything else. V8 compiles a loop anew whenever a branch of it
   * is first taken, so all that is rare is kept out of this one.
   */
  readPlain(at: number, end: number): number {
    const { codes } = this;
    while (at < end) {
      const start = at;
      let char = codes[at++]!;
      if (char <= Char.Space) {
        if (char === Char.Newline) this.lineStart = this.count;
        continue;
      }
      if (startsOther[char * 128 + codes[at]!] && (char !== Char.Hash || this.startsLine())) return start;
      let kind: number = T.Name;
      let spelling = char;
      if (wordCodes[char]) {
        for (; wordCodes[(char = codes[at]!)]; at++) spelling = (Math.imul(spelling, 31) + char) | 0;
        if (char === Char.Backslash || char === Char.Quote || char === Char.Apostrophe) return start;
        if (keywordHashes[slotOf(spelling)] === spelling) kind = this.kindOfWord(this.text.slice(start, at), spelling);
      } else {
        let node = char;
        for (let longer; (longer = operatorTrie[node * 128 + codes[at]!]!); at++) node = longer;
        kind = operatorKinds[node]!;
        spelling = operatorNumbers[node]!;
      }
      this.add(kind, start, at, spelling);
      if (kind >= T.OpenParen && kind <= T.CloseBrace) this.matchBracket(this.count - 1, kind);
    }
    return at;
  }

  /** Reads one literal, comment, directive or splice, and returns the offset after it. */
  readOther(at: number): number {
    const { text } = this;
    switch (this.codes[at]) {
      case Char.Slash:
        return skipComment(text, at);
      case Char.Quote:
        return this.add(T.String, at, skipQuoted(text, at), 0);
      case Char.Apostrophe:
        return this.add(T.Char, at, skipQuoted(text, at), 0);
      case Char.Hash:
        return this.readDirective(at);
      case Char.Backslash:
        return Math.max(skipSplice(text, at), at + 1);
      default:
        return this.codes[at]! <= Char.Nine && this.codes[at] !== Char.Dollar
          ? this.readNumber(at)
          : this.readOddWord(at);
    }
  }

  finish(language: Language | "either"): Tokens {
    const { text, fields, count, directives, cppWords } = this;
    while (this.opener >= 0) this.endBracket(count);
    const kinds = this.kinds.slice(0, count);
    const isCpp =
      language === "either" ? hasScopes(kinds) || cppWords.some((word) => startsCpp(kinds, word)) : language === "cpp";
    for (const word of cppWords) {
      const isOperator = kinds[word]! < T.Other && (isCpp || directives.includes.includes("iso646.h"));
      if (isOperator)
        fields[word * Field.Count + Field.Spelling] = keywordAt(fields[word * Field.Count + Field.Spelling]!)!.operator;
      else if (!isCpp) kinds[word] = T.Name;
    }
    return new Tokens(
      text,
      isCpp ? "cpp" : "c",
      kinds,
      fields.slice(0, count * Field.Count),
      directives,
      this.hasSplicedWords,
    );
  }

  private add(kind: number, start: number, end: number, spelling: number): number {
    const { fields } = this;
    const token = this.count++;
    this.kinds[token] = kind;
    fields[token * Field.Count + Field.Start] = start;
    fields[token * Field.Count + Field.End] = end;
    fields[token * Field.Count + Field.Partner] = token;
    fields[token * Field.Count + Field.Spelling] = spelling;
    return end;
  }

  private startsLine(): boolean {
    return this.lineStart === this.count && !this.isMacro;
  }

  private kindOfWord(word: string, hash: number): number {
    const keyword = keywordAt(hash);
    if (keyword?.word !== word) return T.Name;
    if (keyword.cppOnly) this.cppWords.push(this.count);
    return keyword.kind;
  }

  /** A `}` also ends the parentheses left open inside its braces; any other stray closer is no bracket at all. */
  private matchBracket(token: number, kind: number): void {
    const { kinds, fields } = this;
    if (kind <= T.OpenBrace) {
      fields[token * Field.Count + Field.Partner] = this.opener;
      this.opener = token;
      return;
    }
    const wanted = kind - T.CloseBrace + T.OpenBrace;
    while (kind === T.CloseBrace && this.opener >= 0 && kinds[this.opener] !== wanted) this.endBracket(token - 1);
    if (this.opener < 0 || kinds[this.opener] !== wanted) kinds[token] = T.Other;
    else fields[token * Field.Count + Field.Partner] = this.endBracket(token);
  }

  /** Gives the innermost open bracket its partner, and returns it. */
  private endBracket(partner: number): number {
    const { fields, opener } = this;
    this.opener = fields[opener * Field.Count + Field.Partner]!;
    fields[opener * Field.Count + Field.Partner] = partner;
    return opener;
  }

  private readNumber(start: number): number {
    const end = skipNumber(this.text, start);
    for (let at = start; at < end; at++) this.hasSplicedWords ||= this.codes[at] === Char.Backslash;
    return this.add(T.Number, start, end, 0);
  }

  /** One that a splice runs through, or that a literal follows. */
  private readOddWord(start: number): number {
    const { text, codes } = this;
    let end = start;
    for (let next = start; wordCodes[codes[next]!]; next = skipSplice(text, end)) end = next + 1;
    const word = text.slice(start, end).replace(/\\\r?\n/g, "");
    this.hasSplicedWords ||= word.length < end - start;
    const quote = codes[end];
    if (!/^(?:u8|[uUL])?R?$/.test(word) || (quote !== Char.Quote && quote !== Char.Apostrophe))
      return this.add(this.kindOfWord(word, hashOfName(word)), start, end, hashOfName(word));
    const skip = quote === Char.Quote && word.endsWith("R") ? skipRawString : skipQuoted;
    return this.add(quote === Char.Quote ? T.String : T.Char, start, skip(text, end), 0);
  }

  private readDirective(at: number): number {
    const { kinds, count, opener } = this;
    const last = count > 0 ? kinds[count - 1] : T.End;
    const endsStatement = last === T.Semicolon || last === T.CloseBrace || last === T.Colon || last === T.Comma;
    const betweenStatements = endsStatement && (opener < 0 || kinds[opener] === T.OpenBrace);
    return this.directives.read(at, { tokenCount: count, opener, betweenStatements });
  }
}

function hasScopes(kinds: Uint8Array): boolean {
  for (let token = kinds.indexOf(T.Scope); token >= 0; token = kinds.indexOf(T.Scope, token + 1))
    if (kinds[token - 1] === T.Name) return true;
  return false;
}

function startsCpp(kinds: Uint8Array, word: number): boolean {
  const [kind, next, second] = kinds.subarray(word, word + 3);
  if (kind === T.Template) return next === T.Less;
  if (kind === T.Namespace) return next === T.Name || next === T.OpenBrace;
  if (kind === T.Access) return next === T.Colon && second !== T.Number;
  return kind === T.Record && next === T.Name;
}
