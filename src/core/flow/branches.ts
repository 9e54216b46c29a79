/** Where a branch leads. */

import type { FunctionBody } from "../syntax/function-body.js";
import type { Condition } from "../syntax/locate.js";
import type { Statement } from "../syntax/statements.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";
import type { Expression } from "../syntax/tree.js";

const neverReturns = /^(?:_?exit|abort|die(?:_errno)?|panic|fatal|longjmp|BUG|errx?|__builtin_unreachable)$/;

/** Whether the statement after it is never reached from it. */
export function jumpsAway(tokens: Tokens, statement: Statement): boolean {
  const { kind, first, children } = statement;
  if (kind === "block") {
    const last = children.findLast((child) => child.kind !== "empty");
    return last !== undefined && !tokens.crossesDirective(last.first, statement.last) && jumpsAway(tokens, last);
  }
  if (kind === "if") return children.length === 2 && children.every((child) => jumpsAway(tokens, child));
  if (kind !== "simple") return kind === "return" || kind === "goto" || kind === "break" || kind === "continue";
  return tokens.is(first, "throw") || (tokens.kind(first + 1) === T.OpenParen && neverReturns.test(tokens.word(first)));
}

const failureWord = /err|fail|fatal|panic|abort|^die|corrupt|invalid|^E[A-Z]{3,}$|^throw$/i;
const failureText = /\b(?:fail|error|cannot|can't|could ?n[o']t|unable|invalid)/i;

/** Whether the branch that starts at the token gives up with an error, by what it returns, calls or says. */
export function handlesFailure(tokens: Tokens, first: number): boolean {
  const isBlock = tokens.kind(first) === T.OpenBrace;
  const last = isBlock ? tokens.partner(first) : tokens.find(T.Semicolon, first, first + 60);
  if (last < 0 || last - first > 80) return false;
  let fails = false;
  for (let token = first; token <= last; token++) {
    const kind = tokens.kind(token);
    if (kind === T.If || kind === T.For || kind === T.While) return false;
    if (fails) continue;
    const previous = tokens.kind(token - 1);
    if (kind === T.String) fails = failureText.test(tokens.word(token));
    else if (kind === T.Sign) fails = previous === T.Return && tokens.is(token, "-");
    else if (previous === T.Goto || previous === T.Semicolon || previous === T.OpenBrace || token === first)
      fails = tokens.kind(token + 1) !== T.Assign && tokens.kind(token + 1) !== T.Member && namesFailure(tokens, token);
    else if (previous === T.Return && kind === T.Name)
      fails = /^[A-Z]|^error$/.test(tokens.word(token)) && namesFailure(tokens, token);
  }
  return fails;
}

function namesFailure(tokens: Tokens, token: number): boolean {
  const word = tokens.word(token);
  return (
    word !== "else" &&
    failureWord.test(word) &&
    !/no_?err|none|ok$|success|clear|^e[a-z]+$(?<!err|error|errx)/i.test(word)
  );
}

/** The statement that runs just before this one, if no other can. */
export function previousOf({ parent, position }: Statement): Statement | undefined {
  return parent?.kind === "block" ? parent.children[position - 1] : undefined;
}

/** A branch's statements, with or without braces. */
export function statementsOf(branch: Statement | undefined): Statement[] {
  if (!branch) return [];
  return branch.kind === "block" ? branch.children : [branch];
}

/** The `if` whose `else` this statement is. */
export function earlierLinkOf({ parent, position }: Statement): Statement | undefined {
  return parent?.kind === "if" && position === 1 ? parent : undefined;
}

export function isLoop({ kind }: Statement | Condition): boolean {
  return kind === "while" || kind === "for" || kind === "do";
}

/** The statement after this one in its block. */
export function nextOf({ parent, position }: Statement): Statement | undefined {
  return parent?.children[position + 1];
}

/** Whether the statement is an `if` whose test names the variable or field. */
export function testsName(body: FunctionBody, statement: Statement | undefined, { tokens, last }: Expression): boolean {
  return (
    statement?.kind === "if" &&
    body.mentionsBetween(tokens.word(last), statement.first, statement.children[0]!.first - 1).length > 0
  );
}
