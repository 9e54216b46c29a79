/** Whether, going on from a release, a pointer is read before it is given a new value. It goes by tokens alone. */

import { isLoop, jumpsAway } from "../flow/branches.js";
import type { FunctionBody } from "../syntax/function-body.js";
import type { Statement } from "../syntax/statements.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";
import { isChangedAt, isDereferenced, isSpeltAt, mentionsOf, type Spelling } from "./mentions.js";
import type { Wrappers } from "./wrappers.js";

/** True: it is read. False: it is changed first. Undefined: neither. */
type Reads = (first: number, last: number) => boolean | undefined;

/** So that a function full of releases takes time in step with its length. */
const farthestTokens = 3000;

export function isReadAfter(body: FunctionBody, token: number, spelling: Spelling, wrappers: Wrappers): boolean {
  const end = Math.min(body.root.last, token + farthestTokens);
  if (!isReadUntil(body, token, end, spelling, wrappers)) return false;
  // Past a local's block, its name is another's. Finding the block costs more than looking twice.
  const block = body.localsAt(spelling[0]!, token)[0]?.statement?.parent;
  return !block || block.last >= end || isReadUntil(body, token, block.last, spelling, wrappers);
}

function isReadUntil(body: FunctionBody, token: number, end: number, spelling: Spelling, wrappers: Wrappers): boolean {
  const { tokens } = body;
  const readsIn: Reads = (first, last) => firstTouch(tokens, spelling, first, Math.min(last, end), wrappers);
  let statement = body.statementAt(token);
  let reads = statement.kind === "simple" ? undefined : readsIn(token + 1, statement.last);
  while (reads === undefined) {
    const { parent, kind } = statement;
    if (!parent || statement.first > end) return false;
    const next = parent.kind === "block" ? parent.children[statement.position + 1] : undefined;
    if (kind === "goto") {
      const labels = mentionsOf(tokens, [tokens.word(statement.first + 1), ":"], statement.last, end);
      if (labels.length === 0) return false;
      statement = body.statementAt(labels[0]!);
    } else if (kind === "break" || kind === "continue") {
      statement = parent;
      while (statement.parent && !isLoop(statement) && !(kind === "break" && statement.kind === "switch"))
        statement = statement.parent;
      if (kind === "continue") reads = readsInHeader(tokens, statement, readsIn);
    } else if (kind === "return" || (kind === "simple" && jumpsAway(tokens, statement))) return false;
    else if (next) reads = readsInStatement(tokens, (statement = next), readsIn);
    else reads = readsInHeader(tokens, (statement = parent), readsIn);
  }
  return reads;
}

function readsInStatement(tokens: Tokens, statement: Statement, readsIn: Reads): boolean | undefined {
  const { kind, first, last, children } = statement;
  if (kind === "label" || kind === "goto") return undefined;
  if (kind !== "if" || children.length === 0) return readsIn(first, last);
  const inTest = readsIn(first, children[0]!.first - 1);
  if (inTest !== undefined) return inTest;
  const inBranches = children.map((branch) => readsInStatement(tokens, branch, readsIn));
  if (inBranches.includes(true)) return true;
  return children.some((branch, index) => inBranches[index] === false && !jumpsAway(tokens, branch))
    ? false
    : undefined;
}

/** After a loop's body its step runs, and then its test. */
function readsInHeader(tokens: Tokens, loop: Statement, readsIn: Reads): boolean | undefined {
  if (!isLoop(loop) || loop.header < 0) return undefined;
  const close = tokens.partner(loop.header);
  const test = Math.max(loop.header, tokens.find(T.Semicolon, loop.header + 1, close));
  return readsIn(Math.max(test, tokens.find(T.Semicolon, test + 1, close)), close) ?? readsIn(test, close);
}

function firstTouch(
  tokens: Tokens,
  spelling: Spelling,
  first: number,
  last: number,
  wrappers: Wrappers,
): boolean | undefined {
  const isInMemory = spelling.length > 1 && spelling.some((word) => word === "->" || word === "*" || word === "[");
  /** The end of the first call that may change it. */
  let changed = Infinity;
  for (let token = first; token <= last && token < changed; token++) {
    const kind = tokens.kind(token);
    if (kind !== T.Name && (spelling.length === 1 || (kind !== T.Star && kind !== T.OpenParen))) continue;
    if (isSpeltAt(tokens, token, spelling)) {
      const after = token + spelling.length;
      if (tokens.kind(after) !== T.Assign)
        return !isChangedAt(tokens, token, after - 1) || tokens.kind(token - 1) !== T.Ampersand;
      const end = tokens.find(T.Semicolon, after, last);
      return isDereferenced(tokens, token) || mentionsOf(tokens, spelling, after, end < 0 ? last : end).length > 0;
    }
    if (kind !== T.Name || spelling.length === 1) continue;
    if (tokens.kind(token + 1) === T.OpenParen) {
      if (isInMemory && !wrappers.behaviourOf(tokens.word(token)))
        changed = Math.min(changed, tokens.partner(token + 1));
    } else if (
      isChangedAt(tokens, token) &&
      tokens.kind(token - 1) !== T.Member &&
      spelling.includes(tokens.word(token))
    )
      return false;
  }
  return changed <= last ? false : undefined;
}
