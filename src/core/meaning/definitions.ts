/**
 * What a file defines, as short texts. They are stored as they are and parsed only if a review asks about the name, so
 * learning a header costs little more than lexing it.
 */

import { Key } from "../knowledge/keys.js";
import type { Note } from "../knowledge/learn.js";
import type { SourceFile } from "../source/source-file.js";
import { parseDeclarations, parseTypeName } from "../syntax/declarations.js";
import { lex } from "../syntax/lex.js";
import type { DeclarationExtent, Enumeration } from "../syntax/outline.js";
import type { Parser } from "../syntax/parser.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";
import type { Declaration, Expression } from "../syntax/tree.js";

export type Definition =
  Macro | Enumerator | { kind: "declaration"; declaration: Declaration; owner: string } | { kind: "unread" };

export interface Macro {
  kind: "macro";
  /** Undefined for one without parentheses. */
  parameters: string[] | undefined;
  text: string;
  /** Undefined unless the text is an expression. */
  body: Expression | undefined;
  /** Under an `#if`, so another build may give it another body. */
  conditional: boolean;
}

interface Enumerator {
  kind: "enumerator";
  /** "" if the enum has no name. */
  tag: string;
  value: Expression | undefined;
}

/** The first character of a text says what it defines. */
const Mark = { macro: "#", conditionalMacro: "?", enumerator: "=", declaration: ":" } as const;

const longestText = 300;
/** More than this, with no code beside them, is a chip's register map. It would swamp the table. */
const mostMacros = 2000;

export function forEachDefinition(file: SourceFile, note: Note): void {
  const { tokens, outline, text } = file;
  const { defines } = tokens.directives;
  if (defines.length <= mostMacros || outline.functions.length > 0) {
    for (const { nameStart, start, end, conditional } of defines) {
      const mark = conditional ? Mark.conditionalMacro : Mark.macro;
      note(Key.name + text.slice(nameStart, start), mark + macroText(text.slice(start, end)), nameStart);
    }
  }
  for (const enumeration of outline.enumerations) noteEnumerators(tokens, enumeration, note);
  for (const extent of outline.declarations) {
    const value = `${Mark.declaration}${extent.owner ?? ""} ${declarationText(tokens, extent)}`;
    const key = extent.owner === undefined ? Key.name : Key.field;
    for (const name of extent.names) note(key + tokens.word(name), value, tokens.start(name));
  }
}

export function parseDefinition(parser: Parser, name: string, text: string): Definition | undefined {
  if (text.startsWith(Mark.macro) || text.startsWith(Mark.conditionalMacro)) {
    const [, list, body = ""] = /^.(?:\(([^)]*)\))? ?(.*)/s.exec(text)!;
    const parameters = list?.match(/[\w.]+/g) ?? (list === undefined ? undefined : []);
    const conditional = text.startsWith(Mark.conditionalMacro);
    return { kind: "macro", parameters, text: body, body: parser.parseText(body), conditional };
  }
  const space = text.indexOf(" ");
  const [owner, rest] = [text.slice(1, space), text.slice(space + 1)];
  if (text.startsWith(Mark.enumerator)) return { kind: "enumerator", tag: owner, value: parser.parseText(rest) };
  const declaration = parseDeclaration(parser, name, rest);
  return declaration && { kind: "declaration", declaration, owner };
}

function parseDeclaration(parser: Parser, name: string, text: string): Declaration | undefined {
  const tokens = lex(text, /::|[<&]|^using |\bclass /.test(text) ? "cpp" : "c", undefined, true);
  if (tokens.kind(0) !== T.Using)
    return parseDeclarations(parser, tokens, 0, tokens.count - 1).find((declaration) => declaration.name === name);
  const type = parseTypeName(parser, tokens, 3, tokens.count - 1);
  return { name, token: 1, type, qualifiers: ["typedef"], reference: false, initial: undefined, bits: undefined };
}

/** On one line and without comments. A long one keeps its start, and no longer parses. */
function macroText(source: string): string {
  const isPlain = !/[/\\\r\0]/.test(source);
  const text = (isPlain ? source : source.replace(/("(?:\\.|[^"\\])*")|\/\*[^]*?\*\/|\/\/.*|\\\r?\n|\0/g, "$1 "))
    .replace(/\s+/g, " ")
    .trimEnd();
  return text.length > longestText ? `${text.slice(0, longestText)} @` : text;
}

/** An enumerator without a value counts on from the last that had one. */
function noteEnumerators(tokens: Tokens, { tag, enumerators }: Enumeration, note: Note): void {
  let base: string | undefined = "";
  let steps = 0;
  let previous = enumerators[0]?.[0] ?? 0;
  for (const [first, last] of enumerators) {
    const isName = tokens.kind(first) === T.Name && tokens.kind(first + 1) !== T.OpenParen;
    const equals = tokens.find(T.Assign, first, last);
    // After an `#if` or a macro that lists some, the count is lost.
    const isListed = first === last || equals >= 0;
    if (!isName || !isListed || tokens.crossesDirective(previous, first)) base = undefined;
    previous = first;
    if (!isName) continue;
    if (equals >= 0) [base, steps] = [tokens.spell(equals + 1, last).slice(0, longestText), 0];
    const value = base === undefined ? "" : countedOn(base, steps);
    note(Key.name + tokens.word(first), `${Mark.enumerator}${tag} ${value}`, tokens.start(first));
    steps++;
  }
}

function countedOn(base: string, steps: number): string {
  if (base === "") return String(steps);
  return steps === 0 ? base : `(${base})+${steps}`;
}

/** Without what braces hold, and without a value unless it is short. */
function declarationText(tokens: Tokens, { first, last }: DeclarationExtent): string {
  let text = "";
  for (let from = first; from <= last && text.length <= longestText;) {
    const brace = tokens.find(T.OpenBrace, from, last);
    const end = brace < 0 ? last : brace;
    text += tokens.spell(from, Math.min(end, from + longestText));
    if (brace < 0) break;
    text += tokens.partner(brace) === brace + 2 ? `${tokens.spell(brace + 1, brace + 1)}} ` : "} ";
    from = tokens.partner(brace) + 1;
  }
  return text.length > longestText ? text.slice(0, longestText) : text;
}
