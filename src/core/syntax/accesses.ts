/** Reads and writes through pointers, as syntax alone shows them. */

import { functionNameOf, isJunction, isUnary, withoutHints } from "./forms.js";
import { T } from "./token-kinds.js";
import type { Tokens } from "./tokens.js";
import { childrenOf, type Expression } from "./tree.js";

export interface Access {
  pointer: Expression;
  at: Expression;
}

const readsArguments = /^(?:strlen|strn?(?:case)?cmp|strr?chr|strstr|atoi|string_view|string)$/;

/** The pointers that the expression itself reads through. `&p->m` reads nothing. */
export function accessesBy(at: Expression): Access[] {
  if (at.kind === "index" || (at.kind === "member" && at.operator === "->")) return [{ pointer: at.object, at }];
  if (isUnary(at, "*")) return [{ pointer: at.operand, at }];
  if (at.kind !== "call" || !readsArguments.test(functionNameOf(at) ?? "")) return [];
  // With a length, which may be 0.
  if (/^str(?:n|ing)/.test(functionNameOf(at)!) && at.args.length > 1) return [];
  const pointers = functionNameOf(at)!.endsWith("chr") ? at.args.slice(0, 1) : at.args;
  return pointers.map((pointer) => ({ pointer, at }));
}

/** Whether the tokens may hold an access through the pointer. It spares parsing those that cannot. */
export function mayAccess(pointer: Expression, first: number, last: number): boolean {
  const { tokens } = pointer;
  if (pointer.first < pointer.last || pointer.kind !== "name") {
    for (let name = pointer.first; name <= pointer.last; name++)
      if (tokens.kind(name) === T.Name && tokens.findLike(name, first, last) < 0) return false;
    return true;
  }
  for (let name = first; (name = tokens.findLike(pointer.first, name, last)) >= 0; name++)
    if (mayBeAccessed(tokens, name)) return true;
  return false;
}

/** Whether this mention of a variable may read through it. */
export function mayBeAccessed(tokens: Tokens, name: number): boolean {
  let before = name - 1;
  let after = name + 1;
  for (; tokens.kind(before) === T.OpenParen && tokens.kind(after) === T.CloseParen; after++)
    if (isReader(tokens, --before)) return true;
  const next = tokens.kind(after);
  if (next === T.Member || next === T.OpenBracket || tokens.kind(before) === T.Star) return true;
  if (next !== T.Comma && next !== T.CloseParen) return false;
  return isReader(tokens, (next === T.CloseParen ? tokens.partner(after) : before) - 1);
}

/** Each takes its pointers first or last. Its name may stand in parentheses, to keep a macro out. */
function isReader(tokens: Tokens, callee: number): boolean {
  const name = tokens.kind(callee) === T.CloseParen ? callee - 1 : callee;
  return tokens.kind(name) === T.Name && readsArguments.test(tokens.word(name));
}

/** The accesses that happen whenever the expression runs. `isMacro` tells whose arguments may not run at all. */
export function sureAccesses(expression: Expression, isMacro: (callee: Expression) => boolean): Access[] {
  const plain = withoutHints(expression);
  if (plain.kind === "sizeof" || isUnary(plain, "&") || (plain.kind === "call" && isMacro(plain.callee))) return [];
  const children = childrenOf(plain);
  const sure = isJunction(plain) || plain.kind === "conditional" ? children.slice(0, 1) : children;
  return [...sure.flatMap((child) => sureAccesses(child, isMacro)), ...accessesBy(plain)];
}
