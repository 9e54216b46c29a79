/**
 * A loop is either unrolled up to the bound, or summarised: run once, with a symbol for each variable that it changes.
 * Two versions that share those symbols, and agree on each one's first and next value, run in lock step.
 */

import { digest } from "../../hash.js";
import { headerOf } from "../../syntax/locate.js";
import type { Statement } from "../../syntax/statements.js";
import type { Declaration, Expression } from "../../syntax/tree.js";
import { given, not } from "../terms/logic.js";
import type { Term } from "../terms/term.js";
import { perform, test } from "./expressions.js";
import { evaluateOpaque } from "./opaque.js";
import { assign, placeOf } from "./places.js";
import type { LoopSummary, Run, Variable } from "./run.js";
import { execute, headerTest } from "./statements.js";
import { isTrue, UNTYPED } from "./values.js";
import { bindName, createVariable, declare, inBlock } from "./variables.js";

export function executeLoop(run: Run, loop: Statement): void {
  const { frame, setup } = run;
  if (!run.isLive) return;
  const { breaksTo, continuesTo } = frame;
  const labelsAhead = [...frame.labelsAhead];
  const [end, next] = [{}, {}];
  inBlock(run, () => {
    const { goesOn, step } = enter(run, loop);
    const entered = run.state;
    const iterate = (): void => {
      frame.labelsAhead = new Set(labelsAhead);
      inBlock(run, () => {
        if (loop.kind !== "do") run.jump(end, not(goesOn()));
        Object.assign(frame, { breaksTo: end, continuesTo: next });
        execute(run, loop.children[0]!);
        Object.assign(frame, { breaksTo, continuesTo });
        run.land(next);
        if (step && run.isLive) perform(run, step);
        if (loop.kind === "do") run.jump(end, not(goesOn()));
      });
      run.keepVariablesOf(entered);
    };
    if (setup.bound === undefined) summarise(run, loop, iterate);
    else unroll(run, setup.bound, iterate);
    run.land(end);
    run.keepVariablesOf(entered);
  });
}

/** Runs what comes before the first iteration. */
function enter(run: Run, loop: Statement): { goesOn: () => Term; step?: Expression } {
  const { body } = run.frame;
  const { tokens } = body;
  if (loop.kind === "while" || loop.kind === "do") return { goesOn: () => headerTest(run, loop) };
  const close = loop.header < 0 ? loop.first : tokens.partner(loop.header);
  const tested = loop.kind === "for" ? headerOf(tokens, loop.first) : undefined;
  const declarations = body.declarationsOf(loop);
  if (!tested) return { goesOn: () => nextOfRange(run, loop.first, close, declarations) };

  const part = (first: number, last: number): Expression | undefined =>
    first > last ? undefined : body.parseOrOpaque(first, last);
  const start = declarations.length > 0 ? undefined : part(loop.header + 1, tested[0] - 2);
  const condition = part(...tested);
  for (const declaration of declarations) declare(run, declaration);
  if (start) perform(run, start);
  return { goesOn: () => (condition ? test(run, condition) : run.terms.true), step: part(tested[1] + 2, close - 1) };
}

/** A range-based `for`, or a macro with a body. */
function nextOfRange(run: Run, first: number, last: number, declarations: Declaration[]): Term {
  const goesOn = evaluateOpaque(run, { tokens: run.frame.body.tokens, first, last });
  const term = run.terms.unknown(64, "element", [run.world]);
  for (const declaration of declarations) {
    const type = run.program.typeOf(declaration, run.frame.scope);
    if (declaration.reference) bindName(run, { declaration, type, address: term });
    else assign(run, placeOf(run, bindName(run, createVariable(run, declaration, type))), { type: UNTYPED, term });
  }
  return isTrue(goesOn);
}

/** An iteration that every path goes through does not count towards the bound, up to this many times the bound. */
const certainIterations = 128;
const certainIterationsInReview = 32;

function unroll(run: Run, bound: number, iterate: () => void): void {
  const most = bound * (run.setup.inReview ? certainIterationsInReview : certainIterations);
  for (let count = 0, uncertain = 0; run.isLive; count++) {
    if (uncertain > bound || count > most) return run.cut();
    const { guard } = run.state;
    iterate();
    if (run.state.guard !== guard) uncertain++;
  }
}

function summarise(run: Run, loop: Statement, iterate: () => void): void {
  const { terms, setup } = run;
  const varying = setup.discoveries.varying.get(loop) ?? new Set();
  setup.discoveries.varying.set(loop, varying);
  const key = keyOf(run, loop);
  const summary: LoopSummary = { enters: run.state.guard, repeats: terms.false, variables: new Map() };
  run.loops.set(key, summary);

  const slots = [...run.state.variables.keys(), "world" as const];
  const valueOf = (slot: Variable | "world"): Term => (slot === "world" ? run.world : run.get(slot)!);
  const names = new Set<string>();
  const starts = slots.map((slot) => {
    const first = valueOf(slot);
    if (!varying.has(slot === "world" ? slot : slot.declaration)) return { slot, first, symbol: undefined };
    let name = slot === "world" ? "*" : pairingName(run, slot);
    while (names.has(name)) name += "'";
    names.add(name);
    const symbol = terms.unknown(first.sort, `loop ${key} ${name}`);
    if (slot === "world") run.world = summary.world = symbol;
    else run.set(slot, symbol);
    return { slot, first, symbol };
  });
  iterate();
  if (!run.isLive) {
    if (starts.every(({ symbol }) => !symbol)) run.loops.delete(key);
    for (const { first, symbol } of starts) if (symbol) summary.variables.set(symbol, { first, next: symbol });
    return;
  }
  summary.repeats = run.state.guard;
  for (const { slot, first, symbol } of starts) {
    const next = valueOf(slot);
    if (symbol) summary.variables.set(symbol, { first, next });
    else if (next !== given(summary.repeats, first)) {
      varying.add(slot === "world" ? slot : slot.declaration);
      run.stale = true;
    }
  }
  run.split(terms.true);
}

/** A variable that was renamed is paired by its place in the order. */
function pairingName({ setup }: Run, { declaration: { name } }: Variable): string {
  return setup.other.mentions(name) ? name : "?";
}

/** Loops are paired in order: each that the other version has unchanged with its like, and the rest with each other. */
function keyOf({ frame: { body }, loops, setup }: Run, loop: Statement): string {
  const text = body.tokens.canonical(loop.first, loop.last);
  const family = setup.other.hasText(body.extent.name, text) ? digest(text) : "changed";
  let count = 0;
  while (loops.has(`${family} ${count}`)) count++;
  return `${family} ${count}`;
}
