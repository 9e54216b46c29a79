/**
 * Runs a part of a function on its own, from a state of which nothing is known. Whatever the rest of the function could
 * notice goes into the world: the locals around the part, those that it leaves behind, and the way that it is left.
 */

import { casesIn, labelsIn } from "../../constructs/labels.js";
import type { Statement } from "../../syntax/statements.js";
import type { Expression } from "../../syntax/tree.js";
import { objectAddress } from "../terms/memory.js";
import { type Term, Undecidable } from "../terms/term.js";
import { test } from "./expressions.js";
import { withMacrosExpanded } from "./opaque.js";
import { load, placeOf } from "./places.js";
import type { Run } from "./run.js";
import { executeInBlock } from "./statements.js";
import { boundOf, nameOf, truthValue } from "./values.js";
import { bindName, inBlock } from "./variables.js";

/** Neighbouring statements, or a condition. */
export type Part = Statement[] | Expression;

export function executePart(run: Run, part: Part): void {
  const { tokens } = run.frame.body;
  const [first, last] = Array.isArray(part) ? [part[0]!.first, part.at(-1)!.last] : [part.first, part.last];
  bindLocalsAround(run, first, last);
  if (!Array.isArray(part)) return leave(run, "tested", truthValue(test(run, part)).term);
  if (part.some(canBeJumpedInto)) throw new Undecidable("it has a label");

  Object.assign(run.frame, { breaksTo: {}, continuesTo: {} });
  const { result, breaksTo, continuesTo } = run.frame;
  const exits = new Map([
    [result, "return"],
    [breaksTo, "break"],
    [continuesTo, "continue"],
  ]);
  inBlock(run, () => {
    for (const statement of part) executeInBlock(run, statement);
    const end = part[0]!.parent?.kind === "block" ? part[0]!.parent.last : last;
    const later = withMacrosExpanded(run, last < end ? tokens.canonical(last + 1, end) : "");
    for (const [name, variable] of run.frame.blocks.at(-1)!) {
      if (!later.has(name) || !run.isLive) continue;
      const { term, parts = [term] } = load(run, placeOf(run, variable));
      run.call("effect", `#declares ${nameOf(variable.type)} ${name}`, parts);
    }
  });
  leave(run, "end");
  for (const target of Array.from(run.frame.jumps.keys())) {
    run.land(target);
    const { term, parts = [term] } = load(run, placeOf(run, result));
    leave(run, exits.get(target) ?? `goto ${target as string}`, ...(target === result ? parts : []));
  }
}

function canBeJumpedInto(statement: Statement): boolean {
  const { kind } = statement;
  return kind === "case" || labelsIn(statement).length > 0 || (kind !== "switch" && casesIn(statement).length > 0);
}

function leave(run: Run, way: string, ...values: Term[]): void {
  run.call("effect", `#${way}`, values);
  run.halt();
}

/** As globals, since a pointer or a call may reach them. */
function bindLocalsAround(run: Run, first: number, last: number): void {
  const { terms, program, frame } = run;
  for (const name of withMacrosExpanded(run, frame.body.tokens.canonical(first, last))) {
    const declaration = frame.body.localsAt(name, first)[0]?.declaration;
    if (!declaration) continue;
    const type = program.typeOf(declaration, frame.scope);
    const key = `local ${name}`;
    const address = declaration.reference ? terms.unknown(64, key) : objectAddress(terms, "global", key, boundOf(type));
    bindName(run, { declaration, type, address });
  }
}
