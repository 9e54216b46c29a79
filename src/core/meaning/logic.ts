/**
 * Decides whether tests can hold together. Each subject is tried at every value that the tests can tell apart. What is
 * not understood is free to be true or false, so "cannot" is a proof and "can" is not.
 */

import {
  type Comparator,
  isJunction,
  isLiteral,
  isNull,
  lastNameOf,
  looksConstant,
  mirrored,
} from "../syntax/forms.js";
import { bare, leavesOf, type Outcome, type Relation, relationOf } from "../syntax/outcomes.js";
import { type Expression, isSame, keyOf, partsOf } from "../syntax/tree.js";
import { literalValue } from "./constants.js";
import { isRepeatable } from "./effects.js";
import type { Scope } from "./scope.js";

/** How to read `MAX_A` and `MAX_B`: as anything, since another build may change them, or as distinct constants. */
export type NamedConstants = "free" | "distinct";

interface Variable {
  /** The constants that it is compared with. */
  bounds: number[];
  isInteger: boolean;
  mayBeNaN: boolean;
  /** It may equal a negative constant and still be above all others. */
  mayWrap: boolean;
  value: { equals: number; order: number } | undefined;
}

type Formula =
  { all: boolean; parts: Formula[] } | { variable: Variable; operator: Comparator; bound: number; truth: boolean };

/** Each value that is tried costs a step for each side of each test. */
const mostSteps = 100_000;

export function canHoldTogether(scope: Scope, outcomes: Outcome[], named: NamedConstants): boolean {
  const leaves: Relation[] = [];
  for (const outcome of outcomes) for (const leaf of leavesOf(outcome)) leaves.push(relationOf(leaf));
  if (!holdsClash(leaves, named)) return true;
  const reader = new Reader(scope, named);
  const formula = { all: true, parts: outcomes.map((outcome) => reader.read(outcome)) };
  const variables = [...reader.variables.values()];
  let steps = 0;
  const search = (next: number): boolean => {
    const known = truthOf(formula);
    if (known !== undefined || (steps += leaves.length * 2) > mostSteps) return known ?? true;
    const variable = variables[next]!;
    const found = valuesOf(variable).some((value) => ((variable.value = value), search(next + 1)));
    variable.value = undefined;
    return found;
  };
  return search(0);
}

/** Without two basic blocks that are about one variable, there is nothing to search for. */
function holdsClash(leaves: Relation[], named: NamedConstants): boolean {
  const bySubject = new Map<string, Relation[]>();
  for (const leaf of leaves) {
    const key = keyOf(comparedText(leaf.subject)?.subject ?? leaf.subject);
    const alike = bySubject.get(key);
    if (alike?.some((other) => mayClash(leaf, other, named))) return true;
    // `a < b` and `b < a`
    if (leaf.bound && bySubject.get(keyOf(leaf.bound))?.some(({ bound }) => bound && isSame(bound, leaf.subject)))
      return true;
    if (alike) alike.push(leaf);
    else bySubject.set(key, [leaf]);
  }
  return false;
}

/** Of two tests of one subject. A value unlike all their bounds meets any number of `!=`. */
function mayClash(one: Relation, other: Relation, named: NamedConstants): boolean {
  if (one.operator === "!=" && other.operator === "!=") return false;
  const isFree = ({ bound }: Relation): boolean => named === "free" && bound?.kind === "name" && !isNull(bound);
  return !isFree(one) || !isFree(other) || isSame(one.bound!, other.bound!);
}

/** Tests that do not can always hold together, and this is much quicker to tell. */
export function sharesSubject(one: Expression, other: Expression): boolean {
  const subjects = subjectsOf(other);
  return subjectsOf(one).some((subject) => subjects.includes(subject));
}

function subjectsOf(test: Expression): string[] {
  const subjects: string[] = [];
  for (const leaf of leavesOf({ test, truth: true })) {
    const { subject, bound } = relationOf(leaf);
    subjects.push(keyOf(comparedText(subject)?.subject ?? subject));
    if (bound && !isLiteral(bound) && !isNull(bound)) subjects.push(keyOf(bound));
  }
  return subjects;
}

class Reader {
  readonly variables = new Map<string, Variable>();
  private readonly constants: string[] = [];
  /** Tests so far that may have changed something. */
  private readonly changes: Expression[] = [];

  constructor(
    private readonly scope: Scope,
    private readonly named: NamedConstants,
  ) {}

  read(outcome: Outcome): Formula {
    const { test, truth } = bare(outcome);
    if (isJunction(test)) {
      const parts = [test.left, test.right].map((side) => this.read({ test: side, truth }));
      return { all: (test.operator === "&&") === truth, parts };
    }
    const relation = relationOf({ test, truth: true });
    if (isRepeatable(this.scope, test)) return this.atom(relation, truth);
    this.changes.push(test);
    return this.formula(`change ${this.changes.length}`, "!=", 0, truth);
  }

  private atom({ subject, operator, bound }: Relation, truth: boolean): Formula {
    const { scope } = this;
    const key = this.keyOf(subject);
    const type = scope.typeOf(subject);
    const isEquality = operator === "==" || operator === "!=";
    const isObject = scope.isCpp && (!type || type.kind === "record");
    // An optional that holds 0 is true.
    const asksPresence = isObject && (!bound || isNull(bound));
    const written = bound ? this.numberOf(bound) : 0;
    const number = asksPresence ? undefined : written;
    const text = isEquality && (number === 0 || !bound) ? comparedText(subject) : undefined;
    if (text)
      return this.formula(`${text.by} ${this.keyOf(text.subject)}`, operator, this.numbered(text.literal), truth);
    if (!bound || asksPresence) return this.formula(isObject ? `truth ${key}` : key, operator, 0, truth);

    const kind = { isInteger: type?.kind === "integer", mayBeNaN: type?.kind === "float" };
    const mayWrap = type?.kind !== "float" && !(type?.kind === "integer" && type.signed);
    if (number !== undefined && (isEquality || number >= 0 || !mayWrap || !type))
      return this.formula(key, operator, number, truth, { ...kind, mayWrap });
    if (isEquality && this.named === "distinct" && this.isNamedConstant(bound))
      return this.formula(`named ${key}`, operator, this.numbered(keyOf(bound)), truth);
    // Two variables are below, equal to or above each other.
    const other = this.keyOf(bound);
    const pair = key < other ? `${key} ? ${other}` : `${other} ? ${key}`;
    return this.formula(pair, key < other ? operator : mirrored[operator], 0, truth, { mayBeNaN: kind.mayBeNaN });
  }

  private formula(
    key: string,
    operator: Comparator,
    bound: number,
    truth: boolean,
    traits?: Partial<Variable>,
  ): Formula {
    const plain = { bounds: [], isInteger: false, mayBeNaN: false, mayWrap: false, value: undefined };
    const variable: Variable = Object.assign(this.variables.get(key) ?? plain, traits);
    this.variables.set(key, variable);
    variable.bounds.push(bound);
    return { variable, operator, bound, truth };
  }

  /** The same subject is another variable after a test that may have changed it. */
  private keyOf(subject: Expression): string {
    const isSafeFrom = (change: Expression): boolean =>
      subject.kind === "name" &&
      this.scope.localOf(subject)?.declaration.reference === false &&
      !partsOf(change).some((part) => part.kind === "opaque" || (part.kind === "name" && part.name === subject.name)) &&
      !this.scope.body?.escapes(subject.name);
    return `${keyOf(subject)}@${this.changes.findLastIndex((change) => !isSafeFrom(change))}`;
  }

  private numberOf(bound: Expression): number | undefined {
    if (bound.kind === "number" && literalValue(bound.text) === undefined) {
      const float = Number(bound.text.replace(/[fFlL]$/, ""));
      return Number.isFinite(float) ? float : undefined;
    }
    const isSpeltOut = isNull(bound) || partsOf(bound).every(({ kind }) => kind !== "name" && kind !== "sizeof");
    const value = isSpeltOut || this.named === "distinct" ? this.scope.valueOf(bound) : undefined;
    // `~0` and `-size` may be unsigned, and then lie above all others.
    if (value !== undefined && value < 0n && bound.kind !== "name" && !isLiteral(bound)) return undefined;
    return value !== undefined && Number.isSafeInteger(Number(value) * 2) ? Number(value) : undefined;
  }

  private isNamedConstant(bound: Expression): boolean {
    if (bound.kind === "string") return true;
    if (bound.kind !== "name" || this.scope.localOf(bound)) return false;
    const kind = this.scope.typeOf(bound)?.kind;
    const body = this.scope.macroOf(bound)?.body;
    if (body && !looksConstant(body)) return false;
    const isEnumerator = this.scope.definitionsOf(bound).some((definition) => definition.kind === "enumerator");
    return isEnumerator || kind === "function" || looksConstant(bound) || /::[A-Z]\w*$/.test(bound.name);
  }

  private numbered(constant: string): number {
    if (!this.constants.includes(constant)) this.constants.push(constant);
    return this.constants.indexOf(constant) * 2;
  }
}

/** `strcmp(s, "a")` is 0 for one text only, so it compares `s` as `==` would. */
function comparedText(call: Expression): { by: string; subject: Expression; literal: string } | undefined {
  if (call.kind !== "call" || call.args.length !== 2) return undefined;
  const by = lastNameOf(call.callee) ?? "";
  const [subject, literal] = call.args[0]!.kind === "string" ? call.args.toReversed() : call.args;
  if (!/str(?:case|i)?cmp[i0]?$/i.test(by) || literal!.kind !== "string") return undefined;
  return { by, subject: subject!, literal: /case|i/i.test(by) ? literal!.text.toLowerCase() : literal!.text };
}

function valuesOf({ bounds, isInteger, mayBeNaN, mayWrap }: Variable): Variable["value"][] {
  const sorted = [...new Set(bounds)].sort((one, other) => one - other);
  const between = sorted.map((bound, at) =>
    isInteger ? Math.floor(bound + 1) : (bound + (sorted[at + 1] ?? bound + 2)) / 2,
  );
  const plain = [sorted[0]! - 1, ...sorted, ...between, ...(mayBeNaN ? [NaN] : [])];
  const wrapped = mayWrap ? sorted.filter((bound) => bound < 0) : [];
  return [
    ...plain.map((value) => ({ equals: value, order: value })),
    ...wrapped.map((value) => ({ equals: value, order: Infinity })),
  ];
}

/** Undefined while it depends on a variable that has no value yet. */
function truthOf(formula: Formula): boolean | undefined {
  if ("parts" in formula) {
    let result: boolean | undefined = formula.all;
    for (const part of formula.parts) {
      const truth = truthOf(part);
      if (truth === !formula.all) return truth;
      if (truth === undefined) result = undefined;
    }
    return result;
  }
  const { variable, operator, bound, truth } = formula;
  if (!variable.value) return undefined;
  return (
    compare(operator === "==" || operator === "!=" ? variable.value.equals : variable.value.order, operator, bound) ===
    truth
  );
}

export function compare<Value extends number | bigint>(left: Value, operator: Comparator, right: Value): boolean {
  if (operator === "==" || operator === "!=") return (left === right) === (operator === "==");
  if (operator === "<" || operator === "<=") return operator === "<" ? left < right : left <= right;
  return operator === ">" ? left > right : left >= right;
}
