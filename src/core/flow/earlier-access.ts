/** Whether a pointer has already been used, and so cannot be null. */

import type { Site } from "../judging/site.js";
import { mayBeMacro } from "../meaning/effects.js";
import { type Access, mayAccess, mayBeAccessed, sureAccesses } from "../syntax/accesses.js";
import type { FunctionBody } from "../syntax/function-body.js";
import type { Statement } from "../syntax/statements.js";
import { type Expression, isSame } from "../syntax/tree.js";
import { mayHaveMention, rangesOf, stepsNaming, type TokenRange } from "./history.js";
import { mayChange } from "./writes.js";

/** The nearest earlier read or write through the pointer. */
export function earlierAccess(site: Site, pointer: Expression): Access | undefined {
  const { scope, body } = site;
  const mayBeUse = (name: number): boolean => pointer.first < pointer.last || mayBeAccessed(pointer.tokens, name);
  if (!body || !mayHaveMention(site, pointer, mayBeUse)) return undefined;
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

function expressionsOf(body: FunctionBody, statement: Statement): Expression[] {
  if (statement.kind === "do" || statement.kind === "for") return [];
  const values = body.declarationsOf(statement).map(({ initial, reference }) => (reference ? undefined : initial));
  return [body.expressionOf(statement), ...values].filter((expression) => expression !== undefined);
}
