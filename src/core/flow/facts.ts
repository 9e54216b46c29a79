/** What earlier statements have established, and nothing has changed since. */

import type { Site } from "../judging/site.js";
import { isRepeatable, mayBeMacro } from "../meaning/effects.js";
import type { FunctionBody } from "../syntax/function-body.js";
import type { Statement } from "../syntax/statements.js";
import {
  type Access,
  consequencesOf,
  mayAccess,
  mayBeAccess,
  type Outcome,
  sureAccesses,
  zeroTestOf,
} from "../syntax/tests.js";
import { T } from "../syntax/token-kinds.js";
import { countAtMost, type Tokens } from "../syntax/tokens.js";
import { type Expression, isSame, partsOf } from "../syntax/tree.js";
import { rangesOf, type Step, type TokenRange, type Trail } from "./history.js";
import { mayChange } from "./writes.js";

export interface Guard extends Outcome {
  statement: Statement;
  /** All that may have run after it. */
  since: Trail;
}

/** The earlier tests that name something in the expression and still hold, farthest first. */
export function guardsOn(site: Site, expression: Expression, trustsCalls = false): Guard[] {
  return earlierTests(site, expression).filter((guard) => stillHolds(site, guard, trustsCalls));
}

/** As `guardsOn`, before the costly question of `stillHolds`. */
export function earlierTests(site: Site, expression: Expression): Guard[] {
  const guards: Guard[] = [];
  for (const { statement, truth, since } of stepsNaming(site, expression)) {
    const whole = truth === undefined ? undefined : site.body!.expressionOf(statement);
    if (!whole) continue;
    for (const outcome of consequencesOf({ test: whole, truth: truth! }).map(withoutAssignment)) {
      const { test } = outcome;
      guards.push({
        test,
        truth: outcome.truth,
        statement,
        since: { range: [test.last + 1, whole.last], rest: since },
      });
    }
  }
  return guards.reverse();
}

export function stillHolds(site: Site, { test, since }: Guard, trustsCalls = false): boolean {
  const { scope } = site;
  return isRepeatable(scope, test) && sameLocals(site, test) && !mayChange(scope, test, rangesOf(since), trustsCalls);
}

/** After `!(p = f())` was false, `p` is true. */
function withoutAssignment({ test, truth }: Outcome): Outcome {
  return { test: test.kind === "assignment" ? test.left : test, truth };
}

/** An inner declaration may hide a name that the earlier test used. */
function sameLocals({ scope, body, condition }: Site, test: Expression): boolean {
  return partsOf(test).every(
    (part) => part.kind !== "name" || scope.localOf(part) === body!.localsAt(part.name, condition.first)[0],
  );
}

/** Whether an earlier test has ruled out null. */
export function isGuardedAgainstNull(site: Site, pointer: Expression, trustsCalls = false): Guard | undefined {
  return guardsOn(site, pointer, trustsCalls).find((guard) => {
    const test = zeroTestOf(guard);
    return test && !test.isZero && isSame(test.subject, pointer);
  });
}

/** The nearest earlier read or write through the pointer. */
export function earlierAccess(site: Site, pointer: Expression): Access | undefined {
  const { scope, body } = site;
  if (!body || !recentMentions(site, pointer).some((name) => mayBeAccess(pointer, name))) return undefined;
  for (const { statement, since } of stepsNaming(site, pointer)) {
    if (!mayAccess(pointer, statement.first, statement.last)) continue;
    for (const whole of expressionsOf(body, statement)) {
      const access = sureAccesses(whole, (callee) => mayBeMacro(scope, callee)).find(
        (each) => isSame(each.pointer, pointer) && scope.localOf(each.pointer) === scope.localOf(pointer),
      );
      // `p->array` is an address, and reads nothing.
      if (!access || scope.typeOf(access.at)?.kind === "array") continue;
      const own: TokenRange = [statement.first, statement.children.length > 0 ? whole.last : statement.last];
      return mayChange(scope, pointer, [own, ...rangesOf(since)]) ? undefined : access;
    }
  }
  return undefined;
}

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
    const store = storeOf(site.body!, statement);
    if (!store || !isSame(store.target, variable)) continue;
    const isSameLocal = site.scope.localOf(store.target) === site.scope.localOf(variable);
    return isSameLocal && !mayChange(site.scope, variable, [[site.root.first, variable.first - 1], ...rangesOf(since)])
      ? store
      : undefined;
  }
  return undefined;
}

/** The call whose result a test's subject is: directly, by `(x = f())`, or by an earlier `x = f();`. */
export function sourceOf(site: Site, subject: Expression, sign?: Sign): Expression {
  if (subject.kind === "assignment") return subject.right;
  const store = subject.kind === "name" || subject.kind === "member" ? lastStoreTo(site, subject, sign) : undefined;
  return !store || site.parts.some((part) => part.kind === "assignment" && isSame(part.left, subject))
    ? subject
    : store.value;
}

function mayBeStoredWith(site: Site, variable: Expression, sign: Sign): boolean {
  const { tokens } = variable;
  return recentMentions(site, variable).some((name) => {
    let token = name + 1;
    while (tokens.kind(token) === T.CloseParen) token++;
    if (!mayStartValue.has(tokens.kind(token))) return false;
    for (; token < site.condition.first && tokens.kind(token) !== T.Semicolon; token++)
      if (sign(tokens, token)) return true;
    return false;
  });
}

/** `a = b`, `T a(b)`, `T a{b}` and `T a UNUSED = b`. */
const mayStartValue = new Set<number>([T.Assign, T.OpenParen, T.OpenBrace, T.Name, T.Attribute]);

/** Of a variable or a field, before the condition. A limit keeps the time linear in a long function. */
function recentMentions({ body, condition }: Site, { tokens, last }: Expression): readonly number[] {
  const mentions = body!.mentionsOf(tokens.word(last));
  const end = countAtMost(mentions, condition.first - 1);
  return mentions.slice(Math.max(0, end - 100), end);
}

function expressionsOf(body: FunctionBody, statement: Statement): Expression[] {
  if (statement.kind === "do" || statement.kind === "for") return [];
  const values = body.declarationsOf(statement).map(({ initial, reference }) => (reference ? undefined : initial));
  return [body.expressionOf(statement), ...values].filter((expression) => expression !== undefined);
}

/** Spares parsing the statements that cannot matter. */
function stepsNaming({ history }: Site, expression: Expression): Step[] {
  const { tokens } = expression;
  const names = partsOf(expression).filter(({ kind, first, last }) => kind === "name" && first === last);
  return history.filter(({ statement: { first, last, children } }) =>
    names.some((name) => tokens.findLike(name.first, first, children[0]?.first ?? last) >= 0),
  );
}
