/** Runs a function of the file for one call. A call from within itself is answered by its summary. */

import type { Scope } from "../meaning/scope.js";
import { Frame, type Recursion, type Run } from "./frame.js";
import { OverBudget } from "./memory.js";
import { Path } from "./paths.js";
import { Flow } from "./statements.js";
import { Summary } from "./summary.js";
import { choicesOf, type Value } from "./values.js";

const deepestCall = 16;

/** Runs the function for any caller: nothing is known of its arguments. */
export function enterFromOutside(run: Run, scope: Scope, path = new Path(run.memory.start)): void {
  enter(new Frame(run, scope), scope, [], path, 0);
}

/** Gives what it returns, and moves the path to after the call. */
export function enter(caller: Frame, scope: Scope, args: Value[], path: Path, site: number): Value {
  const { run, memory } = caller;
  let depth = 0;
  for (let outer: Frame | undefined = caller; outer; outer = outer.caller, depth++)
    if (outer.recursion && outer.scope === scope) return recur(outer, outer.recursion, args, path);
  if (depth > deepestCall) throw new OverBudget();

  const { parameters } = scope.body!;
  const passed = parameters.map(() => new Map<string, Value>());
  const recursion: Recursion = { summary: new Summary(memory), passed, grown: false, met: false };
  const values = parameters.map((_, index) => args[index] ?? memory.unknown());
  args.slice(parameters.length).forEach((extra) => memory.escape(extra));
  for (;;) {
    const frame = new Frame(run, scope, caller, `${caller.chain}/${site}`);
    frame.recursion = recursion;
    const start = path.fork();
    start.moment = recursion.summary.apply(start.moment);
    parameters.forEach((parameter, index) => {
      const inner = [...passed[index]!.values()].map((value) => recursion.summary.widen(value));
      const address = frame.declare(parameter, "blank");
      start.moment = memory.write(start.moment, address, memory.choose([values[index]!, ...inner]));
    });
    const exits = new Flow(frame).runBody(start);
    if (recursion.met) exits.forEach(({ value }) => memory.escape(value));
    const isSettled = !recursion.met || (!recursion.summary.update() && !recursion.grown);
    if (isSettled)
      return path.rejoin(
        memory,
        exits.map((exit) => exit.path),
        exits.map((exit) => exit.value),
      );
    recursion.grown = false;
  }
}

function recur({ memory }: Frame, recursion: Recursion, args: Value[], path: Path): Value {
  const { summary, passed } = recursion;
  recursion.grown ||= !recursion.met;
  recursion.met = true;
  args.forEach((argument, index) => {
    const seen = passed[index];
    if (!seen) return memory.escape(argument);
    for (const choice of choicesOf(argument)) {
      recursion.grown ||= !seen.has(summary.keyOf(choice));
      seen.set(summary.keyOf(choice), choice);
    }
  });
  path.moment = summary.apply(path.moment);
  return memory.unknown();
}
