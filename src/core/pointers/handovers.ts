/** Finds the call to which a function or macro hands its parameter, or whose result it returns. Nothing is parsed. */

import { splitAtCommas } from "../syntax/ambiguities.js";
import { findDeclarator } from "../syntax/declarators.js";
import type { Define } from "../syntax/directives.js";
import { lex } from "../syntax/lex.js";
import type { FunctionExtent } from "../syntax/outline.js";
import { readBlock, type Statement } from "../syntax/statements.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";
import { isChangedAt, mentionsOf, placeIn } from "./mentions.js";

export interface Handover {
  /**
   * `calls`: whenever the parameter is not null. `clears`: a macro that then assigns to it. `expands`: a macro that is
   * only the call. `renames`: a macro without parameters.
   */
  how: "calls" | "clears" | "returns" | "expands" | "renames";
  callee: string;
  /** For each argument of the call, the parameter that it is, or -1. */
  parameters: number[];
}

const releasing = /free|destroy|delete|release|dispose|dealloc|close/i;
const allocating = /alloc|dup|new|create/i;
const either = /free|destroy|alloc/i;
/** A function frees its parameter last, or nearly. */
const tailTokens = 30;

export function soundsLikeWrapper(name: string): boolean {
  return either.test(name);
}

export function handoverInFunction(
  tokens: Tokens,
  { name, parameters: open, body }: FunctionExtent,
): Handover | undefined {
  if (open < 0) return undefined;
  const names = (): string[] =>
    splitAtCommas(tokens, open + 1, tokens.partner(open) - 1, true).map(([first, last]) => {
      const name = findDeclarator(tokens, first, last, false)?.name ?? first;
      // A reference can be cleared for the caller.
      return tokens.kind(name - 1) === T.Ampersand ? "" : tokens.word(name < 0 ? first : name);
    });
  const freed = isDeallocator(tokens, name, open, body) ? anyReleaseIn(tokens, body, names()) : undefined;
  if (freed) return freed;
  const returned = tokens.kind(open - 2) === T.Star ? returnedCall(tokens, body) : -1;
  if (returned >= 0)
    return { how: "returns", callee: tokens.word(returned), parameters: passed(tokens, returned, names()) };
  const handover = releaseIn(tokens, body, names);
  return handover && { ...handover, how: "calls" };
}

export function handoverInMacro({ text, language }: Tokens, { start, end }: Define): Handover | undefined {
  const source = text.slice(start, end);
  if (source.length > 400 || !/free|alloc|dup|destroy|delete/i.test(source)) return undefined;
  const [, list, rest = ""] = /^(?:\(([^)]*)\))?(.*)/s.exec(source)!;
  const tokens = lex(`{${rest}\n;}`, language, undefined, true);
  const last = tokens.count - 3;
  if (list === undefined)
    return last === 1 && tokens.kind(1) === T.Name
      ? { how: "renames", callee: tokens.word(1), parameters: [] }
      : undefined;
  const names = list.split(",").map((name) => name.trim());
  const call = callIn(tokens, 1, last);
  if (call < 0) return releaseIn(tokens, 0, () => names);
  return { how: "expands", callee: tokens.word(call), parameters: passed(tokens, call, names) };
}

/** The callee, if the tokens are one call, with any casts and parentheses. */
function callIn(tokens: Tokens, first: number, last: number): number {
  while (tokens.kind(first) === T.OpenParen)
    [first, last] = tokens.partner(first) === last ? [first + 1, last - 1] : [tokens.after(first), last];
  const isCall =
    tokens.kind(first) === T.Name && tokens.kind(first + 1) === T.OpenParen && tokens.partner(first + 1) === last;
  return isCall ? first : -1;
}

/** `return alloc(…);`, or `p = alloc(…); … return p;` with no other assignment to `p`. */
function returnedCall(tokens: Tokens, body: number): number {
  const close = tokens.partner(body);
  let keyword = close - 2;
  while (keyword > close - tailTokens && keyword > body && tokens.kind(keyword) !== T.Return) keyword--;
  if (tokens.kind(keyword) !== T.Return || close - body > 300) return -1;
  let call = callIn(tokens, keyword + 1, close - 2);
  const name = call < 0 ? nameIn(tokens, keyword + 1, close - 2) : undefined;
  if (name) {
    for (const at of mentionsOf(tokens, [name], body, keyword)) {
      if (!isChangedAt(tokens, at) || tokens.is(at + 2, "NULL")) continue;
      let callee = at + 2;
      if (tokens.kind(callee) === T.OpenParen) callee = tokens.after(callee);
      if (tokens.kind(callee + 1) !== T.OpenParen || !allocating.test(tokens.word(callee))) return -1;
      call = callee;
    }
  }
  return call >= 0 && allocating.test(tokens.word(call)) ? call : -1;
}

function passed(tokens: Tokens, callee: number, names: string[]): number[] {
  return splitAtCommas(tokens, callee + 2, tokens.partner(callee + 1) - 1).map(([first, last]) =>
    parameterIn(tokens, first, last, names),
  );
}

function parameterIn(tokens: Tokens, first: number, last: number, names: string[]): number {
  const name = nameIn(tokens, first, last);
  return name ? names.indexOf(name) : -1;
}

function nameIn(tokens: Tokens, first: number, last: number): string | undefined {
  const place = placeIn(tokens, first, last);
  return place && place[0] === place[1] ? tokens.word(place[0]) : undefined;
}

/** `xfree(void *block)`, which looks at no field or count. Whatever tests or `#if`s it has, the block is the caller's no more. */
function isDeallocator(tokens: Tokens, name: string, open: number, body: number): boolean {
  const close = tokens.partner(open);
  if (close !== open + 4 || !tokens.is(open + 1, "void") || !/free$/i.test(name)) return false;
  return !/->|--/.test(tokens.text.slice(tokens.start(body), tokens.end(tokens.partner(body))));
}

function anyReleaseIn(tokens: Tokens, body: number, names: string[]): Handover | undefined {
  const [call] = mentionsOf(tokens, ["free", "(", names[0]!, ")"], body, tokens.partner(body));
  return call === undefined ? undefined : { how: "calls", callee: "free", parameters: [0] };
}

function releaseIn(tokens: Tokens, body: number, namesOf: () => string[]): Handover | undefined {
  const close = tokens.partner(body);
  for (let token = close - 3; token > body && token > close - tailTokens; token--) {
    const kind = tokens.kind(token);
    const isDelete = kind === T.Prefix && tokens.is(token, "delete");
    const isCall =
      kind === T.Name && tokens.kind(token + 1) === T.OpenParen && tokens.kind(tokens.after(token + 1)) === T.Semicolon;
    if (!isDelete && !(isCall && releasing.test(tokens.word(token)))) continue;
    const names = namesOf();
    const operand = tokens.kind(token + 1) === T.OpenBracket ? token + 3 : token + 1;
    const parameters = isDelete
      ? [parameterIn(tokens, operand, tokens.find(T.Semicolon, operand, close) - 1, names)]
      : passed(tokens, token, names);
    const handed = parameters.filter((index) => index >= 0).map((index) => names[index]!);
    if (handed.length === 0) continue;
    const changes = handed.flatMap((word) => changesTo(tokens, word, body, close));
    if (changes.some((change) => change < token) || tokens.crossesDirective(token, close)) return undefined;
    if (!alwaysRuns(tokens, readBlock(tokens, body), token, handed)) return undefined;
    return { how: changes.length > 0 ? "clears" : "calls", callee: tokens.word(token), parameters };
  }
  return undefined;
}

/** `(p) = NULL` counts too. */
function changesTo(tokens: Tokens, word: string, first: number, last: number): number[] {
  return mentionsOf(tokens, [word], first, last).filter(
    (at) => isChangedAt(tokens, at) || (tokens.kind(at + 1) === T.CloseParen && tokens.kind(at + 2) === T.Assign),
  );
}

/** Whether the statement that starts at the token runs whenever the pointers are not null. */
function alwaysRuns(tokens: Tokens, statement: Statement, call: number, pointers: string[]): boolean {
  const { kind, children, header, first } = statement;
  if (first === call) return true;
  const inner = children.find((child) => child.first <= call && call <= child.last);
  if (!inner) return false;
  if (kind === "if")
    return (
      inner === children[0] &&
      nullTestIn(tokens, header, pointers) === "set" &&
      alwaysRuns(tokens, inner, call, pointers)
    );
  if (kind !== "block" && kind !== "do") return false;
  const mayLeave = (earlier: Statement): boolean =>
    earlier.kind === "if" && nullTestIn(tokens, earlier.header, pointers) === "null"
      ? earlier.children.slice(1).some(mayLeave)
      : earlier.kind === "return" ||
        earlier.kind === "goto" ||
        (earlier.kind === "break" && statement.parent?.kind === "do") ||
        earlier.children.some(mayLeave);
  return !children.slice(0, inner.position).some(mayLeave) && alwaysRuns(tokens, inner, call, pointers);
}

/** Whether the parentheses hold when one of the pointers is null, or when it is set. */
function nullTestIn(tokens: Tokens, open: number, pointers: string[]): "null" | "set" | undefined {
  if (open < 0) return undefined;
  const test = tokens.canonical(open, tokens.partner(open)).replace(/[() ]|(?:un)?likely/g, "");
  const [, before, name = "", after] = /^(!|(?:NULL|nullptr|0)[!=]=)?(\w+)([!=]=(?:NULL|nullptr|0))?$/.exec(test) ?? [];
  if (!pointers.includes(name)) return undefined;
  return before === "!" || (before ?? after)?.includes("==") ? "null" : "set";
}
