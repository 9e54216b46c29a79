/**
 * What tells a template from a comparison, and a cast from parentheses. No parser can know without the declarations,
 * and tree-sitter guesses wrong in silence (`(p) && q` as a cast, `a < b && c > (d)` as a template), so shapes are
 * built with the question already settled.
 */

import { isTypeKeyword, T } from "./token-kinds.js";
import type { Tokens } from "./tokens.js";

const longestTemplate = 300;

/** The `>` or `>>` that closes a template's `<`, or -1 if the `<` compares. `inType`: no comparison can stand here. */
export function templateEnd(tokens: Tokens, less: number, inType = false): number {
  if (tokens.language === "c") return -1;
  let depth = 1;
  let computes = false;
  let chooses = false;
  for (let token = less + 1; token < less + longestTemplate; token = tokens.after(token)) {
    const kind = tokens.kind(token);
    if (kind === T.Less) depth++;
    else if (kind === T.Greater || kind === T.ShiftRight) {
      depth -= kind === T.Greater ? 1 : 2;
      // `>>` may close an outer template too.
      if (depth <= 0 && chooses && !inType)
        return tokens.kind(token + 1) === T.OpenParen && tokens.end(token - 1) === tokens.start(token) ? token : -1;
      if (depth <= 0) return inType || (depth === 0 && canFollowTemplate(tokens, less, token, computes)) ? token : -1;
    } else if (kind === T.And && closesArgument(tokens.kind(token + 1))) continue;
    // `f<a ? b : c>(x)`
    else if (
      kind === T.Question &&
      tokens.end(less - 1) === tokens.start(less) &&
      tokens.end(less) === tokens.start(less + 1)
    )
      chooses = true;
    else if (kind === T.Colon && chooses) continue;
    else if (kind === T.And || kind === T.Or || kind === T.Equality || kind === T.OrEqual || kind === T.Question) {
      if (!inType && depth === 1) return -1;
    } else if (kind === T.Member || kind === T.Sign || kind === T.Bar || kind === T.Divide) computes = true;
    else if (kind === T.End || kind === T.Semicolon || (kind >= T.CloseParen && kind <= T.CloseBrace)) return -1;
    else if (!inType && (kind === T.Assign || kind === T.Colon || kind === T.OpenBrace)) return -1;
  }
  return -1;
}

function closesArgument(kind: number): boolean {
  return kind === T.Greater || kind === T.ShiftRight || kind === T.Comma || kind === T.Ellipsis;
}

function canFollowTemplate(tokens: Tokens, less: number, greater: number, computes: boolean): boolean {
  const next = tokens.kind(greater + 1);
  // `a < b + 1 > (c)` compares; `get<N + 1>(c)` does not.
  if (next === T.OpenParen) return !computes || tokens.end(less - 1) === tokens.start(less);
  if (next === T.Name)
    return (
      !computes && tokens.end(greater - 1) === tokens.start(greater) && tokens.end(less - 1) === tokens.start(less)
    );
  return !(
    next === T.Number ||
    next === T.Char ||
    next === T.Sign ||
    next === T.Not ||
    next === T.Tilde ||
    next === T.Sizeof
  );
}

/** The last token of a name with its scopes and template arguments: `::a<b>::c`, `operator==`, `~T`. */
export function nameEnd(tokens: Tokens, first: number, inType = false): number {
  let token = tokens.kind(first) === T.Scope ? first + 1 : first;
  for (;;) {
    if (tokens.kind(token) === T.Template || tokens.kind(token) === T.Tilde) token++;
    if (tokens.kind(token) === T.Operator) return operatorNameEnd(tokens, token);
    if (tokens.kind(token + 1) === T.Less) token = Math.max(token, templateEnd(tokens, token + 1, inType));
    const next = tokens.kind(token + 1);
    const isPasted = next === T.Other && tokens.is(token + 1, "##");
    if (!isPasted && (next !== T.Scope || tokens.kind(token + 2) === T.Star)) return token;
    token += 2;
  }
}

function operatorNameEnd(tokens: Tokens, keyword: number): number {
  let token = tokens.after(keyword + 1);
  while (token < keyword + 12 && tokens.kind(token) !== T.OpenParen && tokens.kind(token) !== T.End) token++;
  return token - 1;
}

const typeName =
  /(?:_t|_type|_T)$|^(?:[us](?:8|16|32|64|128)|u_?(?:char|short|int|long)|[uU]?[iI]nt\d*|D?WORD|U?INT\d*|U?LONG)$/;

/** Whether the tokens can only be a type: `unsigned`, `struct a`, `a *`, `const a &`, `a b`. */
export function isSurelyType(tokens: Tokens, first: number, last: number): boolean {
  let names = 0;
  for (let token = first; token <= last; token++) {
    const kind = tokens.kind(token);
    // `int(x)` converts a value; `int (*)(void)` is a type.
    if (kind === T.TypeWord && token === first && tokens.kind(token + 1) === T.OpenParen) {
      return tokens.kind(token + 2) === T.Star && tokens.kind(token + 3) === T.CloseParen;
    }
    if (isTypeKeyword(kind)) return tokens.kind(token + 1) !== T.OpenBrace;
    if (kind === T.Name || kind === T.Scope) {
      token = nameEnd(tokens, token);
      names++;
    } else if (names > 0 && (kind === T.Star || kind === T.Ampersand || kind === T.And)) {
      const next = tokens.kind(token + 1);
      if (token === last || next === T.Qualifier) return true;
      if (next !== T.Star) return false;
    } else
      return (
        names > 0 &&
        kind === T.OpenParen &&
        tokens.kind(token + 2) === T.Star &&
        tokens.kind(token + 3) === T.CloseParen
      );
  }
  return names > 1;
}

/** Whether the parentheses, where an operand is due, hold the type of a cast. */
export function isCast(tokens: Tokens, open: number, last: number): boolean {
  const close = tokens.partner(open);
  const next = tokens.kind(close + 1);
  if (close >= last || close === open + 1 || !canStartOperand(next)) return false;
  if (isSurelyType(tokens, open + 1, close - 1)) return true;
  const first = tokens.kind(open + 1);
  const isAmbiguous = next === T.Star || next === T.Ampersand || next === T.Sign || next === T.Step;
  if (first !== T.Name && first !== T.Scope) return false;
  if (nameEnd(tokens, open + 1) !== close - 1) {
    // `(STACK_OF(X) *)p`, `(TYPE(x))p`: an operand follows, so nothing else fits.
    const isAddress =
      next === T.Ampersand &&
      tokens.end(close) < tokens.start(close + 1) &&
      tokens.end(close + 1) === tokens.start(close + 2);
    return (
      tokens.kind(close - 1) === T.Star ||
      (isAddress && tokens.kind(close - 1) === T.CloseParen) ||
      (!isAmbiguous && next !== T.OpenParen)
    );
  }
  if (next === T.OpenParen)
    return (
      tokens.kind(close + 2) !== T.CloseParen && tokens.find(T.Comma, close + 2, tokens.partner(close + 1) - 1) < 0
    );
  if (!isAmbiguous || typeName.test(tokens.word(close - 1))) return true;
  // `(Handle)-1` and `(Word)*p` are written tight; `(a) - 1` is not.
  return (
    /^[A-Z]/.test(tokens.word(close - 1)) &&
    next !== T.Step &&
    tokens.end(close + 1) === tokens.start(close + 2) &&
    (next !== T.Sign || tokens.is(close + 2, "1"))
  );
}

function canStartOperand(kind: number): boolean {
  if (kind >= T.Name && kind <= T.OpenParen) return true;
  if (kind === T.Not || kind === T.Tilde || kind === T.Step || (kind >= T.Star && kind <= T.Sign)) return true;
  return kind === T.OpenBrace || kind === T.Sizeof || kind === T.Scope || kind === T.New || kind === T.TypeWord;
}

/** The ranges between the commas that are in no bracket and no template, as [first, last] pairs. */
export function splitAtCommas(tokens: Tokens, first: number, last: number, inType = false): [number, number][] {
  const ranges: [number, number][] = [];
  let start = first;
  for (let token = first; token <= last; token = tokens.after(token)) {
    const kind = tokens.kind(token);
    if (kind === T.Less && tokens.kind(token - 1) === T.Name)
      token = Math.max(token, templateEnd(tokens, token, inType));
    else if (kind === T.Comma) {
      ranges.push([start, token - 1]);
      start = token + 1;
    }
  }
  if (start <= last) ranges.push([start, last]);
  return ranges;
}
