/**
 * Truth values are ordered binary decision diagrams over atoms such as `a < b`, and a value that depends on the path is
 * a flat choice between guarded values. Both are canonical: however the `if`s were nested, inverted or split, the
 * term is the same.
 */

import { isConstant, type Term } from "./term.js";

export type Case = [guard: Term, value: Term];

/** A wider choice is kept whole inside the next, which keeps long chains of `if`s linear. */
const widestChoice = 24;

export function holds(atom: Term): Term {
  return node(atom, atom.terms.true, atom.terms.false);
}

export function not(term: Term): Term {
  return decide(term, term.terms.false, term.terms.true);
}

export function and(one: Term, other: Term): Term {
  return decide(one, other, one.terms.false);
}

export function or(one: Term, other: Term): Term {
  return decide(one, one.terms.true, other);
}

export function xor(one: Term, other: Term): Term {
  return decide(one, not(other), other);
}

/** An `or` of many unrelated things, left as one atom because its diagram could be huge. */
export function any(first: Term, ...rest: Term[]): Term {
  const { terms } = first;
  const open = new Set([first, ...rest]);
  open.delete(terms.false);
  if (open.has(terms.true)) return terms.true;
  const sorted = [...open].sort((one, other) => one.id - other.id);
  return sorted.length > 1 ? holds(terms.make("any", "bool", sorted)) : (sorted[0] ?? terms.false);
}

/** `test ? whenTrue : whenFalse`, of any sort. */
export function choose(test: Term, whenTrue: Term, whenFalse: Term): Term {
  if (test === test.terms.true || whenTrue === whenFalse) return whenTrue;
  if (test === test.terms.false) return whenFalse;
  if (whenTrue.sort === "bool") return decide(test, whenTrue, whenFalse);
  return choiceOf([
    [test, whenTrue],
    [not(test), whenFalse],
  ]);
}

/** Exactly one of the guards must hold. */
export function choiceOf(cases: Case[]): Term {
  const { terms, sort } = cases[0]![1];
  if (sort === "bool") return cases.reduce((sum, [guard, value]) => or(sum, and(guard, value)), terms.false);
  const guards = new Map<Term, Term>();
  for (const [outer, whole] of cases) {
    for (const [inner, value] of casesOf(whole)) {
      const guard = and(outer, inner);
      if (guard !== terms.false) guards.set(value, or(guards.get(value) ?? terms.false, guard));
    }
  }
  const values = [...guards.keys()].sort((one, other) => one.id - other.id);
  if (values.length === 1) return values[0]!;
  const args = values.flatMap((value) => [guards.get(value)!, value]);
  return terms.make("choice", sort, args);
}

/** The values that a term can have, as far as they are worth telling apart. */
export function casesOf(term: Term): Case[] {
  return term.operator === "choice" && term.args.length <= 2 * widestChoice
    ? allCasesOf(term)
    : [[term.terms.true, term]];
}

export function allCasesOf({ args }: Term): Case[] {
  const cases: Case[] = [];
  for (let at = 0; at < args.length; at += 2) cases.push([args[at]!, args[at + 1]!]);
  return cases;
}

export function mapCases(choice: Term, map: (value: Term) => Term): Term {
  return choiceOf(allCasesOf(choice).map(([guard, value]) => [guard, map(value)]));
}

/** A flag or a count that depends only on the path. */
export function isChoiceOfConstants({ operator, args }: Term): boolean {
  return (
    operator === "choice" &&
    args.length <= 2 * widestChoice &&
    args.every((part, at) => at % 2 === 0 || isConstant(part))
  );
}

/** The operation on each constant, if one operand is a choice of constants and the other is a constant. */
export function distribute(left: Term, right: Term, operate: (left: Term, right: Term) => Term): Term | undefined {
  if (isConstant(right) && isChoiceOfConstants(left)) return mapCases(left, (value) => operate(value, right));
  if (isConstant(left) && isChoiceOfConstants(right)) return mapCases(right, (value) => operate(left, value));
  return undefined;
}

/** A term that equals this one wherever the guard holds, and is simpler for knowing that. */
export function given(guard: Term, term: Term): Term {
  const { terms } = term;
  if (isConstant(guard)) return term;
  if (term.operator === "test") return restrict(term, guard);
  if (term.operator !== "choice" || term.args.length > 2 * widestChoice) return term;
  return terms.remember("given", guard, term, () => {
    const possible = allCasesOf(term).filter(([inner]) => and(guard, inner) !== terms.false);
    let left = terms.true;
    return choiceOf(
      possible.map(([inner, value], at) => {
        const own = at === possible.length - 1 ? left : and(left, restrict(inner, guard));
        left = and(left, not(own));
        return [own, value];
      }),
    );
  });
}

function node(atom: Term, whenTrue: Term, whenFalse: Term): Term {
  return whenTrue === whenFalse ? whenTrue : atom.terms.make("test", "bool", [atom, whenTrue, whenFalse]);
}

/** The newest atom is on top, so that a path's guard grows by one node for each test. */
function levelOf(term: Term): number {
  return term.operator === "test" ? term.args[0]!.id : -1;
}

function newerOf(one: Term, other: Term): Term {
  return levelOf(one) >= levelOf(other) ? one : other;
}

function branchOf(term: Term, level: number, branch: 1 | 2): Term {
  return levelOf(term) === level ? term.args[branch]! : term;
}

function decide(test: Term, whenTrue: Term, whenFalse: Term): Term {
  const { terms } = test;
  if (test === terms.true || whenTrue === whenFalse) return whenTrue;
  if (test === terms.false) return whenFalse;
  if (whenTrue === terms.true && whenFalse === terms.false) return test;
  return terms.remember(test, whenTrue, whenFalse, () => {
    terms.step();
    const top = newerOf(newerOf(test, whenTrue), whenFalse);
    const level = levelOf(top);
    const side = (branch: 1 | 2): Term =>
      decide(branchOf(test, level, branch), branchOf(whenTrue, level, branch), branchOf(whenFalse, level, branch));
    return node(top.args[0]!, side(1), side(2));
  });
}

/** Coudert and Madre's operator. */
function restrict(term: Term, care: Term): Term {
  const { terms } = term;
  if (isConstant(term) || isConstant(care)) return term;
  if (term === care) return terms.true;
  return terms.remember("restrict", term, care, () => {
    terms.step();
    const level = levelOf(term);
    if (levelOf(care) > level) return restrict(term, or(care.args[1]!, care.args[2]!));
    const [careIfTrue, careIfFalse] = [branchOf(care, level, 1), branchOf(care, level, 2)];
    if (careIfTrue === terms.false) return restrict(term.args[2]!, careIfFalse);
    if (careIfFalse === terms.false) return restrict(term.args[1]!, careIfTrue);
    return node(term.args[0]!, restrict(term.args[1]!, careIfTrue), restrict(term.args[2]!, careIfFalse));
  });
}
