/** Evaluates expressions, from left to right where C leaves the order open. */

import { parseTypeName } from "../../syntax/declarations.js";
import { withoutHints } from "../../syntax/forms.js";
import { T } from "../../syntax/token-kinds.js";
import {
  type Assignment,
  type Binary,
  type Conditional,
  type Expression,
  keyOf,
  type Member,
  type Sizeof,
  type Unary,
} from "../../syntax/tree.js";
import { and, choose, not, or } from "../terms/logic.js";
import type { Term } from "../terms/term.js";
import { evaluateCall } from "./calls.js";
import { sizeOf, valueOfLiteral } from "./literals.js";
import { withExpansion } from "./macros.js";
import { resolveName } from "./names.js";
import { evaluateOpaque } from "./opaque.js";
import { indexOf, operate, operateOnOne } from "./operators.js";
import { addressOf, assign, convertChecked, elementPlace, fieldPlace, load, type Place, pointee } from "./places.js";
import type { Run } from "./run.js";
import {
  boxed,
  commonType,
  convert,
  type ExactType,
  INT,
  integerValue,
  isArithmetic,
  isTrue,
  nameOf,
  noValue,
  pointerTo,
  truthValue,
  UNTYPED,
  type Value,
} from "./values.js";
import { temporary } from "./variables.js";

export function test(run: Run, expression: Expression): Term {
  return run.isLive ? isTrue(evaluate(run, withoutHints(expression))) : run.terms.false;
}

export function evaluate(run: Run, expression: Expression): Value {
  const value = valueAt(run, operandOf(run, expression));
  run.setup.onValue?.(expression, value, run.state.guard);
  return value;
}

/** A value that is no place is put in one. */
export function locate(run: Run, expression: Expression): Place {
  const operand = operandOf(run, expression);
  return "term" in operand ? temporary(run, operand, expression) : operand;
}

/** For its effects alone. */
export function perform(run: Run, expression: Expression): void {
  if (expression.kind === "cast" && expression.type.kind === "named" && expression.type.name === "void")
    perform(run, expression.operand);
  else if (expression.kind !== "call") operandOf(run, expression);
  else if (!withExpansion(run, expression, (body) => (perform(run, body), true)))
    evaluateCall(run, expression, "effect");
}

export function valueAt(run: Run, operand: Value | Place): Value {
  return "term" in operand ? operand : load(run, operand);
}

export function operandOf(run: Run, expression: Expression): Value | Place {
  const { terms, program } = run;
  terms.step();
  switch (expression.kind) {
    case "number":
    case "char":
    case "string":
      return valueOfLiteral(run, expression);
    case "name":
      return withExpansion(run, expression, (body) => operandOf(run, body)) ?? resolveName(run, expression);
    case "call":
      return withExpansion(run, expression, (body) => operandOf(run, body)) ?? evaluateCall(run, expression, "query");
    case "unary":
      return evaluateUnary(run, expression);
    case "binary":
      return evaluateBinary(run, expression);
    case "assignment":
      return evaluateAssignment(run, expression);
    case "conditional":
      return evaluateConditional(run, expression);
    case "sizeof":
      return evaluateSizeof(run, expression);
    case "update": {
      const place = locate(run, expression.operand);
      const before = load(run, place);
      const after = assign(run, place, operate(run, expression.operator[0]!, before, integerValue(terms, INT, 1)));
      return expression.prefix ? after : before;
    }
    case "member": {
      const object = objectOf(run, expression);
      if (expression.operator.endsWith("*")) return evaluateOpaque(run, expression);
      return fieldPlace(object, program.fieldOf(object.type, expression.field, run.frame.scope));
    }
    case "index":
      return element(run, operandOf(run, expression.object), expression.index);
    case "cast": {
      const type = program.resolve(expression.type, run.frame.scope);
      // `(f)(x)` calls a function, though it reads as a cast to an unknown type.
      const isUnclear = expression.checked || (type.kind === "untyped" && expression.operand.parens > 0);
      return isUnclear ? evaluateOpaque(run, expression) : convertChecked(run, evaluate(run, expression.operand), type);
    }
    case "new":
    case "opaque":
      return evaluateOpaque(run, expression);
  }
}

/** What stands before `.` or `->`. */
export function objectOf(run: Run, { operator, object }: Member): Place {
  return operator === "." ? locate(run, object) : dereference(run, object);
}

function dereference(run: Run, expression: Expression): Place {
  const operand = operandOf(run, expression);
  const { type } = operand;
  if (type.kind === "array" && !("term" in operand))
    return elementPlace({ ...operand, type }, run.terms.integer(64, 0));
  const value = valueAt(run, operand);
  run.setup.onValue?.(expression, value, run.state.guard);
  const held = type.kind === "untyped" && /_ptr<(?:const)?([\w:]+)>$/.exec(type.name)?.[1];
  const pointer = value.type.kind === "pointer" ? value : { type, term: boxed(value) };
  return pointee(pointer, held ? { kind: "untyped", name: held } : UNTYPED);
}

function element(run: Run, object: Value | Place, indexExpression: Expression): Place {
  const { type } = object;
  const index = evaluate(run, indexExpression);
  if (type.kind === "array" && !("term" in object)) return elementPlace({ ...object, type }, indexOf(index));
  const base = valueAt(run, object);
  if (type.kind !== "untyped" && (type.kind === "pointer" || index.type.kind === "pointer"))
    return pointee(operate(run, "+", base, index), UNTYPED);
  // It may be an array of an unknown type, or a class with an `operator[]`.
  const container = "term" in object ? base.term : addressOf(run, object);
  const address = run.terms.unknown(64, "element", [container, boxed(base), boxed(index)]);
  return { type: UNTYPED, address, path: "", through: [address] };
}

function evaluateUnary(run: Run, expression: Unary): Value | Place {
  const { operator, operand } = expression;
  if (operator === "!") return truthValue(not(test(run, operand)));
  if (operator === "*") return dereference(run, operand);
  if (operator === "&") {
    const place = locate(run, operand);
    return { type: pointerTo(place.type), term: addressOf(run, place) };
  }
  if (operator.length === 1) return operateOnOne(run, operator, evaluate(run, operand));
  const isArray = expression.tokens.kind(expression.first + 1) === T.OpenBracket;
  const world = run.call("effect", isArray ? `${operator}[]` : operator, [boxed(evaluate(run, operand))]);
  if (operator === "throw") run.halt();
  return { type: UNTYPED, term: run.terms.unknown(64, "result", [world]) };
}

function evaluateBinary(run: Run, { operator, left, right }: Binary): Value | Place {
  const { terms } = run;
  if (operator === ",") {
    perform(run, left);
    return operandOf(run, right);
  }
  if (operator === "&&" || operator === "||") {
    const first = test(run, left);
    const [second] = run.branch(
      operator === "&&" ? first : not(first),
      () => test(run, right),
      () => terms.false,
    );
    return truthValue(operator === "&&" ? and(first, second) : or(first, second));
  }
  const one = evaluate(run, left);
  if (!run.program.isCpp || one.type.kind !== "untyped" || (operator !== "<<" && operator !== ">>"))
    return operate(run, operator, one, evaluate(run, right));
  // It may be a stream, which `>>` reads into its operand.
  const operand = operandOf(run, right);
  const other = operator === ">>" && !("term" in operand) ? addressOf(run, operand) : boxed(valueAt(run, operand));
  const overload = isArithmetic(operand.type) ? nameOf(operand.type) : operand.type.kind;
  const world = run.call("query", `#operator${operator} ${overload}`, [one.term, other]);
  return { type: UNTYPED, term: terms.unknown(64, "result", [world]) };
}

function evaluateAssignment(run: Run, { operator, left, right }: Assignment): Value {
  const value = evaluate(run, right);
  const place = locate(run, left);
  return assign(run, place, operator === "=" ? value : operate(run, operator.slice(0, -1), load(run, place), value));
}

function evaluateConditional(run: Run, expression: Conditional): Value {
  const tested = evaluate(run, withoutHints(expression.test));
  const holds = isTrue(tested);
  // A branch that no path takes still has a say in the type.
  const [one, other] = run.branch(
    holds,
    () => (expression.whenTrue ? evaluate(run, expression.whenTrue) : tested),
    () => evaluate(run, expression.whenFalse),
  );
  if (one.parts && one.parts.length === other.parts?.length)
    return { ...one, parts: one.parts.map((part, at) => choose(holds, part, other.parts![at]!)) };
  const types = [one.type, other.type];
  if (types.some(({ kind }) => kind === "void")) return noValue(run.terms);
  const pointers = types.filter((type) => type.kind === "pointer");
  const type = types.every(isArithmetic)
    ? commonType(one.type, other.type)
    : (pointers.find(({ to }) => to.kind !== "void") ?? pointers[0]);
  if (type) return { type, term: choose(holds, convert(one, type).term, convert(other, type).term) };
  return { type: UNTYPED, term: choose(holds, boxed(one), boxed(other)) };
}

function evaluateSizeof(run: Run, { operator, operand }: Sizeof): Value {
  const type = typeOfOperand(run, operand);
  const isMeasured = operator === "sizeof" && operand.kind !== "char";
  return isMeasured ? sizeOf(run, type, keyOf(operand)) : sizeOf(run, UNTYPED, `${operator} ${keyOf(operand)}`);
}

function typeOfOperand(run: Run, operand: Expression): ExactType {
  const { program, frame, state } = run;
  const { tokens, first, last } = operand;
  if (operand.kind === "string") return UNTYPED;
  if (operand.kind === "opaque" && tokens.kind(first) === T.OpenParen)
    return program.resolve(parseTypeName(program.file.parser, tokens, first + 1, last - 1), frame.scope);
  if (operand.kind === "name" && !run.local(operand.name)) {
    const isVariable = frame.scope.declarationsOf(operand).some(({ qualifiers }) => !qualifiers.includes("typedef"));
    if (!isVariable) return program.resolve({ kind: "named", name: operand.name }, frame.scope);
  }
  run.split(run.terms.true);
  const { type } = operandOf(run, operand);
  run.state = state;
  return type;
}
