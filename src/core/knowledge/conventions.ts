/** How code tests functions' results and uses constants: what is learnt from a condition, and how it is read back. */

import { handlesFailure } from "../flow/branches.js";
import { literalValue } from "../meaning/constants.js";
import type { SourceFile } from "../source/source-file.js";
import {
  isBinary,
  isConstantName,
  isEquality,
  isNull,
  isUnary,
  lastNameOf,
  orient,
  truthLiteral,
  withoutCasts,
} from "../syntax/forms.js";
import type { Condition } from "../syntax/locate.js";
import { consequencesOf, leavesOf, type Outcome, relationOf } from "../syntax/outcomes.js";
import type { FunctionExtent } from "../syntax/outline.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";
import { type Expression, textOf } from "../syntax/tree.js";
import { Key } from "./keys.js";
import type { Knowledge, Tally } from "./knowledge.js";
import type { Note } from "./learn.js";

export interface ResultTest {
  outcome: Outcome;
  callee: string;
  /** When the branch is taken: `< 0`, `== 0`, `!= SOME_OK`, `IS_ERR`; "other" for any other test. */
  test: string;
  /** That is enough to take a branch that gives up with an error. */
  fails: boolean;
}

export const FAILS = " fails";

export function noteConventions(condition: Condition, root: Expression, note: Note): void {
  const leaves = leavesOf({ test: root, truth: true });
  const offset = condition.tokens.start(condition.first);
  for (const { callee, test, fails } of resultTestsOf(condition, root, leaves))
    note(Key.result + callee, fails ? test + FAILS : test, offset);
  if (condition.kind === "for") noteLength(condition, root, note);
  for (const { test } of leaves) {
    const use = constantUseOf(test);
    if (!use) continue;
    note(Key.constant + use.constant, `${use.operator} ${use.field}`, offset);
    if (use.field !== "") note(Key.family + use.field, familyOf(use.constant), offset);
  }
}

/** `for (…; i < p->count; …) use(p->items[i]);` */
function noteLength({ tokens, first, last }: Condition, root: Expression, note: Note): void {
  if (!isBinary(root, "<", "<=") || root.left.kind !== "name") return;
  const count = lastNameOf(root.right);
  for (let token = last + 4; count && token < last + 40 && tokens.kind(token) !== T.For; token++) {
    const isIndexedField = tokens.kind(token) === T.OpenBracket && tokens.kind(token - 2) === T.Member;
    if (isIndexedField && tokens.partner(token) === token + 2 && tokens.is(token + 1, root.left.name))
      return note(Key.length + tokens.word(token - 1), `${root.operator} ${count}`, tokens.start(first));
  }
}

export function resultTestsOf(condition: Condition, root: Expression, leaves: Outcome[]): ResultTest[] {
  const tests: ResultTest[] = [];
  if (condition.kind !== "if") return tests;
  for (const outcome of leaves) {
    const { subject, operator, bound } = relationOf(outcome);
    const isWrapped =
      subject.kind === "call" && subject.args.length === 1 && subject.tokens.is(subject.first, "IS_ERR");
    const callee = calleeOf(isWrapped ? subject.args[0]! : subject, condition);
    if (!callee) continue;
    const test = isWrapped ? spellErrorTest(operator) : spellTest(operator, bound && withoutCasts(bound));
    const isEnough =
      leaves.length === 1 || consequencesOf({ test: root, truth: false }).some((each) => each.test === outcome.test);
    tests.push({ outcome, callee, test, fails: isEnough && handlesFailure(condition.tokens, condition.last + 2) });
  }
  return tests;
}

function spellErrorTest(operator: string): string {
  return operator === "!=" ? "IS_ERR" : "!IS_ERR";
}

function spellTest(operator: string, bound: Expression | undefined): string {
  if (!bound || isNull(bound) || truthLiteral(bound) === false) return `${operator} 0`;
  if (bound.kind === "number") return bound.text === "0" ? `${operator} 0` : "other";
  if (isUnary(bound, "-")) return textOf(bound) === "-1" ? `${operator} -1` : "other";
  return bound.kind === "name" && isConstantName(bound.name) ? `${operator} ${bound.name}` : "other";
}

/** `f()`, `(x = f())`, or `x` right after `x = f();`. Methods are left out: many classes share their names. */
function calleeOf(subject: Expression, { tokens, keyword }: Condition): string | undefined {
  const value = subject.kind === "assignment" ? subject.right : subject;
  if (value.kind === "call") return value.callee.kind === "name" ? value.callee.name : undefined;
  if (subject.kind !== "name" && subject.kind !== "member") return undefined;
  if (tokens.kind(keyword - 1) !== T.Semicolon || tokens.kind(keyword - 2) !== T.CloseParen) return undefined;
  const name = tokens.partner(keyword - 2) - 1;
  const isStored =
    tokens.kind(name) === T.Name &&
    tokens.kind(name - 1) === T.Assign &&
    tokens.is(name - 2, tokens.word(subject.last));
  return isStored ? tokens.word(name) : undefined;
}

export interface ConstantUse {
  constant: string;
  operator: "&" | "==";
  subject: Expression;
  /** "" unless the subject is a field. */
  field: string;
}

/** `p->flags & DIRTY` or `p->state == DONE`, also within a comparison. */
export function constantUseOf(test: Expression): ConstantUse | undefined {
  const masked = isEquality(test) && isBinary(test.left, "&") ? test.left : test;
  if (!isBinary(masked, "&") && !isEquality(masked)) return undefined;
  const { subject, bound } = isEquality(masked) ? orient(masked) : { subject: masked.left, bound: masked.right };
  if (bound.kind !== "name" || !isConstantName(bound.name) || isNull(bound) || truthLiteral(bound) !== undefined)
    return undefined;
  const operator = masked.operator === "&" ? "&" : "==";
  if (subject.kind !== "member" && operator !== "&") return undefined;
  return { constant: bound.name, operator, subject, field: subject.kind === "member" ? subject.field : "" };
}

/** `NET_F_` for `NET_F_CSUM`; of a longer name, its first two words. */
export function familyOf(constant: string): string {
  return /^(?:_*[^_]+_){1,2}/.exec(constant)?.[0] ?? "";
}

export function maskUses(knowledge: Knowledge, constant: string): Tally[] {
  return ownTallies(knowledge, Key.constant + constant).filter(({ value }) => value.startsWith("&"));
}

/** The repository's own tallies, or else its organisation's, or else the base model's. */
export function ownTallies(knowledge: Knowledge, key: string): Tally[] {
  const tallies = knowledge.lookup(key);
  const nearest = (["repository", "organisation", "base"] as const).find((scope) =>
    tallies.some((tally) => tally.scope === scope),
  );
  return tallies.filter(({ scope }) => scope === nearest);
}

export const ANY_RESULT = "any";

/** For the functions that other files can call, and that return an `int`. */
export function noteResults({ tokens, outline }: SourceFile, note: Note): void {
  for (const extent of outline.functions) {
    if (!tokens.is(extent.first, "int")) continue;
    note(Key.returns + extent.name, resultsOf(tokens, extent), tokens.start(extent.first));
  }
}

/** The numbers that a function returns, such as "-1 0", if every `return` gives a literal or a negated constant. */
export function resultsOf(tokens: Tokens, { body }: FunctionExtent): string {
  const results = new Set<string>();
  for (let token = body, end = tokens.partner(body); token < end; token++) {
    // A macro such as `check_or_return(…)` may give other results.
    if (tokens.kind(token + 1) === T.OpenParen && mayReturn(tokens, token)) return ANY_RESULT;
    if (tokens.kind(token) !== T.Return) continue;
    const isNegative = tokens.is(token + 1, "-");
    const literal = token + (isNegative ? 2 : 1);
    if (tokens.kind(literal + 1) !== T.Semicolon) return ANY_RESULT;
    const word = tokens.word(literal);
    if (isNegative && /^E[A-Z\d]+$/.test(word)) results.add("negative");
    else if (tokens.kind(literal) === T.Number && word.length < 3 && literalValue(word) !== undefined)
      results.add(isNegative ? `-${word}` : word);
    else return ANY_RESULT;
  }
  // One that always returns the same is a stub for another build. One that does not end with 0 is no status: its
  // callers test `< 0` to be safe.
  return results.size > 1 && results.size < 6 && tokens.is(tokens.partner(body) - 2, "0")
    ? [...results].sort().join(" ")
    : ANY_RESULT;
}

function mayReturn(tokens: Tokens, name: number): boolean {
  const before = tokens.kind(name - 1);
  const startsStatement = before === T.Semicolon || before === T.OpenBrace || before === T.CloseBrace;
  return startsStatement && tokens.kind(name) === T.Name && /return|^[A-Z_\d]+$/.test(tokens.word(name));
}
