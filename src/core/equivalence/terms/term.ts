/**
 * Terms stand for what a run computes from its inputs. Equal terms are one object, and each is simplified as it is
 * built, so most refactorings give the very same term and need no solver.
 */

import { Triples } from "./triples.js";

/** A number is an integer of that many bits. A `world` is memory, together with the calls made so far. */
export type Sort = number | "float" | "double" | "bool" | "world";

export type IntegerOperator =
  "add" | "sub" | "mul" | "sdiv" | "udiv" | "srem" | "urem" | "and" | "or" | "xor" | "shl" | "lshr" | "ashr";
export type FloatOperator = "fadd" | "fsub" | "fmul" | "fdiv";

export type Operator =
  | IntegerOperator
  | FloatOperator
  | "constant"
  /** What the caller chooses. */
  | "input"
  /** A function of its arguments, of which only the name is known. */
  | "unknown"
  /** A node of a decision diagram: an atom, what holds if it is true, and what holds if not. */
  | "test"
  /** Guards and values in turn. Exactly one guard holds. */
  | "choice"
  | "any"
  | "equal"
  | "less"
  | "resize"
  | "overflows"
  | "fequal"
  | "fless"
  | "fneg"
  | "math"
  | "to-float"
  | "to-integer"
  | "reinterpret"
  /** An operation on values whose types are not known. */
  | "untyped"
  | "object"
  | "member"
  | "offset"
  | "invalid"
  | "read"
  | "store"
  | "call";

export interface Term {
  readonly terms: Terms;
  /** Greater than those of its arguments. */
  readonly id: number;
  readonly operator: Operator;
  readonly sort: Sort;
  readonly name: string;
  readonly args: readonly Term[];
  /** Of a constant. An integer's is never negative. */
  readonly value: bigint | number | undefined;
}

/** The code is beyond what can be followed. The message reads after "unknown: ". */
export class Undecidable extends Error {}

export class TooLarge extends Undecidable {
  constructor() {
    super("the code is too large to follow");
  }
}

export function unlessUndecidable<Result>(work: () => Result): Result | Undecidable {
  try {
    return work();
  } catch (error) {
    if (error instanceof Undecidable) return error;
    // Terms can be deeper than the stack.
    if ((error as Error).message?.includes("call stack")) return new TooLarge();
    throw error;
  }
}

export class Terms {
  readonly true: Term;
  readonly false: Term;
  /** The functions whose result some call ignores. */
  readonly effects = new Set<string>();
  private readonly known = new Triples<Term>();
  private readonly results = new Triples<Term>();
  private readonly codes = new Map<string | number, number>();
  private count = 0;
  /** Work is counted in steps, not in time, so that answers repeat. */
  steps = 0;
  private mostSteps = Infinity;

  /** With `callsAreTame`, an unknown call changes only the locals that it is given, and its result follows from its arguments. */
  constructor(readonly callsAreTame: boolean) {
    this.false = this.make("constant", "bool", [], "false");
    this.true = this.make("constant", "bool", [], "true");
  }

  /** From now on. */
  allowSteps(steps: number): void {
    this.mostSteps = this.steps + steps;
  }

  step(): void {
    if (++this.steps > this.mostSteps) throw new TooLarge();
  }

  /** Without simplifying it. */
  make(operator: Operator, sort: Sort, args: readonly Term[], name = "", value?: bigint | number): Term {
    this.step();
    const { known } = this;
    // The number of each key is a part of the next, which takes in two more arguments.
    let key = known.numberOf(this.codeOf(operator), this.codeOf(sort), this.codeOf(name));
    for (let at = 0; at < args.length; at += 2)
      key = known.numberOf(key, args[at]!.id, at + 1 < args.length ? args[at + 1]!.id : -1);
    return (known.values[key] ??= { terms: this, id: this.count++, operator, sort, name, args, value });
  }

  /** The result of an operation on two terms. It is named by a text, or by a third term. */
  remember(operation: string | Term, one: Term, other: Term, compute: () => Term): Term {
    const { results } = this;
    const key = results.numberOf(
      typeof operation === "string" ? this.codeOf(operation) : operation.id,
      one.id,
      other.id,
    );
    return (results.values[key] ??= compute());
  }

  bool(value: boolean): Term {
    return value ? this.true : this.false;
  }

  integer(sort: Sort, value: bigint | number): Term {
    const wrapped = BigInt.asUintN(sort as number, BigInt(value));
    return this.make("constant", sort, [], String(wrapped), wrapped);
  }

  float(sort: Sort, value: number): Term {
    const rounded = sort === "float" ? Math.fround(value) : value;
    return this.make("constant", sort, [], Object.is(rounded, -0) ? "-0" : String(rounded), rounded);
  }

  number(sort: Sort, value: bigint | number): Term {
    return isFloat(sort) ? this.float(sort, Number(value)) : this.integer(sort, value);
  }

  unknown(sort: Sort, name: string, args: readonly Term[] = []): Term {
    return this.make("unknown", sort, args, name);
  }

  /** Below zero, so that it is neither a term's id nor a key's number. */
  private codeOf(word: string | number): number {
    let code = this.codes.get(word);
    if (code === undefined) this.codes.set(word, (code = -1 - this.codes.size));
    return code;
  }
}

export function isFloat(sort: Sort): sort is "float" | "double" {
  return sort === "float" || sort === "double";
}

export function isConstant(term: Term): boolean {
  return term.operator === "constant";
}

export function unsignedValue({ value }: Term): bigint | undefined {
  return typeof value === "bigint" ? value : undefined;
}

export function signedValue({ value, sort }: Term): bigint | undefined {
  return typeof value === "bigint" ? BigInt.asIntN(sort as number, value) : undefined;
}

export function floatValue({ value }: Term): number | undefined {
  return typeof value === "number" ? value : undefined;
}

/** The operands of a commutative operator in their one order, with a constant last. */
export function inOrder(one: Term, other: Term): [Term, Term] {
  const swaps = isConstant(one) === isConstant(other) ? one.id > other.id : isConstant(one);
  return swaps ? [other, one] : [one, other];
}

/** The terms and all within them, arguments first. */
export function subtermsOf(roots: Iterable<Term>): Term[] {
  const found = new Set(roots);
  for (const term of found) for (const argument of term.args) found.add(argument);
  return [...found].sort((one, other) => one.id - other.id);
}
