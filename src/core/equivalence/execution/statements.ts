/** Runs statements. A jump goes forward only: its state waits until the run comes to its target. */

import { casesIn, defaultAmong } from "../../constructs/labels.js";
import type { Statement } from "../../syntax/statements.js";
import { T } from "../../syntax/token-kinds.js";
import type { Declaration } from "../../syntax/tree.js";
import { holds } from "../terms/logic.js";
import { type Term, Undecidable } from "../terms/term.js";
import { isCompiled } from "./builds.js";
import { evaluate, locate, perform, test } from "./expressions.js";
import { executeLoop } from "./loops.js";
import { evaluateOpaque } from "./opaque.js";
import { operate } from "./operators.js";
import { addressOf, assign, load, placeOf } from "./places.js";
import type { Run } from "./run.js";
import { convert, isTrue, promoted, type Value } from "./values.js";
import { declare, inBlock } from "./variables.js";

export function execute(run: Run, statement: Statement): void {
  const { frame, setup } = run;
  run.terms.step();
  if (!run.isLive && !isAwaited(run)) return;
  if (!frame.caller && run.isLive) setup.onStatement?.(statement, run.state.guard);
  executeByKind(run, statement);
  if (!frame.caller) setup.afterStatement?.(statement, run.state.guard);
}

function executeByKind(run: Run, statement: Statement): void {
  const { frame } = run;
  const { tokens } = frame.body;
  switch (statement.kind) {
    case "block":
      return inBlock(run, () => statement.children.forEach((child) => executeInBlock(run, child)));
    case "simple":
      return executeSimple(run, statement);
    case "if":
      return inBlock(run, () => executeIf(run, statement));
    case "switch":
      return inBlock(run, () => executeSwitch(run, statement));
    case "while":
    case "do":
    case "for":
      return executeLoop(run, statement);
    case "other-compound":
      if (tokens.kind(statement.first) === T.Else) throw new Undecidable("an `else` has no `if`");
      return tokens.kind(statement.first) === T.Try ? executeTry(run, statement) : executeLoop(run, statement);
    case "return":
      if (run.isLive && tokens.kind(statement.first + 1) !== T.Semicolon)
        assign(run, placeOf(run, frame.result), returnedBy(run, statement));
      return run.jump(frame.result);
    case "break":
      return run.jump(frame.breaksTo);
    case "continue":
      return run.jump(frame.continuesTo);
    case "goto":
      if (!frame.labelsAhead.has(tokens.word(statement.first + 1))) throw new Undecidable("a `goto` goes backwards");
      return run.jump(tokens.word(statement.first + 1));
    case "label":
      frame.labelsAhead.delete(tokens.word(statement.first));
      return run.land(tokens.word(statement.first));
    case "case":
      return run.land(statement);
    case "empty":
      return;
    case "unread":
      throw new Undecidable("its statements are nested too deeply");
  }
}

/** A caller can tell which place a reference is to, and not only what that holds. */
function returnedBy(run: Run, statement: Statement): Value {
  const { body } = run.frame;
  const expression = body.expressionOf(statement);
  if (!expression || run.setup.inReview || !run.program.headOf(body.extent)?.reference) return valueOf(run, statement);
  const place = locate(run, expression);
  const value = load(run, place);
  run.call("query", "#refers", [addressOf(run, place)]);
  return value;
}

/** Whether some path is on its way to a label or a `case`. */
function isAwaited({ frame }: Run): boolean {
  for (const target of frame.jumps.keys())
    if (typeof target === "string" || (target as Statement | undefined)?.kind === "case") return true;
  return false;
}

export function executeInBlock(run: Run, statement: Statement): void {
  const compiled = isCompiled(run, statement);
  const work = (): void => execute(run, statement);
  if (compiled) run.branch(compiled, work, () => {});
  else work();
}

function executeSimple(run: Run, statement: Statement): void {
  const { body } = run.frame;
  const declarations = body.declarationsOf(statement);
  if (declarations[0] && !run.setup.inReview) checkCleanup(run, statement, declarations[0]);
  for (const declaration of declarations) declare(run, declaration);
  if (declarations.length > 0 || !run.isLive) return;
  const expression = body.expressionOf(statement);
  if (expression) perform(run, expression);
  else evaluateOpaque(run, { tokens: body.tokens, first: statement.first, last: statement.last });
}

/** GCC's attribute, and the macros for it in systemd, GLib and Linux. */
const cleanup = /\b(?:_*cleanup_* \(|_cleanup_\w|g_auto|__free \()/;

function checkCleanup({ frame: { body } }: Run, { first, last }: Statement, { name, initial }: Declaration): void {
  if (cleanup.test(body.tokens.canonical(first, initial ? initial.first - 1 : last)))
    throw new Undecidable(`\`${name}\` has a cleanup function`);
}

function executeIf(run: Run, statement: Statement): void {
  const [whenTrue, whenFalse] = statement.children;
  run.branch(
    headerTest(run, statement),
    () => execute(run, whenTrue!),
    () => whenFalse && execute(run, whenFalse),
  );
}

/** Of an `if`, a `while` or a `do`, with whatever it declares. */
export function headerTest(run: Run, statement: Statement): Term {
  const { body } = run.frame;
  const { start } = body.clausesOf(statement);
  if (start && run.isLive) perform(run, start);
  const declarations = body.declarationsOf(statement);
  for (const declaration of declarations) declare(run, declaration);
  const expression = body.expressionOf(statement);
  if (expression || !run.isLive) return expression ? test(run, expression) : run.terms.false;
  const declared =
    body.tokens.find(T.Semicolon, statement.header + 1, body.tokens.partner(statement.header)) < 0 && declarations[0];
  return isTrue(declared ? load(run, placeOf(run, run.local(declared.name)!)) : valueOf(run, statement));
}

/** What a `return`, a `case` or a header gives. */
function valueOf(run: Run, statement: Statement): Value {
  const { body } = run.frame;
  const expression = body.expressionOf(statement);
  if (expression) return evaluate(run, expression);
  const { tokens } = body;
  const { header, first, last } = statement;
  if (statement.kind === "case" || (statement.kind !== "return" && header < 0))
    throw new Undecidable(`\`${tokens.spell(first, Math.min(last, first + 5))}\` does not parse`);
  return evaluateOpaque(
    run,
    header < 0 ? { tokens, first: first + 1, last } : { tokens, first: header, last: tokens.partner(header) },
  );
}

function executeSwitch(run: Run, statement: Statement): void {
  const { frame } = run;
  const { breaksTo } = frame;
  if (run.isLive) jumpToCases(run, statement);
  frame.breaksTo = statement;
  execute(run, statement.children[0]!);
  frame.breaksTo = breaksTo;
  run.land(statement);
}

function jumpToCases(run: Run, statement: Statement): void {
  const { body } = run.frame;
  if (body.declarationsOf(statement).length > 0) throw new Undecidable("a `switch` declares a variable");
  const { start } = body.clausesOf(statement);
  if (start) perform(run, start);
  const value = valueOf(run, statement);
  const type = promoted(value.type);
  const cases = casesIn(statement);
  const fallback = defaultAmong(body.tokens, cases);
  for (const label of cases.filter((each) => each !== fallback)) {
    const written = valueOf(run, label);
    const constant = type.kind === "integer" && written.type.kind === "integer" ? convert(written, type) : written;
    run.jump(label, isTrue(operate(run, "==", value, constant)));
  }
  run.jump(fallback ?? statement);
}

/** Where the body throws is not known, so a handler is run as if in its place. */
function executeTry(run: Run, statement: Statement): void {
  if (!run.setup.inReview) throw new Undecidable("it catches exceptions");
  const { terms } = run;
  const [body, ...handlers] = statement.children;
  const { tokens } = run.frame.body;
  const throws = (at: number): Term => holds(terms.unknown("bool", `throws ${at}`, [run.world]));
  const from = (at: number): void => {
    const handler = handlers[at];
    if (!handler) return execute(run, body!);
    const catches = (): void => {
      if (run.isLive) evaluateOpaque(run, { tokens, first: statement.first, last: statement.first });
      run.doubt(terms.true);
      execute(run, handler);
    };
    run.branch(throws(at), catches, () => from(at + 1));
  };
  from(0);
}
