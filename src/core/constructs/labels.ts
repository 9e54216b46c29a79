/** The places within a statement that a jump can go to. */

import type { Statement } from "../syntax/statements.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";

/** Those of a `switch`, its `default` included, but not those of another within it. */
export function casesIn({ children }: Statement): Statement[] {
  return children.flatMap((child) => {
    if (child.kind === "switch") return [];
    return child.kind === "case" ? [child] : casesIn(child);
  });
}

export function defaultAmong(tokens: Tokens, cases: Statement[]): Statement | undefined {
  return cases.find(({ first }) => tokens.kind(first) === T.Default);
}

export function labelsIn(statement: Statement): Statement[] {
  return statement.kind === "label" ? [statement] : statement.children.flatMap(labelsIn);
}
