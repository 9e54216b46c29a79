/** A call goes into the function if the file has it and it can be followed, and is otherwise an event in the world. */

import { wordsIn } from "../../constructs/macros.js";
import { functionNameOf, isConstantName, lastNameOf, withoutHints } from "../../syntax/forms.js";
import type { FunctionExtent } from "../../syntax/outline.js";
import { type Call, type Declaration, type Member, partsOf, textOf } from "../../syntax/tree.js";
import { type CallKind, isInvalid } from "../terms/memory.js";
import { type Term, TooLarge, Undecidable } from "../terms/term.js";
import { evaluate, locate, objectOf, operandOf, test, valueAt } from "./expressions.js";
import { runFunction, signatureOf } from "./functions.js";
import { callLibrary, callStandardMethod, doubtReturn } from "./library.js";
import { identityOf, thisPointer } from "./names.js";
import { evaluateOpaque, mayJump, overwrite, withMacrosExpanded } from "./opaque.js";
import { addressOf, convertChecked, type Place } from "./places.js";
import type { Frame, Run } from "./run.js";
import {
  boxed,
  convert,
  nameOf,
  type ExactType,
  isAggregate,
  isArithmetic,
  noValue,
  pointerTo,
  promoted,
  truthValue,
  UNTYPED,
  type Value,
} from "./values.js";

type Use = Exclude<CallKind, "output">;

const longestHelperTokens = 60;

export function evaluateCall(run: Run, call: Call, kind: Use): Value | Place {
  const { program, frame } = run;
  const { callee, args } = call;
  if (functionNameOf(call) === "__builtin_expect" && args[0]) return evaluate(run, args[0]);
  if (withoutHints(call) !== call) return truthValue(test(run, call));
  if (callee.kind === "member") return callStandardMethod(run, callee, args) ?? callMember(run, call, callee, kind);
  if (callee.kind !== "name" || run.local(callee.name)) return callPointer(run, call, kind);

  const { name } = callee;
  const definitions = frame.scope.definitionsOf(callee);
  const helper = helperOf(run, call, name);
  if (helper) return callHelper(run, call, helper, kind);
  const known = program.defines(name) ? undefined : callLibrary(run, name.replace(/^(?:std)?::/, ""), args);
  if (known) return known;
  // `int(x)` and `size_t(x)` convert.
  const named = program.isCpp && args.length === 1 ? program.resolve({ kind: "named", name }, frame.scope) : UNTYPED;
  if (named.kind === "integer" || named.kind === "float") return convertChecked(run, evaluate(run, args[0]!), named);

  const isMacro =
    definitions.some((each) => each.kind === "macro") || (definitions.length === 0 && isConstantName(name));
  if (isMacro) return callMacro(run, call, name, kind);
  const signatures = frame.scope.declarationsOf(callee).map(({ type }) => type);
  if (signatures.some((type) => type.kind !== "function")) return callPointer(run, call, kind);
  const self = frame.body.extent.owner === "" ? [] : [thisPointer(run).term];
  return callUnknown(run, call, kind, identityOf(run, name), self);
}

function helperOf(run: Run, { args }: Call, name: string): FunctionExtent | undefined {
  const { program, frame, setup } = run;
  const [helper, overload] = program.file.functionsNamed(name);
  if (!helper || overload || helper.generic || setup.discoveries.unfollowed.has(helper)) return undefined;
  if (frame.scope.names.definitionsOf(name).some(({ kind }) => kind === "macro")) return undefined;
  const { tokens } = program.file;
  const close = tokens.partner(helper.parameters);
  const isPlain = program.file.bodyOf(helper).parameters.length === args.length && !tokens.is(close - 1, "...");
  if (!isPlain || (helper.owner !== "" && helper.owner !== frame.body.extent.owner)) return undefined;
  if (program.headOf(helper)?.reference || (helper.owner !== "" && program.isVirtual(name))) return undefined;
  return !setup.inReview || isFollowedInReview(run, helper) ? helper : undefined;
}

/** One that only this version has, or a short one that has not changed. */
function isFollowedInReview({ program, setup: { other } }: Run, helper: FunctionExtent): boolean {
  const [theirs] = other.file.functionsNamed(helper.name);
  const isShort = program.file.tokens.partner(helper.body) - helper.body <= longestHelperTokens;
  return !theirs || (isShort && other.textOf(theirs) === program.textOf(helper));
}

function callHelper(run: Run, call: Call, helper: FunctionExtent, kind: Use): Value {
  const { program, setup } = run;
  let depth = 0;
  for (let frame: Frame | undefined = run.frame; frame; frame = frame.caller) if (frame.body.extent === helper) depth++;
  // By induction, a call of the compared function to itself does the same in both versions.
  if (depth > 0 && setup.bound === undefined)
    return callUnknown(run, call, kind, helper === setup.entry ? "#itself" : identityOf(run, helper.name), []);

  const { parameters } = program.file.bodyOf(helper);
  const args = call.args.map((argument, at) => {
    if (!parameters[at]!.reference) return evaluate(run, argument);
    const place = locate(run, argument);
    return { type: pointerTo(place.type), term: addressOf(run, place) };
  });
  if (depth > (setup.bound ?? 0) && run.isLive) run.cut();
  const { frame, state } = run;
  try {
    return runFunction(run, helper, args);
  } catch (error) {
    if (!(error instanceof Undecidable) || error instanceof TooLarge || helper === setup.entry) throw error;
    setup.discoveries.unfollowed.add(helper);
    Object.assign(run, { frame, state, stale: true });
    return noValue(run.terms);
  }
}

function callPointer(run: Run, call: Call, kind: Use): Value {
  return callUnknown(run, call, kind, "(*)", [boxed(evaluate(run, call.callee))]);
}

function callMember(run: Run, call: Call, callee: Member, kind: Use): Value {
  if (!run.program.isCpp) return callPointer(run, call, kind);
  const object = objectOf(run, callee);
  for (const address of object.through ?? []) run.fault(isInvalid(address));
  return callUnknown(run, call, kind, callee.field, [addressOf(run, object)]);
}

/** Its arguments may be changed, or evaluated twice or not at all, and it may jump. */
function callMacro(run: Run, call: Call, name: string, kind: Use): Value {
  const words = withMacrosExpanded(run, name);
  const usesLocals = [...words].some((word) => run.local(word));
  const hasEffects = call.args.some((argument) =>
    partsOf(argument).some((part) => /update|assignment|opaque/.test(part.kind)),
  );
  if (usesLocals || hasEffects) return evaluateOpaque(run, call);
  const result = callUnknown(run, call, kind, identityOf(run, name), [], true);
  mayJump(run, run.world, new Set([...words, ...wordsIn(textOf(call))]));
  return result;
}

function callUnknown(run: Run, call: Call, kind: Use, name: string, leading: Term[], isMacro = false): Value {
  const { program, frame, setup } = run;
  const signature = signatureOf(run, call);
  const changed: Place[] = [];
  const values = call.args.map((argument, at) => {
    const parameter = signature?.parameters[at];
    const operand = operandOf(run, argument);
    const mayChange = isMacro || (program.isCpp && (!parameter || isOutput(parameter)));
    if (mayChange && "holder" in operand && operand.holder && !operand.holder.fixed) {
      if (isAggregate(operand.holder.type)) addressOf(run, operand);
      else if (!isConstant(operand.holder.declaration)) changed.push(operand);
    }
    const value = valueAt(run, operand);
    setup.onValue?.(argument, value, run.state.guard);
    const passed = parameter ? convertChecked(run, value, program.typeOf(parameter, frame.scope)) : value;
    return { passed, place: mayChange && !("term" in operand) && !operand.holder ? operand : undefined };
  });
  const args = values.flatMap(({ passed }) => passed.parts ?? convert(passed, promoted(passed.type)).term);
  const places = values.flatMap(({ place }) => (place ? addressOf(run, place) : []));
  if (!signature && !isMacro)
    noteOverload(
      run,
      values.map(({ passed }) => passed.type),
    );
  const world = run.call(kind, name, [...leading, ...args, ...places]);
  overwrite(run, changed, world);
  if (kind === "effect") doubtReturn(run, lastNameOf(call.callee) ?? "", values[0]?.passed);

  const declared: ExactType = signature ? program.resolve(signature.returns, frame.scope) : UNTYPED;
  const type = isAggregate(declared) ? { kind: "untyped" as const, name: nameOf(declared) } : declared;
  return run.resultOf(world, type);
}

/** In C++, `g(c)` and `g((int)c)` may call different functions, though their terms are the same. */
function noteOverload(run: Run, types: ExactType[]): void {
  const isAmbiguous = types.some((type) => type.kind === "integer" && (!type.signed || type.bits < 32));
  if (!run.program.isCpp || run.setup.inReview || !isAmbiguous) return;
  run.call("query", `#overload ${types.filter(isArithmetic).map(nameOf).join()}`, []);
}

function isOutput({ reference, qualifiers }: Declaration): boolean {
  return reference && !qualifiers.includes("const");
}

function isConstant({ qualifiers, type }: Declaration): boolean {
  return qualifiers.includes("const") && type.kind !== "pointer";
}
