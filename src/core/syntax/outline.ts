/** The extents of a file's functions and of the declarations outside them, found by brackets and keywords alone. */

import { limits } from "../source/limits.js";
import { splitAtCommas, templateEnd } from "./ambiguities.js";
import { tagOf } from "./declarations.js";
import { bodyOfType, findDeclarator, findDeclarators } from "./declarators.js";
import { isTypeKeyword, T } from "./token-kinds.js";
import type { Tokens } from "./tokens.js";

export interface Outline {
  /** In the order of the file. */
  functions: FunctionExtent[];
  declarations: DeclarationExtent[];
  enumerations: Enumeration[];
}

export interface FunctionExtent {
  name: string;
  /** The class it is a method of, or "". */
  owner: string;
  first: number;
  /** The `(` of its parameters, or -1. */
  parameters: number;
  /** Its `{`. */
  body: number;
  /** A template's parameters can stand for any type or value. */
  generic: boolean;
}

/** A variable, field, typedef, alias, prototype or function head. */
export interface DeclarationExtent {
  /** The tokens that it declares. */
  names: number[];
  /** The struct or class around it; undefined at file level. */
  owner: string | undefined;
  first: number;
  last: number;
}

export interface Enumeration {
  /** "" for one that has no name. */
  tag: string;
  /** Each from its name to the end of its value. */
  enumerators: [number, number][];
}

interface Surroundings {
  owner: string | undefined;
  generic: boolean;
  depth: number;
}

export function outlineOf(tokens: Tokens): Outline {
  const outline: Outline = { functions: [], declarations: [], enumerations: [] };
  readScope(tokens, 0, tokens.count - 1, { owner: undefined, generic: false, depth: 0 }, outline);
  return outline;
}

function readScope(tokens: Tokens, from: number, to: number, around: Surroundings, outline: Outline): void {
  if (around.depth > limits.nesting) return;
  let first = from;
  let generic = around.generic;
  let assigned = false;
  const restart = (after: number): void => {
    first = after + 1;
    generic = around.generic;
    assigned = false;
  };
  const descend = (open: number, owner: string | undefined): void =>
    readScope(
      tokens,
      open + 1,
      Math.min(tokens.partner(open) - 1, to),
      { owner, generic, depth: around.depth + 1 },
      outline,
    );

  for (let token = from; token <= to; token = tokens.after(token)) {
    switch (tokens.kind(token)) {
      case T.Semicolon:
        addDeclaration(tokens, first, token - 1, around.owner, outline);
        restart(token);
        break;
      case T.Colon:
        if (tokens.kind(token - 1) === T.Access || (tokens.kind(token - 2) === T.Access && token - 2 === first))
          restart(token);
        break;
      case T.Template:
        if (tokens.kind(token + 1) !== T.Less) break;
        token = Math.max(token, templateEnd(tokens, token + 1, true));
        first = token + 1;
        generic = true;
        break;
      case T.Assign:
        assigned ||= tokens.kind(token - 1) !== T.Operator;
        break;
      case T.Record:
      case T.Enum: {
        const body = bodyOfType(tokens, token, to);
        if (body < 0) break;
        const tag = tagOf(tokens, token, to);
        if (tokens.kind(token) === T.Enum) addEnumeration(tokens, tag, body, outline);
        // The fields of an unnamed struct or union belong to the one around it.
        else descend(body, tag || (around.owner ?? ""));
        token = tokens.partner(body);
        break;
      }
      case T.OpenBrace: {
        if (tokens.kind(token - 1) === T.String || isNamespace(tokens, token)) descend(token, undefined);
        else if (assigned || !isFunctionBody(tokens, first, token)) {
          // A lambda in an initial value holds statements too.
          if (assigned && tokens.kind(token - 1) === T.CloseParen)
            outline.functions.push({
              name: "",
              owner: "",
              first,
              parameters: tokens.partner(token - 1),
              body: token,
              generic,
            });
          break;
        } else addFunction(tokens, first, token, { ...around, generic }, outline);
        restart(tokens.partner(token));
        break;
      }
    }
  }
}

function isNamespace(tokens: Tokens, open: number): boolean {
  let token = open - 1;
  while (tokens.kind(token) === T.Name || tokens.kind(token) === T.Scope) token--;
  return tokens.kind(token) === T.Namespace;
}

/** Not the braces of `int a{1};` or of `: a{1}, b{2}` in a constructor. */
function isFunctionBody(tokens: Tokens, first: number, open: number): boolean {
  const before = tokens.kind(open - 1);
  const after = tokens.kind(tokens.partner(open) + 1);
  if (before !== T.Name && before !== T.Greater && before !== T.CloseBracket) return true;
  return after !== T.Comma && after !== T.OpenBrace && tokens.find(T.OpenParen, first, open) >= 0;
}

function addDeclaration(
  tokens: Tokens,
  first: number,
  last: number,
  owner: string | undefined,
  outline: Outline,
): void {
  if (first > last) return;
  const isAlias = tokens.kind(first) === T.Using && tokens.kind(first + 2) === T.Assign;
  const names = isAlias ? [first + 1] : findDeclarators(tokens, first, last).map(({ name }) => name);
  if (names.length > 0) outline.declarations.push({ names, owner, first, last });
}

function addEnumeration(tokens: Tokens, tag: string, body: number, outline: Outline): void {
  outline.enumerations.push({ tag, enumerators: splitAtCommas(tokens, body + 1, tokens.partner(body) - 1) });
}

function addFunction(tokens: Tokens, start: number, body: number, around: Surroundings, outline: Outline): void {
  const first = start === body ? oldStyleStart(tokens, body) : start;
  const declarator = findDeclarator(tokens, first, body - 1, false);
  const isTyped = declarator !== undefined && declarator.name >= 0 && tokens.kind(declarator.name + 1) === T.OpenParen;
  const parameters = isTyped ? declarator.name + 1 : tokens.find(T.OpenParen, first, body);
  const name = parameters - 1;
  const isQualified = tokens.kind(name - 1) === T.Scope;
  const owner = isQualified ? tokens.word(name - 2) : (around.owner ?? "");
  outline.functions.push({
    name: name < 0 ? "" : tokens.word(name),
    owner,
    first,
    // A macro may build the name: `int PREFIX(run)(int n) {`.
    parameters:
      parameters >= 0 && tokens.kind(tokens.after(parameters)) === T.OpenParen ? tokens.after(parameters) : parameters,
    body,
    generic: around.generic,
  });
  if (isTyped && !isQualified)
    outline.declarations.push({ names: [name], owner: around.owner, first, last: declarator.last });
}

/** `int f(a, b) int a; char *b; {`: back over the parameters' declarations to the line that names the function. */
function oldStyleStart(tokens: Tokens, body: number): number {
  for (let token = body - 1; token > 0 && token > body - 300 && tokens.kind(token) !== T.CloseBrace; token--) {
    const next = tokens.kind(token + 1);
    if (tokens.kind(token) !== T.CloseParen || (next !== T.Name && !isTypeKeyword(next))) continue;
    let first = tokens.partner(token) - 1;
    while (
      tokens.kind(first - 1) === T.Name ||
      tokens.kind(first - 1) === T.Star ||
      isTypeKeyword(tokens.kind(first - 1))
    )
      first--;
    return Math.max(first, 0);
  }
  return body;
}
