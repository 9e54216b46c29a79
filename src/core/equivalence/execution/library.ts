/** The functions of the standard library whose meaning is known, and what the names of other functions suggest. */

import { isAssertName } from "../../syntax/locate.js";
import type { Expression, Member } from "../../syntax/tree.js";
import { floatsEqual, isMathFunction, math, reinterpret } from "../terms/floats.js";
import { isZero, less } from "../terms/integers.js";
import { choose, given, not } from "../terms/logic.js";
import { isInvalid } from "../terms/memory.js";
import { evaluate, objectOf, test } from "./expressions.js";
import { signatureNamed } from "./functions.js";
import { sizeType } from "./literals.js";
import { operateOnOne } from "./operators.js";
import { assign, convertChecked, fieldPlace, load, pointee } from "./places.js";
import type { Run } from "./run.js";
import {
  BOOL,
  convert,
  DOUBLE,
  FLOAT,
  INT,
  integerType,
  isArithmetic,
  isTrue,
  noValue,
  promoted,
  sortOf,
  strideOf,
  truthValue,
  UNTYPED,
  type Value,
} from "./values.js";

const exits = /^(?:abort|_?exit|_Exit|__builtin_unreachable)$/;
const readsMemory = /^(?:strn?len|strn?(?:case)?cmp|memcmp|strr?chr|memchr|strstr|strc?spn|strpbrk)$/;
const dependsOnArguments = /^(?:is(?:alpha|digit|alnum|space|xdigit|upper|lower|print|punct)|to(?:lower|upper))$/;

/** Undefined, with nothing evaluated, for any other function. */
export function callLibrary(run: Run, name: string, args: Expression[]): Value | undefined {
  const { terms } = run;
  const values = (): Value[] => args.map((argument) => evaluate(run, argument));
  const [first] = args;
  if (exits.test(name)) return exit(run, name, args);
  if (!first) return undefined;
  if (isMathFunction(name) || isMathFunction(name.replace(/f$/, ""))) return callMath(run, name, values());
  if (readsMemory.test(name) || dependsOnArguments.test(name)) return callPure(run, name, values());
  switch (name) {
    case "assert": {
      // With `NDEBUG` nothing happens, so a failure counts as undefined behaviour does.
      const holds = test(run, first);
      run.fault(not(holds));
      return noValue(terms);
    }
    case "abs":
    case "labs":
    case "llabs":
      return absolute(run, name, evaluate(run, first));
    case "isnan": {
      const { term } = convert(evaluate(run, first), DOUBLE);
      return truthValue(not(floatsEqual(term, term)));
    }
    case "free": {
      const pointer = evaluate(run, first);
      const release = (): void => void run.call("effect", name, [given(run.state.guard, pointer.term)]);
      run.branch(isTrue(pointer), release, () => {});
      return noValue(terms);
    }
    case "printf":
    case "puts":
    case "putchar": {
      const passed = values().map(
        (value) => convert(value, value.type.kind === "float" ? DOUBLE : promoted(value.type)).term,
      );
      return { type: INT, term: terms.unknown(32, "result", [run.call("output", name, passed)]) };
    }
    case "memcpy":
      return args.length === 3 ? copy(run, values() as [Value, Value, Value]) : undefined;
    default:
      return undefined;
  }
}

function exit(run: Run, name: string, args: Expression[]): Value {
  if (name === "__builtin_unreachable") run.fault(run.terms.true);
  const status = args.map((argument) => convert(evaluate(run, argument), INT).term);
  run.call("effect", name, status);
  run.halt();
  return noValue(run.terms);
}

/** Its result is not known, but is the same for the same arguments and memory. */
function callPure(run: Run, name: string, values: Value[]): Value {
  const { terms } = run;
  const { parameters, returns } = signatureNamed(run, name);
  const passed = values.map((value, at) => convert(value, parameters[at] ?? value.type).term);
  const reads = readsMemory.test(name);
  for (const [at, term] of passed.entries())
    if (reads && parameters[at]?.kind === "pointer") run.fault(isInvalid(term));
  const term = terms.unknown(sortOf(returns), name, reads && !terms.callsAreTame ? [run.world, ...passed] : passed);
  return { type: returns, term: run.setup.inputs.typed(term, returns) };
}

function callMath(run: Run, name: string, values: Value[]): Value {
  const isOverloaded = run.program.isCpp && values.every(({ type }) => sortOf(type) === "float");
  const type = isOverloaded || !isMathFunction(name) ? FLOAT : DOUBLE;
  const args = values.map((value) => convert(value, type).term);
  return { type, term: math(isMathFunction(name) ? name : name.slice(0, -1), args) };
}

function absolute(run: Run, name: string, argument: Value): Value {
  const { terms, program } = run;
  if (program.isCpp && argument.type.kind === "float") return callMath(run, "fabs", [argument]);
  const isWide = name === "llabs" || (program.isCpp && sortOf(argument.type) === 64);
  const bits = name === "labs" ? sizeType(run).bits : INT.bits * (isWide ? 2 : 1);
  const value = convertChecked(run, argument, integerType(bits, true));
  const isNegative = less(value.term, terms.integer(bits, 0), true);
  return { type: value.type, term: choose(isNegative, operateOnOne(run, "-", value).term, value.term) };
}

/** One number's bits into another of the same size is how C reinterprets them. */
function copy(run: Run, [to, from, size]: [Value, Value, Value]): Value {
  const [target, source] = [pointee(to, UNTYPED), pointee(from, UNTYPED)];
  const fits = ({ type }: { type: Value["type"] }): boolean =>
    isArithmetic(type) && sortOf(type) !== 1 && size.term.value === BigInt(strideOf(type));
  if (fits(target) && fits(source))
    assign(run, target, { type: target.type, term: reinterpret(load(run, source).term, sortOf(target.type)) });
  else run.call("effect", "memcpy", [to.term, from.term, convert(size, sizeType(run)).term]);
  return to;
}

/** `size()`, `length()` and `empty()` of a container read one number. */
export function callStandardMethod(run: Run, callee: Member, args: Expression[]): Value | undefined {
  const { program, frame, setup } = run;
  if (!program.isCpp || args.length > 0 || !/^(?:size|length|empty)$/.test(callee.field)) return undefined;
  const outer = frame.scope.typeOf(callee.object);
  const type = callee.operator === "." ? outer : outer && frame.scope.pointee(outer);
  const isStandard = type?.kind === "record" && type.name.startsWith("std::");
  if (!isStandard && !setup.inReview) return undefined;
  const object = objectOf(run, callee);
  const size = load(run, fieldPlace(object, { path: ".size()", type: isStandard ? sizeType(run) : UNTYPED }));
  return callee.field === "empty" ? truthValue(isZero(size.term), BOOL) : size;
}

const mayNotReturn = /(?:^|_)(?:die|fatal|panic|abort|exit|usage|bug|throw|raise|longjmp|unreachable|errx?)(?:_|$)/i;

/** No counterexample goes on past `die()`, or past an assertion that fails. */
export function doubtReturn(run: Run, name: string, first: Value | undefined): void {
  if (first && (isAssertName(name) || /(?:return|goto|continue|break)_?(?:if|unless|on)|ensure|assum/i.test(name))) {
    const stopsIfTrue = /_(?:on|on_once|if|false)$/i.test(name);
    run.doubt(stopsIfTrue ? isTrue(first) : not(isTrue(first)));
  } else if (mayNotReturn.test(name)) {
    if (run.terms.callsAreTame) run.halt();
    else run.doubt(run.terms.true);
  }
}
