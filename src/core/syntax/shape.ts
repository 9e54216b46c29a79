/**
 * An expression's shape: its tokens with names, literals and types abstracted, and each operator spelt as a C operator
 * that binds alike. C++ thus needs no grammar of its own. An operand is one piece with its suffixes (`a->b[i](x)`), and what
 * brackets hold has a shape of its own, which keeps the distinct shapes few and a macro's odd argument from spoiling the rest.
 */

import { isCast, nameEnd } from "./ambiguities.js";
import { isOpener, isTypeKeyword, T } from "./token-kinds.js";
import type { Tokens } from "./tokens.js";

/** `key` has one character for each piece; piece `i` stands for the tokens `starts[i]` to `starts[i + 1] - 1`. */
export interface Shape {
  key: string;
  starts: number[];
}

/** Every piece is spelt this wide, so that an offset in the spelling gives the piece. */
export const pieceWidth = 4;

// Operands are spelt as numbers, which tree-sitter cannot take for a type.
// prettier-ignore
const spellings: Record<string, string> = {
  a: "0", "?": "?", ":": ":", ",": ",", m: " .a", A: "&&", O: "||", E: "==",
  "<": "<=", "!": "!", "=": "=", "*": "*", "&": "&", "+": "+", S: "<<", "|": "|", "^": "^", U: "++",
};

export function spellShape(key: string): string {
  let spelling = "";
  for (const piece of key) spelling += (piece === "l" ? "a" : spellings[piece]!).padEnd(pieceWidth);
  return spelling;
}

// prettier-ignore
const operatorPieces = new Map<number, string>([
  [T.And, "A"], [T.Or, "O"], [T.Equality, "E"], [T.OrEqual, "<"], [T.Less, "<"], [T.Greater, "<"], [T.Question, "?"],
  [T.Colon, ":"], [T.Comma, ","], [T.Assign, "="], [T.CompoundAssign, "="], [T.Star, "*"], [T.Divide, "*"],
  [T.Ampersand, "&"], [T.Sign, "+"], [T.ShiftLeft, "S"], [T.ShiftRight, "S"], [T.Spaceship, "S"], [T.Bar, "|"],
  [T.Caret, "^"],
]);

/** Undefined when a token cannot stand where it does. */
export function shapeOf(tokens: Tokens, first: number, last: number): Shape | undefined {
  const starts: number[] = [];
  let key = "";
  let afterOperand = false;
  for (let token = first; token <= last; token++) {
    const kind = tokens.kind(token);
    starts.push(token);
    if (afterOperand) {
      if (kind === T.Step) key += "U";
      else if (startsSuffix(kind)) {
        key += "m";
        token = suffixesEnd(tokens, token - 1, last);
      } else {
        const piece = operatorPieces.get(kind);
        if (!piece) return undefined;
        // The C grammar takes only a name or the like for the left of `=`.
        key = piece === "=" && key.endsWith("a") ? `${key.slice(0, -1)}l=` : key + piece;
        afterOperand = false;
      }
    } else if (kind === T.OpenParen && isCast(tokens, token, last)) {
      key += "!";
      token = tokens.partner(token);
    } else {
      const end = kind === T.OpenParen ? tokens.partner(token) : atomEnd(tokens, token, last);
      afterOperand = end >= 0;
      const piece = afterOperand ? "a" : prefixPiece(kind);
      if (!piece) return undefined;
      key += piece;
      if (afterOperand) token = suffixesEnd(tokens, end, last);
      else if (kind === T.Prefix && tokens.kind(token + 1) === T.OpenBracket) token += 2; // `delete[]`
    }
    if (token > last) return undefined;
  }
  starts.push(last + 1);
  return { key, starts };
}

/** The last token of the `.field`, `[index]` or `(arguments)` that starts here. */
export function suffixEnd(tokens: Tokens, first: number): number {
  return tokens.kind(first) === T.Member ? nameEnd(tokens, first + 1) : tokens.partner(first);
}

function suffixesEnd(tokens: Tokens, operandEnd: number, last: number): number {
  let end = operandEnd;
  while (end < last && startsSuffix(tokens.kind(end + 1))) end = suffixEnd(tokens, end + 1);
  return end;
}

function startsSuffix(kind: number): boolean {
  return kind === T.Member || isOpener(kind);
}

function prefixPiece(kind: number): string | undefined {
  if (kind === T.Colon) return ":";
  if (kind === T.Star || kind === T.Ampersand) return "*";
  if (kind === T.Step) return "U";
  return kind === T.Not || kind === T.Tilde || kind === T.Sign || kind === T.Sizeof || kind === T.Prefix
    ? "!"
    : undefined;
}

/** The last token of the indivisible operand that starts here, or -1 if none does. */
export function atomEnd(tokens: Tokens, first: number, last: number): number {
  switch (tokens.kind(first)) {
    case T.Name:
      return tokens.kind(first + 1) === T.String ? stringEnd(tokens, first, last) : nameEnd(tokens, first);
    case T.Number:
    case T.Char:
    case T.Ellipsis:
    case T.TypeWord:
      return first;
    case T.String:
      return stringEnd(tokens, first, last);
    case T.Scope:
      return tokens.kind(first + 1) === T.New ? newEnd(tokens, first + 1, last) : nameEnd(tokens, first);
    case T.Operator:
      return nameEnd(tokens, first);
    case T.Qualifier:
      return tokens.is(first, "typename") ? nameEnd(tokens, first + 1) : -1;
    case T.Typeof:
      return tokens.kind(tokens.after(first + 1)) === T.Scope
        ? nameEnd(tokens, tokens.after(first + 1))
        : tokens.after(first + 1) - 1;
    case T.New:
      return newEnd(tokens, first, last);
    case T.OpenBrace:
      return tokens.partner(first);
    case T.OpenBracket: {
      const body = tokens.find(T.OpenBrace, first, last);
      return body < 0 ? -1 : tokens.partner(body);
    }
    case T.Sizeof:
      return tokens.kind(first + 1) === T.Ellipsis ? tokens.after(first + 2) - 1 : -1;

    case T.Other:
      return tokens.is(first, "#") ? stringEnd(tokens, first, last) : -1;
    default:
      return -1;
  }
}

/** `"a" PRIu64 "b" STR(c) #d` */
function stringEnd(tokens: Tokens, first: number, last: number): number {
  let end = first;
  for (let token = first + 1; token <= last; token = end + 1) {
    const kind = tokens.kind(token);
    if (kind === T.String || kind === T.Name || tokens.is(token, "#")) end = token;
    else if (kind === T.OpenParen && tokens.kind(end) === T.Name) end = tokens.partner(token);
    else break;
  }
  return end;
}

/** `new (place) const T<U>*[n]{…}` */
function newEnd(tokens: Tokens, keyword: number, last: number): number {
  let token = keyword + 1;
  while (token <= last) {
    const kind = tokens.kind(token);
    if (kind === T.Name || kind === T.Scope) token = nameEnd(tokens, token, true) + 1;
    else if (isTypeKeyword(kind) || kind === T.Star || (kind >= T.OpenParen && kind <= T.OpenBrace))
      token = tokens.after(token);
    else break;
  }
  return token - 1;
}
