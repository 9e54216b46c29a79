/**
 * The nesting of a function's statements, from keywords and brackets. What a statement says is parsed only when
 * someone asks (`FunctionBody`), so a macro that is no C spoils one statement and not the function.
 */

import { limits } from "../source/limits.js";
import { isTypeKeyword, T } from "./token-kinds.js";
import type { Tokens } from "./tokens.js";

type StatementKind =
  | "block"
  | "if"
  | "while"
  | "do"
  | "for"
  | "switch"
  /** `try` with its handlers, or a macro with a body, which may be a loop. */
  | "other-compound"
  /** `name:`; it is a statement of its own, as `case` and `default` are. */
  | "label"
  | "case"
  | "return"
  | "goto"
  | "break"
  | "continue"
  /** An expression or a declaration. */
  | "simple"
  | "empty"
  /** Nested past the limit. */
  | "unread";

export interface Statement {
  kind: StatementKind;
  first: number;
  /** Includes the `;`. */
  last: number;
  parent: Statement | undefined;
  /** Its place among its parent's children. */
  position: number;
  /** A block's statements; a loop's body; the branch of an `if`, and its `else`. */
  children: Statement[];
  /** The `(` after its keyword or macro name, or -1. */
  header: number;
}

/** The block that opens at the brace. A lambda's has the statement that holds it for a parent. */
export function readBlock(tokens: Tokens, open: number, parent?: Statement): Statement {
  const block = readStatement(tokens, open, Math.min(tokens.partner(open), tokens.count - 1), 0);
  block.parent = parent;
  return block;
}

const jumps = new Map<number, StatementKind>([
  [T.Return, "return"],
  [T.Goto, "goto"],
  [T.Break, "break"],
  [T.Continue, "continue"],
]);

function readStatement(tokens: Tokens, first: number, limit: number, depth: number): Statement {
  const statement = create("simple", first);
  if (first > limit) return Object.assign(statement, { kind: "empty", last: first - 1 });
  if (depth > limits.nesting) return Object.assign(statement, { kind: "unread", last: limit });
  const addChild = (from: number, childLimit = limit): void =>
    adopt(statement, readStatement(tokens, from, childLimit, depth + 1));
  const withHeaderAndBody = (kind: StatementKind): Statement => {
    statement.kind = kind;
    statement.header = headerAfter(tokens, first);
    addChild(statement.header < 0 ? first + 1 : tokens.after(statement.header));
    return statement;
  };

  const kind = tokens.kind(first);
  switch (kind) {
    case T.OpenBrace: {
      const close = Math.min(tokens.partner(first), limit + 1);
      statement.kind = "block";
      while (statement.last + 1 < close) addChild(statement.last + 1, close - 1);
      statement.last = Math.min(close, limit);
      return statement;
    }
    case T.If:
      return readIfChain(tokens, first, limit, depth);
    case T.While:
      return withHeaderAndBody("while");
    case T.For:
      return withHeaderAndBody("for");
    case T.Switch:
      return withHeaderAndBody("switch");
    case T.Do:
      statement.kind = "do";
      addChild(first + 1);
      if (tokens.kind(statement.last + 1) !== T.While || statement.last >= limit) return statement;
      statement.header = headerAfter(tokens, statement.last + 1);
      statement.last = simpleEnd(tokens, statement.last + 2, limit);
      return statement;
    case T.Try:
      statement.kind = "other-compound";
      addChild(first + 1);
      while (statement.last < limit && tokens.kind(statement.last + 1) === T.Catch)
        addChild(tokens.after(statement.last + 2));
      return statement;
    case T.Case:
    case T.Default:
      return Object.assign(statement, {
        kind: "case",
        last: Math.max(first, tokens.find(T.Colon, first, Math.min(limit, first + 100))),
      });
    case T.Semicolon:
      return Object.assign(statement, { kind: "empty" });
    case T.Else:
      // Its `if` was in another arm of an `#if`, or in a macro.
      statement.kind = "other-compound";
      addChild(first + 1);
      return statement;
  }
  if (kind === T.OpenBracket && tokens.kind(first + 1) === T.OpenBracket)
    return readStatement(tokens, tokens.after(first), limit, depth + 1);
  if (kind === T.Name && tokens.kind(first + 1) === T.Colon)
    return Object.assign(statement, { kind: "label", last: first + 1 });
  if (kind === T.Name && governsNextStatement(tokens, first)) {
    statement.kind = "other-compound";
    statement.header = tokens.kind(first + 1) === T.OpenParen ? first + 1 : -1;
    addChild(statement.header < 0 ? first + 1 : tokens.after(first + 1));
    return statement;
  }
  return Object.assign(statement, { kind: jumps.get(kind) ?? "simple", last: simpleEnd(tokens, first, limit) });
}

/** In a loop, so that a long `else if` chain does not count as nesting. */
function readIfChain(tokens: Tokens, first: number, limit: number, depth: number): Statement {
  const chain: Statement[] = [];
  for (let keyword = first; ;) {
    const link = create("if", keyword);
    link.header = headerAfter(tokens, keyword);
    const body =
      link.header < 0 ? keyword + (tokens.kind(keyword + 1) === T.Qualifier ? 2 : 1) : tokens.after(link.header);
    adopt(link, readStatement(tokens, body, limit, depth + 1));
    chain.push(link);
    if (link.last + 1 >= limit || tokens.kind(link.last + 1) !== T.Else) break;
    keyword = link.last + 2;
    if (tokens.kind(keyword) === T.If && chain.length < longestChain) continue;
    // The rest of a very long chain is charged as deep nesting, which bounds the depth of the tree.
    adopt(link, readStatement(tokens, keyword, limit, depth + (chain.length < longestChain ? 1 : limits.nesting / 10)));
    break;
  }
  return chain.reduceRight((inner, outer) => {
    adopt(outer, inner);
    return outer;
  });
}

const longestChain = 200;

function create(kind: StatementKind, first: number): Statement {
  return { kind, first, last: first, parent: undefined, position: 0, children: [], header: -1 };
}

function adopt(parent: Statement, child: Statement): void {
  child.parent = parent;
  child.position = parent.children.push(child) - 1;
  parent.last = Math.max(parent.last, child.last);
}

function headerAfter(tokens: Tokens, keyword: number): number {
  if (tokens.kind(keyword + 1) === T.OpenParen) return keyword + 1;
  return tokens.kind(keyword + 2) === T.OpenParen && tokens.kind(keyword + 1) !== T.OpenBrace ? keyword + 2 : -1;
}

/** `FOREACH(x, list) {`, `FOREACH(x, list) use(x);` and `TRY {`. So too `LOCK(m)` with no semicolon, harmlessly. */
function governsNextStatement(tokens: Tokens, name: number): boolean {
  if (tokens.kind(name + 1) === T.OpenBrace) return tokens.kind(tokens.after(name + 1)) !== T.Member;
  if (tokens.kind(name + 1) !== T.OpenParen) return false;
  const next = tokens.kind(tokens.after(name + 1));
  return (
    next === T.OpenBrace ||
    next === T.Name ||
    (next >= T.If && next <= T.Continue && next !== T.Else && next !== T.Case) ||
    isTypeKeyword(next)
  );
}

/** Its `;`, or the token before a keyword that shows the `;` to be hidden in a macro. */
function simpleEnd(tokens: Tokens, first: number, limit: number): number {
  for (let token = first; token <= limit; token = tokens.after(token)) {
    const kind = tokens.kind(token);
    if (kind === T.Semicolon) return token;
    if (token > first && kind >= T.If && kind <= T.Continue) return token - 1;
  }
  return limit;
}
