/** Where a variable got the value that a condition tests. */

import type { Site } from "../judging/site.js";
import type { FunctionBody } from "../syntax/function-body.js";
import type { Statement } from "../syntax/statements.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";
import { type Expression, isSame } from "../syntax/tree.js";
import { mayHaveMention, rangesOf, stepsNaming } from "./history.js";
import { mayChange } from "./writes.js";

export interface Store {
  /** The name, for a declaration. */
  target: Expression;
  value: Expression;
  statement: Statement;
}

/** What a statement of the form `a = b;` or `T a = b;` stores. */
export function storeOf(body: FunctionBody, statement: Statement): Store | undefined {
  if (statement.kind !== "simple") return undefined;
  const expression = body.expressionOf(statement);
  if (expression?.kind === "assignment" && expression.operator === "=")
    return { target: expression.left, value: expression.right, statement };
  const [declaration, other] = body.declarationsOf(statement);
  if (!declaration?.initial || other || declaration.qualifiers.includes("static")) return undefined;
  return {
    target: body.parser.parseOrOpaque(body.tokens, declaration.token, declaration.token),
    value: declaration.initial,
    statement,
  };
}

/** Whether the token is a sign of the values that a rule cares about. Without one, no statement is parsed. */
export type Sign = (tokens: Tokens, token: number) => boolean;

/** The store that gave the variable the value that it has at the condition. */
export function lastStoreTo(site: Site, variable: Expression, sign?: Sign): Store | undefined {
  if (!site.body || (sign && !mayBeStoredWith(site, variable, sign))) return undefined;
  for (const { statement, since } of stepsNaming(site, variable)) {
    const store = storeOf(site.body, statement);
    if (!store || !isSame(store.target, variable)) continue;
    const isSameLocal = site.scope.localOf(store.target) === site.scope.localOf(variable);
    return isSameLocal && !mayChange(site.scope, variable, [[site.root.first, variable.first - 1], ...rangesOf(since)])
      ? store
      : undefined;
  }
  return undefined;
}

/** The call whose result a test's subject is: directly, by `(x = f())`, or by an earlier `x = f();`. */
export function valueBehind(site: Site, subject: Expression, sign?: Sign): Expression {
  if (subject.kind === "assignment") return subject.right;
  const store = subject.kind === "name" || subject.kind === "member" ? lastStoreTo(site, subject, sign) : undefined;
  return !store || site.parts.some((part) => part.kind === "assignment" && isSame(part.left, subject))
    ? subject
    : store.value;
}

function mayBeStoredWith(site: Site, variable: Expression, sign: Sign): boolean {
  const { tokens } = variable;
  return mayHaveMention(site, variable, (name) => {
    let token = name + 1;
    while (tokens.kind(token) === T.CloseParen) token++;
    if (!mayStartValue.has(tokens.kind(token))) return false;
    for (; token < site.condition.first && tokens.kind(token) !== T.Semicolon; token++)
      if (token > name + longestValue || sign(tokens, token)) return true;
    return false;
  });
}

const longestValue = 100;
/** `a = b`, `T a(b)`, `T a{b}`, `T a UNUSED = b` and `T a [[maybe_unused]] = b`. */
const mayStartValue = new Set<number>([T.Assign, T.OpenParen, T.OpenBrace, T.Name, T.Attribute, T.OpenBracket]);

/** A name that is called, perhaps as `(strcmp)(a, b)`. */
export function isCallee(tokens: Tokens, token: number): boolean {
  const next = tokens.kind(token + 1) === T.CloseParen ? token + 2 : token + 1;
  return tokens.kind(token) === T.Name && tokens.kind(next) === T.OpenParen;
}
