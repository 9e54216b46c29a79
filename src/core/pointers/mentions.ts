/** Places such as `p` and `s->buffer`, read from tokens alone, for the tests that decide what is worth analysing. */

import type { TokenRange } from "../flow/history.js";
import { isCast } from "../syntax/ambiguities.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";

/** A place's tokens, as words. */
export type Spelling = readonly string[];

export function spellingOf(tokens: Tokens, [first, last]: TokenRange): Spelling {
  const words = [];
  for (let token = first; token <= last; token++) words.push(tokens.word(token));
  return words;
}

/** The place, if the tokens are one with any casts and parentheses. */
export function placeIn(tokens: Tokens, first: number, last: number): TokenRange | undefined {
  while (tokens.kind(first) === T.OpenParen) {
    if (tokens.partner(first) === last) [first, last] = [first + 1, last - 1];
    else if (isCast(tokens, first, last)) first = tokens.after(first);
    else break;
  }
  return placeEnd(tokens, first) === last ? [first, last] : undefined;
}

/** The last token of the `*a->b[i].c` that starts at the token, or -1. */
export function placeEnd(tokens: Tokens, first: number): number {
  let next = first;
  while (tokens.kind(next) === T.Star) next++;
  // `(*out)->next`
  if (tokens.kind(next) === T.OpenParen && tokens.kind(tokens.after(next)) === T.Member) next = tokens.after(next) + 1;
  for (; tokens.kind(next) === T.Name; next++) {
    for (next++; tokens.kind(next) === T.OpenBracket;) next = tokens.after(next);
    if (tokens.kind(next) !== T.Member) return tokens.kind(next) === T.OpenParen ? -1 : next - 1;
  }
  return -1;
}

/** What the `=` assigns to. */
export function targetOf(tokens: Tokens, equals: number): TokenRange | undefined {
  let first = equals - 1;
  for (; ; first -= 2) {
    while (tokens.kind(first) === T.CloseBracket && tokens.partner(first) < first) first = tokens.partner(first) - 1;
    if (tokens.kind(first) === T.CloseParen && tokens.partner(first) < first) first = tokens.partner(first);
    else if (tokens.kind(first) !== T.Name) return undefined;
    if (tokens.kind(first - 1) !== T.Member) break;
  }
  return [isDereferenced(tokens, first) ? first - 1 : first, equals - 1];
}

/** Whether a `*` stands before the token that is no part of a declaration. */
export function isDereferenced(tokens: Tokens, token: number): boolean {
  if (tokens.kind(token - 1) !== T.Star) return false;
  const before = tokens.kind(token - 2);
  return before !== T.Name && before !== T.Star && before !== T.Greater && before !== T.Comma && before < T.TypeWord;
}

/** What the `=` copies, or points into: `= p`, `= (T *)p + n`, `= &p[i]`. */
export function sourceOf(tokens: Tokens, equals: number): TokenRange | undefined {
  const first = afterCast(tokens, equals + 1);
  if (tokens.kind(first) === T.Ampersand) {
    const last = placeEnd(tokens, first + 1);
    const owner = tokens.kind(last) === T.CloseBracket ? tokens.partner(last) - 1 : last - 2;
    return owner > first ? [first + 1, owner] : undefined;
  }
  const last = placeEnd(tokens, first);
  const next = last < 0 ? T.End : tokens.kind(last + 1);
  const ends =
    next === T.Semicolon || next === T.Comma || next === T.CloseParen || next === T.Assign || next === T.Sign;
  return ends && !tokens.is(first, "NULL") && !tokens.is(first, "nullptr") ? [first, last] : undefined;
}

export function afterCast(tokens: Tokens, token: number): number {
  const close = tokens.kind(token) === T.OpenParen ? tokens.partner(token) : -1;
  const isType = close === token + 2 || tokens.kind(close - 1) === T.Star;
  return isType && tokens.kind(close + 1) !== T.Semicolon ? close + 1 : token;
}

/** Whether the place is assigned to, stepped, or has its address taken. */
export function isChangedAt(tokens: Tokens, first: number, last = first): boolean {
  const after = tokens.kind(last + 1);
  if (after === T.Step || after === T.CompoundAssign) return true;
  if (after === T.Member || after === T.OpenBracket) return false;
  return after === T.Assign || tokens.kind(first - 1) === T.Step || tokens.kind(first - 1) === T.Ampersand;
}

export function isSpeltAt(tokens: Tokens, token: number, spelling: Spelling): boolean {
  for (let index = 0; index < spelling.length; index++) if (!tokens.is(token + index, spelling[index]!)) return false;
  return tokens.kind(token - 1) !== T.Member;
}

/** The first tokens of its mentions from `first` to `last`. */
export function mentionsOf(tokens: Tokens, spelling: Spelling, first: number, last: number): number[] {
  const mentions = [];
  for (let token = first; token <= last; token++) if (isSpeltAt(tokens, token, spelling)) mentions.push(token);
  return mentions;
}
