/** Names such as `p` and `s->buffer`, read from tokens alone, for the tests that decide what is worth analysing. */

import { isCast } from "../syntax/ambiguities.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";

/** The last name in `p`, `(T *)s->a[i]` or `*out`; -1 for any other expression. */
export function lastNameIn(tokens: Tokens, first: number, last: number): number {
  while (tokens.kind(first) === T.OpenParen) {
    if (tokens.partner(first) === last) [first, last] = [first + 1, last - 1];
    else if (isCast(tokens, first, last)) first = tokens.after(first);
    else break;
  }
  const name = pathEnd(tokens, first);
  let end = name + 1;
  while (name >= 0 && tokens.kind(end) === T.OpenBracket) end = tokens.after(end);
  return end === last + 1 ? name : -1;
}

/** The last name of the `*a->b[i].c` that starts at the token, or -1. */
export function pathEnd(tokens: Tokens, first: number): number {
  let name = first;
  while (tokens.kind(name) === T.Star) name++;
  // `(*out)->next`
  if (tokens.kind(name) === T.OpenParen && tokens.kind(tokens.after(name)) === T.Member) name = tokens.after(name) + 1;
  while (tokens.kind(name) === T.Name) {
    const next = afterIndexes(tokens, name);
    if (tokens.kind(next) !== T.Member) return tokens.kind(next) === T.OpenParen ? -1 : name;
    name = next + 1;
  }
  return -1;
}

export function afterIndexes(tokens: Tokens, name: number): number {
  let next = name + 1;
  while (tokens.kind(next) === T.OpenBracket) next = tokens.after(next);
  return next;
}

/** The last name of what the `=` assigns to, or -1. */
export function targetOf(tokens: Tokens, equals: number): number {
  let name = equals - 1;
  while (tokens.kind(name) === T.CloseBracket && tokens.partner(name) < name) name = tokens.partner(name) - 1;
  return tokens.kind(name) === T.Name ? name : -1;
}

/** The last name of what the `=` copies, or points into: `= p`, `= (T *)p + n`, `= &p[i]`. Otherwise -1. */
export function sourceOf(tokens: Tokens, equals: number): number {
  let first = equals + 1;
  if (tokens.kind(first) === T.OpenParen && tokens.kind(tokens.partner(first) - 1) === T.Star)
    first = tokens.after(first);
  if (tokens.kind(first) === T.Ampersand) return tokens.kind(first + 1) === T.Name ? ownerIn(tokens, first + 1) : -1;
  const name = pathEnd(tokens, first);
  const next = name < 0 ? T.End : tokens.kind(afterIndexes(tokens, name));
  const ends =
    next === T.Semicolon || next === T.Comma || next === T.CloseParen || next === T.Assign || next === T.Sign;
  return ends && !tokens.is(name, "NULL") && !tokens.is(name, "nullptr") ? name : -1;
}

function ownerIn(tokens: Tokens, first: number): number {
  const name = pathEnd(tokens, first);
  if (name < 0 || tokens.kind(name + 1) === T.OpenBracket) return name;
  return name > first ? name - 2 : -1;
}

/** For a field, the name before it; otherwise "". */
export function ownerOf(tokens: Tokens, name: number): string {
  return tokens.kind(name - 1) === T.Member ? tokens.word(name - 2) : "";
}

/** Whether it is assigned to, stepped, or has its address taken. */
export function isChangedAt(tokens: Tokens, name: number): boolean {
  const after = tokens.kind(name + 1);
  if (after === T.Step || after === T.CompoundAssign) return true;
  if (after === T.Member || after === T.OpenBracket) return false;
  return after === T.Assign || tokens.kind(name - 1) === T.Step || tokens.kind(name - 1) === T.Ampersand;
}

/** A variable or a field, as far as its last name and the one before tell. */
export interface Spelling {
  word: string;
  owner: string;
}

export function spellingAt(tokens: Tokens, name: number): Spelling {
  return { word: tokens.word(name), owner: ownerOf(tokens, name) };
}

export function isSpelt(tokens: Tokens, token: number, { word, owner }: Spelling): boolean {
  if (!tokens.is(token, word)) return false;
  return tokens.kind(token - 1) === T.Member ? tokens.is(token - 2, owner) : owner === "";
}

/** The first mention from `first` to `last`, or -1. */
export function findMention(tokens: Tokens, spelling: Spelling, first: number, last: number): number {
  for (let token = first; token <= last; token++)
    if (tokens.kind(token) === T.Name && isSpelt(tokens, token, spelling)) return token;
  return -1;
}

const mostSpellings = 6;

/** The name, and what the assignments before the token `until` may have made equal to it. */
export function spellingsOf(tokens: Tokens, name: number, assignments: number[], until: number): Spelling[] {
  const spellings = [spellingAt(tokens, name)];
  const add = (found: Spelling): void => {
    const isNew = !spellings.some(({ word, owner }) => word === found.word && owner === found.owner);
    if (isNew && spellings.length < mostSpellings) spellings.push(found);
  };
  for (const spelling of spellings) {
    const owner = { word: spelling.owner, owner: "" };
    for (let index = 0; index < assignments.length && assignments[index]! < until; index += 2) {
      for (let side = 0; side < 2; side++) {
        const [one, other] = [assignments[index + side]!, assignments[index + 1 - side]!];
        if (isSpelt(tokens, one, spelling)) add(spellingAt(tokens, other));
        else if (owner.word !== "" && isSpelt(tokens, one, owner))
          add({ word: spelling.word, owner: tokens.word(other) });
      }
    }
  }
  return spellings;
}
