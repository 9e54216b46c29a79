/** `#if` inside a function. Each stretch between two directives may or may not be compiled, whatever they test. */

import { digest } from "../../hash.js";
import type { FunctionBody } from "../../syntax/function-body.js";
import type { Statement } from "../../syntax/statements.js";
import { countAtMost } from "../../syntax/tokens.js";
import { holds } from "../terms/logic.js";
import { type Term, Undecidable } from "../terms/term.js";
import type { Run } from "./run.js";

/** Whether a block's statement is in the build; undefined if it is in all that have the block. */
export function isCompiled({ terms, frame: { body } }: Run, statement: Statement): Term | undefined {
  const { tokens } = body;
  const stretchOf = (token: number): number => countAtMost(tokens.directives.boundaries, token);
  const [stretch, block] = [stretchOf(statement.first), statement.parent!];
  if (stretch === stretchOf(block.first) || stretch === stretchOf(block.last)) return undefined;
  const directives = boundariesOf(body).map((token) => tokens.text.slice(tokens.end(token - 1), tokens.start(token)));
  const lines = directives.join("\n").match(/^\s*#.*/gm) ?? [];
  const name = `compiled ${stretch - stretchOf(body.root.first)} ${digest(lines.join().replace(/\s+/g, ""))}`;
  return holds(terms.unknown("bool", name));
}

export function checkDirectives(body: FunctionBody): void {
  const { tokens, root } = body;
  const isBetweenStatements = (token: number): boolean => {
    const { kind, first, last, parent } = body.statementAt(token);
    return (first === token && parent?.kind === "block") || (kind === "block" && last === token);
  };
  const hasAside = tokens.directives.asides.some(
    ({ start }) => start > tokens.start(root.first) && start < tokens.end(root.last),
  );
  if (hasAside || !boundariesOf(body).every(isBetweenStatements)) throw new Undecidable("an `#if` divides a statement");
}

function boundariesOf({ tokens, root }: FunctionBody): number[] {
  const { boundaries } = tokens.directives;
  return boundaries.slice(countAtMost(boundaries, root.first), countAtMost(boundaries, root.last));
}
