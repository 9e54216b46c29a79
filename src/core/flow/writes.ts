/** Whether a stretch of a function may change an expression's value. In doubt, it may. */

import type { Macro } from "../meaning/definitions.js";
import type { Scope } from "../meaning/scope.js";
import { isConstantName, isUnary } from "../syntax/forms.js";
import { isCloser, T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";
import { type Expression, partsOf } from "../syntax/tree.js";
import { isOutOfReach, mayWriteAlias } from "./aliased-writes.js";
import type { TokenRange } from "./history.js";

const onlyReports = /log|debug|dbg|trace|print|assert|warn|info|^(?:un)?likely$/i;

/** With `trustsCalls`, only a local is taken to have aliases, and a call to change only what it is handed: no proof. */
export function mayChange(scope: Scope, expression: Expression, ranges: TokenRange[], trustsCalls = false): boolean {
  const { tokens } = expression;
  const parts = partsOf(expression);
  const words = new Set<string>();
  for (const part of parts) {
    if (part.kind === "member") words.add(part.field);
    else if (part.kind === "name" && !scope.isConstant(part)) words.add(part.name);
  }
  const exposed = parts.filter((part) => (!trustsCalls || scope.localOf(part)) && !isOutOfReach(scope, part));
  const isPlainName = (word: string): boolean =>
    parts.every(
      (part) => part.kind !== "member" && part.kind !== "index" && !isUnary(part, "*") && part.kind !== "call",
    ) || !words.has(word);

  return ranges.some(([first, last]) => {
    for (let token = first; token <= last; token++) {
      const kind = tokens.kind(token);
      if (kind === T.Name) {
        const word = tokens.word(token);
        if (words.has(word) && isWritten(scope, tokens, token, !isPlainName(word), trustsCalls)) return true;
        if (hidesStatements(scope, tokens, token, words)) return true;
      } else if (isAssignment(kind)) {
        if (exposed.length > 0 && mayWriteAlias(scope, tokens, token, exposed)) return true;
      } else if (exposed.length > 0 && !trustsCalls && runsOtherCode(tokens, token)) return true;
    }
    return false;
  });
}

/** `readsThrough`: what the name points to matters as well as the name. */
function isWritten(scope: Scope, tokens: Tokens, name: number, readsThrough: boolean, trustsCalls: boolean): boolean {
  let [first, last] = [name, name];
  while (
    tokens.kind(first - 1) === T.OpenParen &&
    tokens.partner(first - 1) === last + 1 &&
    tokens.kind(first - 2) !== T.Name
  )
    [first, last] = [first - 1, last + 1];
  const [before, after] = [tokens.kind(first - 1), tokens.kind(last + 1)];
  const isUnaryBefore =
    tokens.kind(first - 2) > T.String &&
    !(isCloser(tokens.kind(first - 2)) && before === T.Ampersand && tokens.kind(first - 3) !== T.Star);
  if (after === T.Step || (before === T.Step && after !== T.Member)) return true;
  if (after === T.Assign || after === T.CompoundAssign) return readsThrough || before !== T.Star || !isUnaryBefore;
  if (after === T.OpenBracket) return readsThrough && isAssignment(tokens.kind(tokens.after(last + 1)));
  // The fields of a union share their memory.
  if (!trustsCalls && tokens.is(last + 1, ".") && isAssignment(tokens.kind(fieldsEnd(tokens, last) + 1))) return true;
  // A method may change its object.
  if (after === T.Member)
    return scope.isCpp && tokens.kind(last + 3) === T.OpenParen && (readsThrough || tokens.is(last + 1, "."));

  while (tokens.kind(first - 1) === T.Member) first -= 2;
  const lead = tokens.kind(first - 1);
  if ((lead === T.Ampersand && (first < name || isUnaryBefore)) || lead === T.Step) return true;
  if (scope.isCpp && (lead === T.ShiftRight || after === T.Colon || after === T.OpenParen || after === T.OpenBrace))
    return true;
  const isArgument = (lead === T.OpenParen || lead === T.Comma) && (after === T.CloseParen || after === T.Comma);
  return isArgument && mayWriteArgument(scope, tokens, first, readsThrough && first === name, trustsCalls);
}

function mayWriteArgument(
  scope: Scope,
  tokens: Tokens,
  argument: number,
  readsThrough: boolean,
  trustsCalls: boolean,
): boolean {
  let open = argument - 1;
  for (; open > 0 && tokens.kind(open) !== T.OpenParen; open--) {
    if (tokens.kind(open) === T.Semicolon || tokens.kind(open) === T.OpenBrace) return true;
    if (isCloser(tokens.kind(open))) open = tokens.partner(open);
  }
  const kind = tokens.kind(open - 1);
  if (kind === T.If || kind === T.While || kind === T.Switch || kind === T.Sizeof || kind === T.Return) return false;
  const callee = tokens.word(open - 1);
  if (onlyReports.test(callee) && !/s[n]?print/.test(callee)) return false;
  if (readsThrough) return true;
  if (tokens.kind(open - 2) === T.Member) return scope.isCpp;
  const definitions = scope.names.definitionsOf(callee);
  const takesValues = (definition: (typeof definitions)[number]): boolean =>
    definition.kind === "declaration" &&
    definition.declaration.type.kind === "function" &&
    definition.declaration.type.parameters.every(
      ({ reference, qualifiers }) => !reference || qualifiers.includes("const"),
    );
  return definitions.length === 0
    ? !trustsCalls || scope.isCpp || isConstantName(callee)
    : !definitions.every(takesValues);
}

/** `NEXT_TOKEN();` may assign to anything in sight. */
function hidesStatements(scope: Scope, tokens: Tokens, token: number, watched: Set<string>): boolean {
  const after = tokens.kind(token + 1);
  if (after !== T.OpenParen && after !== T.Semicolon) return false;
  const word = tokens.word(token);
  if (/setjmp|^_*asm_*$/.test(word)) return true;
  const before = tokens.kind(token - 1);
  const startsStatement = [T.Semicolon, T.OpenBrace, T.CloseBrace, T.CloseParen, T.Else].some(
    (kind) => kind === before,
  );
  if ((after === T.Semicolon && !startsStatement) || before === T.Member) return false;
  const macros = scope.names.definitionsOf(word).filter((definition) => definition.kind === "macro");
  const mayName = ({ text }: Macro): boolean =>
    text.endsWith("@") || text.split(/\W+/).some((each) => watched.has(each));
  if (macros.some(mayName)) return true;
  if (onlyReports.test(word)) return false;
  if (macros.length === 0) return startsStatement && isConstantName(word);
  return startsStatement || macros.some(({ text }) => /[^=!<>]=[^=]|\+\+|--|@$/.test(text));
}

/** A call by name or through a pointer, or a C++ operator that runs code or reads into a variable. */
function runsOtherCode(tokens: Tokens, token: number): boolean {
  const [before, kind] = [tokens.kind(token - 1), tokens.kind(token)];
  if (kind !== T.OpenParen)
    return (
      kind === T.New ||
      kind === T.Prefix ||
      (kind === T.ShiftRight && tokens.language === "cpp" && tokens.kind(token + 1) !== T.Number)
    );
  if (before === T.CloseParen) return tokens.kind(tokens.partner(token - 1) + 1) === T.Star;
  return before === T.Name || before === T.CloseBracket || (before === T.Greater && tokens.language === "cpp");
}

function isAssignment(kind: number): boolean {
  return kind === T.Assign || kind === T.CompoundAssign || kind === T.Step;
}

function fieldsEnd(tokens: Tokens, name: number): number {
  let last = name;
  while (tokens.is(last + 1, ".")) last += 2;
  return last;
}
