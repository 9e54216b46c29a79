/** Tells whether two versions differ in a trial, whatever the unknown functions do and return. */

import type { Outcome } from "../execution/functions.js";
import { type ExactType, INT, pointerTo, VOID } from "../execution/values.js";
import { equal } from "../terms/integers.js";
import { and, casesOf } from "../terms/logic.js";
import { addressesEqual, kindOf, storageOf } from "../terms/memory.js";
import { isConstant, isFloat, signedValue, type Term } from "../terms/term.js";
import { show, stringOf } from "./display.js";
import type { Trial } from "./trial.js";

export interface Difference {
  /** What each version does, such as "returns 3". */
  old: string;
  new: string;
  /** The two values, where it is values that differ. */
  values?: [Term, Term];
}

/** Whether both versions run to their end, within the bound and without undefined behaviour. */
export function isSound(trial: Trial, outcomes: Outcome[]): boolean {
  return outcomes.every(({ cut, doubts, faults }) => {
    const never = (term: Term): boolean => trial.apply(term) === term.terms.false;
    return never(cut) && doubts.every(never) && [...faults].every(([cause, guard]) => never(guard) || never(cause));
  });
}

export function differenceIn(trial: Trial, old: Outcome, now: Outcome): Difference | undefined {
  const difference = differenceInResults(trial, old, now) ?? differenceInMemory(trial, old, now);
  if (difference) return difference;
  const differences = pairsOf(trial.apply(old.world), trial.apply(now.world)).map((worlds) => {
    const [one, other] = worlds.map(callsIn) as [Chain, Chain];
    return one.start === other.start
      ? differenceInCalls(trial, one.calls, other.calls, (call) => kindOf(call) === "query")
      : undefined;
  });
  return differences.every(Boolean) ? differences[0] : undefined;
}

export function differenceInResults(trial: Trial, old: Outcome, now: Outcome): Difference | undefined {
  const bothReturn = [old, now].every(({ halts }) => trial.apply(halts) === halts.terms.false);
  for (const [at, { path, type, term }] of bothReturn ? old.results.entries() : []) {
    const values: [Term, Term] = [trial.apply(term), trial.apply(now.results[at]!.term)];
    const says = (value: Term, own: ExactType): string => `returns ${path && `${path} = `}${show(value, own, trial)}`;
    if (mustDiffer(...values))
      return { old: says(values[0], type), new: says(values[1], now.results[at]!.type), values };
  }
  return undefined;
}

export function differenceInMemory(trial: Trial, old: Outcome, now: Outcome): Difference | undefined {
  const worlds = [trial.apply(old.world), trial.apply(now.world)] as const;
  if (worlds[0] === worlds[1]) return undefined;
  for (const { cell, type } of trial.written.values()) {
    const label = trial.labelOf(cell, type);
    if (!label || storageOf(cell.address) === "parameter") continue;
    const values: [Term, Term] = [trial.read(worlds[0], cell, type), trial.read(worlds[1], cell, type)];
    const says = (value: Term): string => `leaves ${label} = ${show(value, type, trial)}`;
    if (mustDiffer(...values)) return { old: says(values[0]), new: says(values[1]), values };
  }
  return undefined;
}

function pairsOf(one: Term, other: Term): [Term, Term][] {
  return casesOf(one).flatMap(([guard, a]) =>
    casesOf(other).flatMap(([otherGuard, b]): [Term, Term][] =>
      and(guard, otherGuard) === one.terms.false ? [] : [[a, b]],
    ),
  );
}

function mustDiffer(one: Term, other: Term): boolean {
  return pairsOf(one, other).every(([a, b]) => {
    if (a.sort !== b.sort) return false;
    if (isFloat(a.sort)) return a !== b && isConstant(a) && isConstant(b);
    // A local or a static may be the other version's, under another name.
    if ([a, b].some((term) => /local|hidden/.test(storageOf(term) ?? "") && stringOf(term) === undefined)) return false;
    return (a.sort === 64 ? addressesEqual : equal)(a, b) === a.terms.false;
  });
}

/** Their work can be done in other ways, so that calling them or not proves nothing. */
const worksOnMemory = /#|^(?:std::)?(?:mem|str|bzero|bcopy|v?sn?printf|qsort|fflush|swap|sort|fill|copy|frexp|modf)/;
const writes = /printf|puts|putc|write/;

/** Between two lists of calls, to which the trial has been applied. */
export function differenceInCalls(
  trial: Trial,
  old: Term[],
  now: Term[],
  mayBePure: (call: Term) => boolean,
): Difference | undefined {
  const isOpen = (call: Term): boolean => mayBePure(call) || worksOnMemory.test(call.name);
  const namesOf = (calls: Term[], keep: (call: Term) => boolean): string =>
    calls
      .filter(keep)
      .map(({ name }) => name)
      .join();
  // Such a call, made by one version only, may do what the other does in the open.
  if (namesOf(old, isOpen) !== namesOf(now, isOpen)) return undefined;

  const [printed, printedNow] = [textPrinted(old), textPrinted(now)];
  const isRendered = printed !== undefined && printedNow !== undefined;
  const [a, b] = [old, now].map((calls) =>
    calls.filter((call) => !isOpen(call) && !(isRendered && kindOf(call) === "output")),
  ) as [Term[], Term[]];
  const [writers, writersNow] = [a, b].map((calls) => namesOf(calls, ({ name }) => writes.test(name)));
  if (writers && writersNow && writers !== writersNow) return undefined;
  if (isRendered && printed !== printedNow && writers === writersNow) {
    const says = (text: string): string => (text === "" ? "prints nothing" : `prints ${JSON.stringify(text)}`);
    return { old: says(printed), new: says(printedNow) };
  }
  if (isRendered && printed !== printedNow) return undefined;
  return firstUnlike(trial, a, b);
}

function firstUnlike(trial: Trial, old: Term[], now: Term[]): Difference | undefined {
  for (let at = 0; at < Math.max(old.length, now.length); at++) {
    const [call, callNow] = [old[at], now[at]];
    if (call && callNow && mayBeAlike(call, callNow)) continue;
    const nothing = at > 0 ? "calls nothing more" : "calls nothing";
    const says = (made: Term | undefined): string => (made ? `calls ${callText(trial, made)}` : nothing);
    return { old: says(call), new: says(callNow) };
  }
  return undefined;
}

/** The first argument of a call is the world. */
function mayBeAlike(one: Term, other: Term): boolean {
  const differs = (argument: Term, at: number): boolean =>
    at > 0 && at < other.args.length && mustDiffer(argument, other.args[at]!);
  return one.name === other.name && !one.args.some(differs);
}

interface Chain {
  start: Term;
  calls: Term[];
}

/** Oldest first, back to where the world is no longer one chain. */
export function callsIn(end: Term): Chain {
  const calls: Term[] = [];
  let world = end;
  for (; world.operator === "call" || world.operator === "store"; world = world.args[0]!)
    if (world.operator === "call") calls.push(world);
  return { start: world, calls: calls.reverse() };
}

function callText(trial: Trial, { name, args }: Term): string {
  const typeOf = (term: Term): ExactType => (term.sort === 64 && trial.pointerInto(term) ? pointerTo(VOID) : INT);
  const shown = args.slice(1).map((term) => show(term, typeOf(term), trial));
  return `${name.replace(">", "")}(${shown.join(", ")})`;
}

/** Undefined unless every format is one of the simplest, and every value is known. */
function textPrinted(calls: Term[]): string | undefined {
  let isKnown = true;
  const known = (text: string | undefined): string => ((isKnown &&= text !== undefined), text ?? "");
  const texts = calls
    .filter((call) => kindOf(call) === "output")
    .map(({ name, args: [, first, ...rest] }) => {
      if (name === ">putchar") return known(formatted("%c", first));
      if (name === ">puts") return `${known(printedText(first))}\n`;
      return known(printedText(first)).replace(/%l{0,2}./g, (format) =>
        format === "%%" ? "%" : known(formatted(format, rest.shift())),
      );
    });
  return isKnown ? texts.join("") : undefined;
}

function printedText(string: Term | undefined): string | undefined {
  return string && stringOf(string)?.split("\0")[0];
}

function formatted(format: string, term: Term | undefined): string | undefined {
  if (format === "%s") return printedText(term);
  const value = term && signedValue(term);
  if (value === undefined) return undefined;
  if (format === "%c") return String.fromCharCode(Number(value & 255n));
  return /[di]$/.test(format) ? String(value) : undefined;
}
