/**
 * Code that is not looked into: a statement macro, a lambda, or what does not parse. It runs as a call named by its
 * text, which may read and change the locals that it names. So it equals only the same text in the same state.
 */

import { wordsBehind } from "../../constructs/macros.js";
import { T } from "../../syntax/token-kinds.js";
import type { Tokens } from "../../syntax/tokens.js";
import { holds } from "../terms/logic.js";
import { isConstant, type Term } from "../terms/term.js";
import { addressOf, assign, load, type Place, placeOf } from "./places.js";
import type { Run } from "./run.js";
import { isAggregate, UNTYPED, type Value } from "./values.js";

export function evaluateOpaque(
  run: Run,
  { tokens, first, last }: { tokens: Tokens; first: number; last: number },
): Value {
  const { program, setup } = run;
  const text = tokens.canonical(first, last);
  const words = withMacrosExpanded(run, text);
  const places = [...words].flatMap((word) => run.local(word) ?? []).map((variable) => placeOf(run, variable));
  // A lambda may keep a reference to a local, and use it later.
  const keepsReferences = /(?:[[(,=]|^) ?& /.test(text);
  const held = keepsReferences
    ? []
    : places.filter(({ holder, type }) => holder && !holder.fixed && !isAggregate(type));
  const args = places.map((place) => (held.includes(place) ? load(run, place).term : addressOf(run, place)));
  const world = run.call("query", `#${setup.inReview ? text : program.fingerprint(text)}`, args);
  overwrite(run, held, world);
  mayJump(run, world, words);
  return run.resultOf(world, UNTYPED);
}

/** The locals that a call may have changed. A tame one changes only those that seem to be waiting for a value. */
export function overwrite(run: Run, places: Place[], made: Term): void {
  places.forEach((place, at) => {
    const held = run.terms.callsAreTame ? load(run, place).term : undefined;
    if (!held || isConstant(held) || held.name === "unset")
      assign(run, place, run.resultOf(made, place.type, `changed ${at}`));
  });
}

/** To a label that it names, or to one that nothing else goes to; out of a loop, if it says so. */
export function mayJump(run: Run, world: Term, words: ReadonlySet<string>): void {
  const { frame } = run;
  const targets = [...frame.labelsAhead].filter((label) => words.has(label) || !isGoneTo(run, label));
  const exits = [words.has("break") && frame.breaksTo, words.has("continue") && frame.continuesTo].filter(Boolean);
  [...targets, ...exits].forEach((target, at) =>
    run.jump(target, holds(run.terms.unknown("bool", `jumps ${at}`, [world]))),
  );
  if (words.has("return")) run.doubt(holds(run.terms.unknown("bool", "returns", [world])));
}

function isGoneTo({ frame: { body } }: Run, label: string): boolean {
  return body.mentionsOf(label).some((token) => body.tokens.kind(token - 1) === T.Goto);
}

export function withMacrosExpanded(run: Run, text: string): Set<string> {
  return wordsBehind(run.frame.scope.names, text, (word) => run.local(word) !== undefined);
}
