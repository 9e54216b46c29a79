/** Macros that do not stay in one piece: with `#define N 1 + 2`, `N * 3` is not what its tree says. */

import { type Expression, partsOf } from "../syntax/tree.js";
import type { Scope } from "./scope.js";

export function isLoose({ kind, parens }: Expression): boolean {
  return parens === 0 && (kind === "binary" || kind === "conditional" || kind === "assignment");
}

/** If so, moving its parts or its parentheses can change what it means. */
export function hasLooseMacro(scope: Scope, expression: Expression): boolean {
  const definitions = partsOf(expression).flatMap((part) => (part.kind === "name" ? scope.definitionsOf(part) : []));
  return definitions.some((each) => each.kind === "macro" && each.body !== undefined && isLoose(each.body));
}
