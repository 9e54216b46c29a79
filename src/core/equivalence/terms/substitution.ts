/** Puts values for the inputs of terms. What stays unknown stays a term, so a constant result rests on nothing else. */

import {
  calculateFloat,
  floatIsLess,
  floatsEqual,
  math,
  negateFloat,
  reinterpret,
  toFloat,
  toInteger,
} from "./floats.js";
import { calculate, equal, less, type Overflowing, overflows, resize } from "./integers.js";
import { allCasesOf, any, type Case, choiceOf, choose, holds } from "./logic.js";
import { addressesEqual, cellAt, isInvalid, memberAddress, offsetAddress, read, store } from "./memory.js";
import { isConstant, type Term } from "./term.js";
import { calculateUntyped, convertUntyped } from "./untyped.js";

/** May give a value for a term whose arguments have been substituted. `original` is the term as it was. */
export type Valuation = (term: Term, original: Term) => Term | undefined;

export class Substitution {
  private readonly done = new Map<Term, Term>();

  constructor(private readonly valuation: Valuation) {}

  /** Only the branches that are taken are visited. */
  apply(term: Term): Term {
    if (isConstant(term)) return term;
    let result = this.done.get(term);
    if (!result) this.done.set(term, (result = this.substitute(term)));
    return result;
  }

  private substitute(term: Term): Term {
    const { terms } = term;
    terms.step();
    if (term.operator === "test") {
      const [atom, whenTrue, whenFalse] = term.args as [Term, Term, Term];
      // The newest atom is on top, and on most paths the older ones have already ruled it out.
      if (whenFalse === terms.false && this.apply(whenTrue) === terms.false) return terms.false;
      if (whenTrue === terms.false && this.apply(whenFalse) === terms.false) return terms.false;
      const test = this.apply(atom);
      if (isConstant(test)) return this.apply(test === terms.true ? whenTrue : whenFalse);
      return choose(test, this.apply(whenTrue), this.apply(whenFalse));
    }
    if (term.operator === "choice") return this.substituteChoice(term);
    const args = term.args.map((argument) => this.apply(argument));
    const rebuilt = rebuild(term, args);
    return isConstant(rebuilt) ? rebuilt : (this.valuation(rebuilt, term) ?? rebuilt);
  }

  private substituteChoice(choice: Term): Term {
    const open: Case[] = [];
    for (const [original, value] of allCasesOf(choice)) {
      const guard = this.apply(original);
      if (guard === choice.terms.true) return this.apply(value);
      if (guard !== choice.terms.false) open.push([guard, this.apply(value)]);
    }
    return choiceOf(open);
  }
}

function rebuild(term: Term, args: Term[]): Term {
  const { terms, operator, sort, name } = term;
  const [a, b, c] = args as [Term, Term, Term];
  const signed = name === "signed";
  switch (operator) {
    case "constant":
    case "test":
    case "choice":
    case "input":
    case "object":
      return term;
    case "unknown":
    case "call": {
      const same = terms.make(operator, sort, args, name);
      return sort === "bool" ? holds(same) : same;
    }
    case "any":
      return any(a, ...args);
    case "equal":
      return a.sort === 64 ? addressesEqual(a, b) : equal(a, b);
    case "less":
      return less(a, b, signed);
    case "resize":
      return resize(a, sort as number, signed);
    case "overflows":
      return overflows(name as Overflowing, a, b);
    case "fadd":
    case "fsub":
    case "fmul":
    case "fdiv":
      return calculateFloat(operator, a, b);
    case "fequal":
      return floatsEqual(a, b);
    case "fless":
      return floatIsLess(a, b);
    case "fneg":
      return negateFloat(a);
    case "math":
      return math(name, args);
    case "to-float":
      return toFloat(a, sort, signed);
    case "to-integer":
      return toInteger(a, sort as number, signed);
    case "reinterpret":
      return reinterpret(a, sort);
    case "untyped":
      return args.length === 1 ? convertUntyped(a, sort, name) : calculateUntyped(name, a, b);
    case "member":
      return memberAddress(a, name, b);
    case "offset":
      return offsetAddress(a, b);
    case "invalid":
      return isInvalid(a);
    case "read":
      return read(a, cellAt(b, name, sort));
    case "store":
      return store(a, cellAt(b, name, c.sort), c);
    default:
      return calculate(operator, a, b);
  }
}
