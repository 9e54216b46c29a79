/**
 * Picks out, from tokens alone, the few places where a pointer fault is possible. Only a function that has one is
 * analysed, which keeps the cost to a small part of a review.
 */

import type { SourceFile } from "../source/source-file.js";
import { splitAtCommas } from "../syntax/ambiguities.js";
import type { FunctionBody } from "../syntax/function-body.js";
import type { FunctionExtent } from "../syntax/outline.js";
import type { Statement } from "../syntax/statements.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";
import {
  afterIndexes,
  findMention,
  isChangedAt,
  isSpelt,
  lastNameIn,
  sourceOf,
  spellingAt,
  spellingsOf,
  targetOf,
} from "./mentions.js";
import type { Spelling } from "./mentions.js";
import type { Wrappers } from "./wrappers.js";

export interface Suspects {
  /** The first tokens of calls that free a pointer which is named again, itself or as a copy. */
  releases: Set<number>;
  /** The first tokens of comparisons between copies. */
  comparisons: Set<number>;
  /** An allocation's statement, and the `if` after it that tests a copy of something else. */
  checks: Map<Statement, Statement>;
}

/** Undefined if there are none. */
export function suspectsIn(file: SourceFile, extent: FunctionExtent, wrappers: Wrappers): Suspects | undefined {
  const { tokens } = file;
  /** The target and the source of each copy so far. */
  const copies: number[] = [];
  let suspects: Suspects | undefined;
  const found = (): Suspects => (suspects ??= { releases: new Set(), comparisons: new Set(), checks: new Map() });
  const considerRelease = (token: number, name: number, end: number, assigned = -1): void => {
    if (name < 0) return;
    const spellings = spellingsOf(tokens, name, copies, token).filter(
      (each) => assigned < 0 || !isSpelt(tokens, assigned, each),
    );
    if (spellings.some((spelling) => isNamedAfter(file.bodyOf(extent), end, spelling))) found().releases.add(token);
  };

  for (let token = extent.body, close = tokens.partner(token); token < close; token++) {
    const kind = tokens.kind(token);
    if (kind === T.Assign) {
      const source = sourceOf(tokens, token);
      const target = targetOf(tokens, token);
      if (target >= 0 && source >= 0) copies.push(target, source);
      const callee = tokens.kind(token + 1) === T.OpenParen ? tokens.after(token + 1) : token + 1;
      if (target < 0 || tokens.kind(callee) !== T.Name || tokens.kind(callee + 1) !== T.OpenParen) continue;
      const behaviour = wrappers.behaviourOf(tokens.word(callee));
      if (behaviour?.kind === "reallocates")
        considerRelease(callee, argumentName(tokens, callee, behaviour.argument), tokens.partner(callee + 1), target);
      if (copies.length > 0 && (behaviour?.kind === "allocates" || behaviour?.kind === "reallocates")) {
        const statement = file.bodyOf(extent).statementAt(token);
        const check = checkOfAnother(file.bodyOf(extent), statement, target, copies);
        if (check) found().checks.set(statement, check);
      }
    } else if (kind === T.OpenParen) {
      if (tokens.kind(token - 1) !== T.Name || tokens.kind(tokens.partner(token) + 1) !== T.Semicolon) continue;
      const before = tokens.kind(token - 2);
      if (before === T.Assign || before === T.Member || before === T.Name || tokens.kind(token + 1) === T.String)
        continue;
      const behaviour = tokens.partner(token) > token + 1 ? wrappers.behaviourOf(tokens.word(token - 1)) : undefined;
      if (behaviour?.kind !== "frees") continue;
      const name = argumentName(tokens, token - 1, behaviour.argument);
      considerRelease(token - 1, name, tokens.partner(token), behaviour.clears ? name : -1);
    } else if (kind === T.Prefix && tokens.is(token, "delete")) {
      const first = tokens.kind(token + 1) === T.OpenBracket ? token + 3 : token + 1;
      const end = tokens.find(T.Semicolon, first, Math.min(close, first + 30));
      if (end > 0) considerRelease(token, lastNameIn(tokens, first, end - 1), end - 1);
    } else if (kind === T.Equality && copies.length > 0 && comparesCopies(tokens, token, copies))
      found().comparisons.add(token - 1);
  }
  return suspects;
}

function argumentName(tokens: Tokens, callee: number, index: number): number {
  const range = splitAtCommas(tokens, callee + 2, tokens.partner(callee + 1) - 1)[index];
  return range ? lastNameIn(tokens, ...range) : -1;
}

/** Whether, going on from the token, the name comes up again other than to be given a new value. */
function isNamedAfter(body: FunctionBody, token: number, spelling: Spelling): boolean {
  const { tokens, root } = body;
  const readsIn = (first: number, last: number): boolean | undefined => {
    const mention = findMention(tokens, spelling, first, last);
    if (mention < 0) return undefined;
    if (tokens.kind(mention - 1) === T.Ampersand) return false;
    if (tokens.kind(mention + 1) !== T.Assign || tokens.kind(mention - 1) === T.Star) return true;
    return findMention(tokens, spelling, mention + 2, tokens.find(T.Semicolon, mention, last)) >= 0;
  };

  let statement = body.statementAt(token);
  let reads = statement.kind === "simple" ? undefined : readsIn(token + 1, statement.last);
  while (reads === undefined) {
    const { parent, kind } = statement;
    if (!parent || kind === "return") return false;
    const next = parent.kind === "block" ? parent.children[statement.position + 1] : undefined;
    if (kind === "goto") {
      const label = findLabel(tokens, tokens.word(statement.first + 1), statement.last, root.last);
      if (label < 0) return false;
      statement = body.statementAt(label);
    } else if (kind === "break" || kind === "continue") {
      statement = parent;
      while (statement.parent && !isLoop(statement) && !(kind === "break" && statement.kind === "switch"))
        statement = statement.parent;
    } else if (next) {
      statement = next;
      reads = next.kind === "label" || next.kind === "goto" ? undefined : readsIn(next.first, next.last);
    } else {
      statement = parent;
      if (isLoop(parent) && parent.header >= 0) {
        // The step runs first, and then the test.
        const close = tokens.partner(parent.header);
        const start = Math.max(parent.header, tokens.find(T.Semicolon, parent.header + 1, close));
        reads = readsIn(Math.max(start, tokens.find(T.Semicolon, start + 1, close)), close) ?? readsIn(start, close);
      }
    }
  }
  return reads;
}

function isLoop({ kind }: Statement): boolean {
  return kind === "for" || kind === "while" || kind === "do";
}

function findLabel(tokens: Tokens, word: string, first: number, last: number): number {
  for (let token = first; token < last; token++)
    if (tokens.kind(token + 1) === T.Colon && tokens.is(token, word)) return token;
  return -1;
}

/** `a == b`, where one was copied from the other or both from a third, and neither has been changed since. */
function comparesCopies(tokens: Tokens, operator: number, copies: number[]): boolean {
  const [left, right] = [operator - 1, operator + 1];
  const isEdge = (kind: number): boolean =>
    kind === T.OpenParen ||
    kind === T.CloseParen ||
    kind === T.And ||
    kind === T.Or ||
    kind === T.Return ||
    kind === T.Semicolon ||
    kind === T.Question;
  if (tokens.kind(left) !== T.Name || tokens.kind(right) !== T.Name) return false;
  if (!isEdge(tokens.kind(left - 1)) || !isEdge(tokens.kind(right + 1))) return false;
  const spellings = spellingsOf(tokens, left, copies, operator);
  if (!spellings.slice(1).some((spelling) => isSpelt(tokens, right, spelling))) return false;
  const sides = [spellingAt(tokens, left), spellingAt(tokens, right)];
  for (let token = left - 1; token >= copies[0]!; token--) {
    if (!sides.some((side) => isSpelt(tokens, token, side)) || !isChangedAt(tokens, token)) continue;
    const source = tokens.kind(token + 1) === T.Assign ? sourceOf(tokens, token + 1) : -1;
    const isExact =
      source >= 0 && tokens.kind(afterIndexes(tokens, source)) !== T.Sign && tokens.kind(token + 2) !== T.Ampersand;
    return isExact && spellings.some((spelling) => isSpelt(tokens, source, spelling));
  }
  return false;
}

/** The `if (!q)` soon after `p = alloc()`, where `q` has a copy and `p` is not tested before it is next assigned. */
function checkOfAnother(
  body: FunctionBody,
  allocation: Statement,
  target: number,
  copies: number[],
): Statement | undefined {
  const { tokens } = body;
  const { parent, position, kind } = allocation;
  if (kind !== "simple" || parent?.kind !== "block") return undefined;
  const check = parent.children.slice(position + 1, position + 3).find((next) => next.kind !== "simple");
  if (check?.kind !== "if" || check.header < 0) return undefined;
  const close = tokens.partner(check.header);
  const isNegated = tokens.kind(check.header + 1) === T.Not;
  if (!isNegated && !(tokens.is(close - 2, "==") && /^(?:NULL|nullptr)$/.test(tokens.word(close - 1))))
    return undefined;
  const tested = lastNameIn(tokens, check.header + (isNegated ? 2 : 1), close - (isNegated ? 1 : 3));
  if (tested < 0 || findMention(tokens, spellingAt(tokens, target), allocation.last, check.last) >= 0) return undefined;
  return spellingsOf(tokens, tested, copies, target).length > 1 ? check : undefined;
}
