/** Calls: into the file's own functions, of functions whose behaviour is known, and of those that could do anything. */

import type { Scope } from "../meaning/scope.js";
import { functionNameOf, isConstantName, isUnary, withoutCasts } from "../syntax/forms.js";
import type { Call, Declaration, Expression } from "../syntax/tree.js";
import { split } from "./branches.js";
import { evaluate } from "./expressions.js";
import type { Frame } from "./frame.js";
import { enter } from "./functions.js";
import type { Behaviour } from "./library.js";
import type { Path } from "./paths.js";
import { addressOf, exposeNamesInMacro, isPlace, returnsReference, unseal } from "./places.js";
import { anywhereIn, choicesOf, numberOf, type Value } from "./values.js";

export function call(frame: Frame, expression: Call, path: Path): Value {
  const { run, scope, memory } = frame;
  const { callee, args } = expression;
  const name = scope.localOf(callee) ? undefined : functionNameOf(expression);
  const behaviour = name === undefined || run.followed.has(name) ? undefined : run.behaviourOf(name);
  if (behaviour) return callKnown(frame, expression, behaviour, path);

  if (exposeNamesInMacro(frame, callee) || (name && isConstantName(name) && scope.definitionsOf(callee).length === 0))
    return callMacro(frame, expression, path);
  const targets = targetsOf(frame, callee, path);
  if (!targets) return callUnknown(frame, args, path, expression);
  const parameters = targets[0]!.body!.parameters;
  const values = args.map((argument, index) =>
    parameters[index]?.reference ? unseal(addressOf(frame, argument, path, false)) : evaluate(frame, argument, path),
  );
  const arms = targets.map(() => path.fork(1 / targets.length));
  const results = targets.map((target, index) => enter(frame, target, values, arms[index]!, expression.first));
  const result = path.rejoin(memory, arms, results);
  return returnsReference(scope, callee) ? memory.blur([result]) : result;
}

/** A macro can assign to its arguments, run them twice, or keep their addresses. */
function callMacro(frame: Frame, expression: Call, path: Path): Value {
  const { memory, run } = frame;
  const printsText = expression.args.some((argument) => argument.kind === "string" && argument.text.includes("%s"));
  for (const argument of expression.args) {
    const value = evaluate(frame, argument, path);
    if (printsText && !path.ended) run.observer.use?.("passed", argument, value, path, expression);
    memory.escape(value);
  }
  if (!run.trustsMacros) frame.forget(expression, path);
  else {
    const assigned = printsText ? [] : expression.args.map(withoutCasts).filter(isPlace);
    const addresses = assigned.map((place) => addressOf(frame, place, path, false));
    path.moment = memory.clobber(path.moment);
    for (const address of addresses) path.moment = memory.write(path.moment, address, memory.unknown());
  }
  return memory.unknown();
}

/** The functions that the callee can be, if all of them are followed. */
function targetsOf(frame: Frame, callee: Expression, path: Path): Scope[] | undefined {
  const { run, scope, memory } = frame;
  let pointer = callee;
  while (isUnary(pointer, "*") && !isPointerToPointer(frame, pointer.operand)) pointer = pointer.operand;
  if (scope.isCpp && pointer.kind === "member" && scope.typeOf(pointer)?.kind !== "pointer") {
    const { object, operator } = pointer;
    const value = operator === "->" ? evaluate(frame, object, path) : addressOf(frame, object, path, true);
    if (operator === "->" && !path.ended) run.observer.use?.("dereferenced", object, value, path, pointer);
    memory.escape(value);
    return undefined;
  }
  if (pointer.kind === "name" && run.followed.size === 0 && !scope.localOf(pointer)) return undefined;
  const value = evaluate(frame, pointer, path);
  const targets: Scope[] = [];
  for (const choice of choicesOf(value)) {
    if (numberOf(choice) === 0 || choice.root.kind === "blank") continue;
    const name = [...run.globals].find(([, address]) => address.key === choice.key)?.[0];
    const target = typeof name === "string" ? run.followed.get(name)?.() : undefined;
    if (!target) {
      memory.escape(value);
      return undefined;
    }
    targets.push(target);
  }
  return targets.length > 0 ? targets : undefined;
}

function isPointerToPointer({ scope }: Frame, expression: Expression): boolean {
  const type = scope.typeOf(expression);
  return type !== undefined && scope.pointee(type)?.kind === "pointer";
}

/** It may keep its arguments, and change all that is exposed. An overloaded operator has no `expression`. */
export function callUnknown(frame: Frame, args: Expression[], path: Path, expression?: Call): Value {
  const { memory, scope, run } = frame;
  const declarations = expression ? scope.declarationsOf(expression.callee) : [];
  args.forEach((argument, index) => {
    if (scope.isCpp && isPlace(argument) && !takesByValue(declarations, index))
      return memory.escape(addressOf(frame, argument, path, true));
    const value = evaluate(frame, argument, path);
    if (expression && !path.ended) run.observer.use?.("passed", argument, value, path, expression);
    memory.escape(value);
  });
  path.moment = memory.clobber(path.moment);
  return memory.unknown();
}

function takesByValue(declarations: Declaration[], index: number): boolean {
  const byValue = ({ type }: Declaration): boolean =>
    type.kind === "function" && (type.parameters[index] ? !type.parameters[index].reference : type.variadic);
  return declarations.length > 0 && declarations.every(byValue);
}

function callKnown(frame: Frame, expression: Call, behaviour: Behaviour, path: Path): Value {
  const { memory, run } = frame;
  const { observer } = run;
  const { args, first } = expression;
  if (behaviour.kind === "asserts") return callAssert(frame, args[0], path);
  const values = args.map((argument) => evaluate(frame, argument, path));
  if (path.ended) return memory.blank();
  const subject = "argument" in behaviour ? behaviour.argument : 0;
  const [pointer, value = memory.blank()] = [args[subject], values[subject]];
  if (!("argument" in behaviour))
    args.forEach((argument, index) => observer.use?.("read", argument, values[index]!, path, expression));
  const somewhere = (): Value[] => choicesOf(value).map(({ root }) => anywhereIn(root, memory.blank().key));

  switch (behaviour.kind) {
    case "allocates": {
      const result = memory.create(`${frame.chain} ${first}`, { initially: behaviour.initially, nullable: true });
      if (behaviour.initially === "unknown") memory.escape(result);
      observer.allocate?.(expression, result, path);
      return result;
    }
    case "reallocates": {
      // The block may have stayed where it was.
      const result = memory.blur([value]);
      if (pointer) observer.free?.(expression, pointer, value, path, result);
      observer.allocate?.(expression, result, path);
      return result;
    }
    case "frees":
      if (pointer) observer.free?.(expression, pointer, value, path);
      if (pointer && behaviour.clears)
        path.moment = memory.write(path.moment, addressOf(frame, withoutCasts(pointer), path, false), memory.number(0));
      return memory.blank();
    case "finds":
      return memory.choose([...somewhere(), memory.number(0)]);
    case "copies":
    case "fills": {
      const source = behaviour.kind === "copies" ? values[1] : undefined;
      let written = source ?? memory.blank();
      if (source && numberOf(source) !== 0) written = memory.blurContents(source);
      for (const address of somewhere()) path.moment = memory.write(path.moment, address, written);
      return source ? value : memory.blank();
    }
    default:
      path.ended = behaviour.kind === "exits";
      return memory.blank();
  }
}

/** With NDEBUG it tests nothing, but a run on which it would fail is not meant to happen. */
function callAssert(frame: Frame, test: Expression | undefined, path: Path): Value {
  const { memory } = frame;
  const [holding] = test ? split(frame, test, path.fork()) : [[path.fork()]];
  const { share } = path;
  const nothing = holding.map(() => memory.blank());
  const value = path.rejoin(memory, holding, nothing);
  path.share = share;
  return value;
}
