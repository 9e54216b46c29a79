/** Reads off a trial where the two versions part ways, and puts the state there in the code's own words. */

import type { Scope } from "../../meaning/scope.js";
import { isConstantName, unqualified } from "../../syntax/forms.js";
import type { Condition } from "../../syntax/locate.js";
import { type Expression, partsOf, textOf } from "../../syntax/tree.js";
import { isTrue } from "../execution/values.js";
import { isConstant, type Term } from "../terms/term.js";
import { asCondition } from "../trials/display.js";
import type { Trial } from "../trials/trial.js";
import { type Both, both, isPaired, type Region } from "./regions.js";
import { entering, type Event, isValue, type Trace } from "./trace.js";

export interface Parting {
  /** The first new condition that went the other way, or else the last that was tested. */
  condition: Condition;
  /** Such as `len == 0 && p != NULL`. Empty if no operand has a value to show. */
  when: string;
  /** Of the rewritten conditions on the way there. */
  truths: Term[];
  /** What each version's steps call from the region on. Undefined if a statement that the other lacks calls anything. */
  calls: Both<Term[]> | undefined;
}

type Operand = Event & { kind: "operand" };
type Test = Event & { kind: "test" };

interface Mark {
  mark: string;
  end: number;
}

const mostOperands = 6;

/** With `mayEndAlike`, versions that take the same steps part at the end. */
export function partingIn(
  trial: Trial,
  traces: Both<Trace>,
  region: Region,
  mayEndAlike: boolean,
): Parting | undefined {
  const happened = both((at) => traces[at].events.filter(({ guard }) => trial.apply(guard) === guard.terms.true));
  const marks = both((at) => marksIn(trial, happened[at], traces, region, at));
  const [done, doneNow] = marks.map((own) => own.map(({ mark }) => mark).sort());
  if (done!.join("\n") === doneNow!.join("\n") && !mayEndAlike) return undefined;
  let agreed = 0;
  while (marks[0][agreed] && marks[0][agreed]!.mark === marks[1][agreed]?.mark) agreed++;

  const before = both((at) => happened[at].slice(0, marks[at][agreed]?.end));
  const [old, now] = both((at) => latestOperands(before[at]));
  // An operand with two values was changed before the condition, which may only be keeping up with that.
  for (const [text, { value }] of now)
    if (old.has(text) && !isSame(trial, old.get(text)!.value.term, value.term)) return undefined;
  const tests = both((at) => before[at].filter((event) => event.kind === "test"));
  const condition = turnedCondition(trial, tests, region) ?? tests[1].at(-1)?.condition;
  if (!condition || condition.kind === "assert") return undefined;
  if (usesMissing([old, now], traces) || isRenumbered([old, now], traces)) return undefined;

  const calls = both((at) => happened[at].filter((event) => event.kind === "call"));
  const areShared = calls.flat().every(({ step }) => isShared(step, traces));
  return {
    condition,
    when: describe(trial, distinct([...now.values(), ...old.values()])),
    truths: tests.flat().map(({ value }) => isTrue(value)),
    calls: areShared ? both((at) => calls[at].map(({ made }) => made)) : undefined,
  };
}

/** The events that the other version can have too. If they part at one, those up to its `end` have happened. */
function marksIn(trial: Trial, events: Event[], traces: Both<Trace>, region: Region, at: 0 | 1): Mark[] {
  return events.flatMap((event, index) => {
    if (event.kind === "step")
      return event.text === entering || isShared(event.text, traces) ? { mark: event.text, end: index } : [];
    if (event.kind !== "test" || !isPaired(region)) return [];
    const position = region[at].conditions.indexOf(event.condition);
    if (!region.every(({ conditions }) => isValue(conditions[position]!))) return [];
    return { mark: `#${position} ${trial.apply(isTrue(event.value)).id}`, end: index + 1 };
  });
}

/** The first new condition that went another way than the one whose place it took. */
function turnedCondition(trial: Trial, tests: Both<Test[]>, region: Region): Condition | undefined {
  if (!isPaired(region)) return undefined;
  const truthOf = (at: 0 | 1, position: number): Term | undefined => {
    const last = tests[at].findLast(({ condition }) => condition === region[at].conditions[position]);
    return last && trial.apply(isTrue(last.value));
  };
  return region[1].conditions.find((_, at) => truthOf(1, at) && truthOf(0, at) !== truthOf(1, at));
}

/** A statement that only one version's region holds was added there or removed, even if both have its like further on. */
function isShared(step: string, [old, now]: Both<Trace>): boolean {
  const isInBoth = old.steps.has(step) && now.steps.has(step);
  return isInBoth && (step.startsWith("return ") || old.ownSteps.has(step) === now.ownSteps.has(step));
}

/** One constant in place of another is a new numbering, if either version lacks the other's. */
function isRenumbered(operands: Both<Map<string, Operand>>, traces: Both<Trace>): boolean {
  const own = both((at) =>
    [...operands[at]].flatMap(([name, operand]) =>
      isNamedConstant(operand) && !operands[1 - at]!.has(name) ? name : [],
    ),
  );
  const isLacking = (at: 0 | 1): boolean =>
    own[at].some((name) => traces[1 - at]!.scope.names.definitionsOf(unqualified(name)).length === 0);
  return own.every(({ length }) => length > 0) && (isLacking(0) || isLacking(1));
}

function isNamedConstant({ expression }: Operand): boolean {
  return expression.kind === "sizeof" || (expression.kind === "name" && isConstantName(unqualified(expression.name)));
}

function usesMissing(operands: Both<Map<string, Operand>>, traces: Both<Trace>): boolean {
  return operands.some((own, at) =>
    [...own.values()].some(({ expression }) => isMissing(expression, traces[at]!.scope, traces[1 - at]!.scope)),
  );
}

/** Whether it uses a field or a global that the other version does not have, so that it is no input of both. */
function isMissing(operand: Expression, own: Scope, other: Scope): boolean {
  return partsOf(operand).some((part) => {
    if (part.kind !== "member" && (part.kind !== "name" || own.localsOf(part).length > 0)) return false;
    const [definition] = own.definitionsOf(part);
    if (definition?.kind !== "declaration") return false;
    const name = part.kind === "name" ? part.name : part.field;
    const { owner } = definition;
    return (owner === "" ? other.names.definitionsOf(name) : other.names.membersOf(owner, name)).length === 0;
  });
}

/** One name for each value. Its number is shown unless every use needs only its truth. */
function distinct(operands: Operand[]): Operand[] {
  const kept: Operand[] = [];
  for (const operand of operands) {
    const { term } = operand.value;
    const at = kept.findIndex(
      (each) =>
        nameOf(each.expression) === nameOf(operand.expression) || (each.value.term === term && !isConstant(term)),
    );
    if (at < 0) kept.push(operand);
    else kept[at] = { ...kept[at]!, isTested: kept[at]!.isTested && operand.isTested };
  }
  return kept;
}

function isSame(trial: Trial, one: Term, other: Term): boolean {
  const [a, b] = [trial.apply(one), trial.apply(other)];
  return a === b || (isConstant(a) && a.value === b.value);
}

/** Since the region was last entered. */
function latestOperands(events: Event[]): Map<string, Operand> {
  const start = events.findLastIndex((event) => event.kind === "step" && event.text === entering);
  return new Map(
    events
      .slice(start)
      .flatMap((event) => (event.kind === "operand" ? [[nameOf(event.expression), event] as const] : [])),
  );
}

/** `(n = read())` and `n--` are `n`. */
function nameOf(expression: Expression): string {
  if (expression.kind === "assignment") return textOf(expression.left);
  return textOf(expression.kind === "update" ? expression.operand : expression);
}

function describe(trial: Trial, operands: Operand[]): string {
  const constants = operands.filter(isNamedConstant);
  const facts = operands.flatMap((operand) => {
    const { expression, value } = operand;
    const term = trial.apply(value.term);
    if (isNamedConstant(operand) || !isConstant(term)) return [];
    const name = nameOf(expression);
    const constant = constants.find((each) => trial.apply(each.value.term).value === term.value);
    const asTest = expression.kind === "call" ? "bare" : "truth";
    const form = operand.isTested ? asTest : "value";
    return constant && form === "value" && value.type.kind !== "pointer"
      ? `${name} == ${nameOf(constant.expression)}`
      : asCondition(name, term, value.type, trial, form);
  });
  return facts.slice(0, mostOperands).join(" && ") + (facts.length > mostOperands ? " && …" : "");
}
