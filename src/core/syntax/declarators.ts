/**
 * Finds the names that a declaration declares, from brackets and position alone. That is enough to index every header
 * of a repository without parsing it, and it survives the attribute macros that would stop a parser.
 */

import { nameEnd, splitAtCommas, templateEnd } from "./ambiguities.js";
import { isTypeKeyword, T } from "./token-kinds.js";
import type { Tokens } from "./tokens.js";

/** One name with the `*`, `[]` and `()` around it, from `first` to `last`, and its initial value up to `end`. */
export interface Declarator {
  first: number;
  /** The last token of the name, or -1 if there is none. */
  name: number;
  last: number;
  end: number;
}

/** Empty unless a type stands before the first name. */
export function findDeclarators(tokens: Tokens, first: number, last: number): Declarator[] {
  const head = findDeclarator(tokens, first, last, false);
  if (!head || head.name < 0) return [];
  if (head.end >= last) return [head];
  const rest = splitAtCommas(tokens, head.end + 2, last).map(([from, to]) => findDeclarator(tokens, from, to, true));
  return [
    head,
    ...rest.filter((declarator): declarator is Declarator => declarator !== undefined && declarator.name >= 0),
  ];
}

/** `typed`: the type came before `first`. Undefined if the tokens are no declaration. */
export function findDeclarator(tokens: Tokens, first: number, last: number, typed: boolean): Declarator | undefined {
  let start = -1;
  let name = -1;
  let nameStart = -1;
  let token = first;
  for (; token <= last; token++) {
    const kind = tokens.kind(token);
    if (kind === T.Name || kind === T.Scope || kind === T.Operator) {
      const end = nameEnd(tokens, token, true);
      const after = tokens.kind(end + 1);
      if (after === T.OpenParen && isMacroBeforeName(tokens, end + 1, last, typed)) {
        token = tokens.partner(end + 1);
        typed ||= !startsType(tokens, token + 1, last);
        continue;
      }
      if (name >= 0 && isTrailingAttribute(tokens, name, token)) break;
      if (typed) [nameStart, name] = [token, end];
      typed = true;
      token = end;
    } else if (kind === T.Star || kind === T.Ampersand || kind === T.And) {
      if (!typed) return undefined;
      if (start < 0) start = token;
      name = -1;
    } else if (isTypeKeyword(kind)) {
      if (kind === T.Attribute && name >= 0) break;
      if (kind !== T.Qualifier && kind !== T.Attribute) typed = true;
      name = -1;
      token = specifierEnd(tokens, token, last);
    } else if (kind === T.OpenBracket && tokens.kind(token + 1) === T.OpenBracket) token = tokens.partner(token);
    else if (kind !== T.String || token !== first + 1) break; // `extern "C"`
  }
  if (!typed) return undefined;
  if (start < 0) start = name >= 0 ? nameStart : token;

  if (token <= last && isGrouping(tokens, token)) {
    if (start === nameStart) start = token;
    name = nameInGroup(tokens, token);
  }
  while (token <= last && (tokens.kind(token) === T.OpenParen || tokens.kind(token) === T.OpenBracket))
    token = tokens.after(token);
  if (token <= last && !canFollowDeclarator(tokens.kind(token), tokens.kind(token - 1))) return undefined;
  return {
    first: start,
    name,
    last: token - 1,
    end: token > last ? last : (splitAtCommas(tokens, token, last)[0]?.[1] ?? last),
  };
}

function canFollowDeclarator(kind: number, previous: number): boolean {
  if (kind === T.Assign || kind === T.Comma || kind === T.Colon || kind === T.OpenBrace || kind === T.Name) return true;
  return (
    isTypeKeyword(kind) ||
    kind === T.Ellipsis ||
    (previous === T.CloseParen && (kind === T.Member || kind === T.Ampersand || kind === T.Prefix))
  );
}

/** The last token of `struct a : b {…}`, `typeof(x)`, `__attribute__((x))` or a lone keyword. */
export function specifierEnd(tokens: Tokens, keyword: number, last: number): number {
  const kind = tokens.kind(keyword);
  if (kind === T.Typeof || kind === T.Attribute)
    return tokens.kind(keyword + 1) === T.OpenParen ? tokens.partner(keyword + 1) : keyword;
  if (kind !== T.Record && kind !== T.Enum) return keyword;
  const body = bodyOfType(tokens, keyword, last);
  if (body >= 0) return tokens.partner(body);
  const tag = tokens.kind(keyword + 1) === T.Record ? keyword + 2 : keyword + 1;
  return tokens.kind(tag) === T.Name ? nameEnd(tokens, tag, true) : keyword;
}

/** The `{` of a struct, class, union or enum that is defined here, or -1. */
export function bodyOfType(tokens: Tokens, keyword: number, last: number): number {
  let inBases = false;
  for (let token = keyword + 1; token <= last && token < keyword + 400; token = tokens.after(token)) {
    const kind = tokens.kind(token);
    if (kind === T.OpenBrace)
      return tokens.kind(token - 1) === T.CloseParen && !inBases && !isAttributeEnd(tokens, token - 1) ? -1 : token;
    if (kind === T.Less) token = Math.max(token, templateEnd(tokens, token, true));
    else if (kind === T.Colon) inBases = true;
    else if (kind === T.Semicolon || kind === T.Assign || kind === T.Star || (kind === T.Comma && !inBases)) return -1;
    else if (kind === T.OpenParen && !inBases && !isAttributeEnd(tokens, tokens.partner(token)) && token > keyword + 2)
      return -1;
  }
  return -1;
}

function isAttributeEnd(tokens: Tokens, close: number): boolean {
  return tokens.kind(tokens.partner(close) - 1) === T.Attribute;
}

/** `API(int) f(void)`, `STACK_OF(X) *p`, `static __printf(1, 2) void f(…)`. */
function isMacroBeforeName(tokens: Tokens, open: number, last: number, typed: boolean): boolean {
  const next = tokens.partner(open) + 1;
  if (next > last || isGrouping(tokens, open)) return false;
  const kind = tokens.kind(next);
  if (kind === T.TypeWord || kind === T.Record || kind === T.Enum) return true;
  return (
    !typed &&
    (kind === T.Name || kind === T.Qualifier || (kind === T.Star && /^[A-Z_\d]+$/.test(tokens.word(open - 1))))
  );
}

/** Whether both a type and a name are still to come. */
function startsType(tokens: Tokens, token: number, last: number): boolean {
  const next = tokens.kind(token + 1);
  return (
    isTypeKeyword(tokens.kind(token)) ||
    (tokens.kind(token) === T.Name && token < last && (next === T.Name || next === T.Star || next === T.Scope))
  );
}

/** `int count __read_mostly`, `char *p UNUSED`. */
function isTrailingAttribute(tokens: Tokens, name: number, token: number): boolean {
  const next = tokens.kind(token + 1);
  if (next === T.Name || next === T.Star || isTypeKeyword(next)) return false;
  const previous = tokens.word(name);
  return /^(?:__|[A-Z_\d]+$)/.test(tokens.word(token)) && /^_?[a-z]/.test(previous) && !previous.endsWith("_t");
}

/** The parentheses of `(*f)(…)`, `(WINAPI *f)(…)` or `(&a)[2]`. */
function isGrouping(tokens: Tokens, open: number): boolean {
  if (tokens.kind(open) !== T.OpenParen) return false;
  const after = tokens.kind(tokens.partner(open) + 1);
  if (after !== T.OpenParen && after !== T.OpenBracket) return false;
  const first = tokens.kind(open + 1);
  return first === T.Star || first === T.Ampersand || (first === T.Name && tokens.kind(open + 2) === T.Star);
}

function nameInGroup(tokens: Tokens, open: number): number {
  let name = -1;
  for (let token = open + 1; token < tokens.partner(open); token++) {
    const kind = tokens.kind(token);
    if (kind === T.Star) name = -1;
    else if (kind === T.Name) name = token;
    else if (kind === T.OpenBracket || (kind === T.OpenParen && name >= 0)) break;
  }
  return name;
}
