/** Splits a path at a test. Each side remembers the outcome, so the same test goes the same way again. */

import { isUnsigned } from "../meaning/types.js";
import { promoted } from "../meaning/typing.js";
import { isComparison, isEquality, isJunction, isUnary, withoutHints } from "../syntax/forms.js";
import { type Binary, type Expression, isSame } from "../syntax/tree.js";
import { callUnknown } from "./calls.js";
import { evaluate } from "./expressions.js";
import type { Frame } from "./frame.js";
import { type Path, thin } from "./paths.js";
import { numberOf, type Value } from "./values.js";

/** The paths on which the test holds, and those on which it fails. */
export type Sides = [Path[], Path[]];

export function splitAll(frame: Frame, test: Expression, paths: Path[]): Sides {
  const sides = paths.map((path) => split(frame, test, path));
  return [sides.flatMap(([yes]) => yes), sides.flatMap(([, no]) => no)];
}

export function split(frame: Frame, hinted: Expression, path: Path): Sides {
  const { memory, run } = frame;
  const test = withoutHints(hinted);
  if (isUnary(test, "!")) return swapped(split(frame, test.operand, path));
  if (isJunction(test)) {
    const turn = test.operator === "&&" ? (sides: Sides): Sides => sides : swapped;
    const [undecided, decided] = turn(split(frame, test.left, path));
    const [passed, failed] = turn(splitAll(frame, test.right, undecided));
    return turn([thin(memory, passed, run.mostPaths), thin(memory, [...decided, ...failed], run.mostPaths)]);
  }
  return isComparison(test)
    ? compare(frame, test, path)
    : splitOn(frame, test, evaluate(frame, test, path), path, test);
}

/** The key under which a path keeps whether the two were found equal. */
export function equalityKey(one: Value, other: Value): string {
  return one.key < other.key ? `${one.key}==${other.key}` : `${other.key}==${one.key}`;
}

function compare(frame: Frame, comparison: Binary, path: Path): Sides {
  const { left, right, operator } = comparison;
  if ([left, right].some((side) => frame.isClass(frame.scope.typeOf(side))))
    return divide(frame, callUnknown(frame, [left, right], path).key, undefined, path);
  const one = evaluate(frame, left, path);
  const other = evaluate(frame, right, path);
  if (!isEquality(comparison)) return splitOnOrder(frame, comparison, one, other, path);
  const equal = splitOnEquality(frame, comparison, one, other, path);
  return operator === "==" ? equal : swapped(equal);
}

/** `a >= b` is the other side of `a < b`, unless one may be NaN. */
function splitOnOrder(frame: Frame, { operator, left, right }: Binary, one: Value, other: Value, path: Path): Sides {
  const [low, high] = operator === "<" || operator === ">=" ? [one, other] : [other, one];
  const [first, second] = [numberOf(low), numberOf(high)];
  const known = first === undefined || second === undefined ? undefined : first < second;
  const isStrict = operator.length === 1;
  const types = [left, right].map((side) => frame.scope.typeOf(side));
  let order = types.some((type) => isUnsigned(promoted(type))) ? "<u" : "<";
  if (!isStrict && types.some((type) => type?.kind === "float")) order = "<?";
  const less = divide(frame, low.key + order + high.key, known, path);
  return isStrict ? less : swapped(less);
}

function splitOnEquality(frame: Frame, comparison: Binary, one: Value, other: Value, path: Path): Sides {
  const { left, right } = comparison;
  const [first, second] = [numberOf(one), numberOf(other)];
  if (second === 0) return swapped(splitOn(frame, left, one, path, comparison));
  if (first === 0) return swapped(splitOn(frame, right, other, path, comparison));
  if (!path.ended) frame.run.observer.compare?.(comparison, one, other, path);
  // A copy equals its original, unless it is NaN.
  const isCopy = one.key === other.key && !isSame(left, right) && frame.scope.typeOf(left)?.kind !== "float";
  const known = isCopy || (first === undefined || second === undefined ? undefined : first === second);
  return divide(frame, equalityKey(one, other), known, path);
}

function splitOn(frame: Frame, tested: Expression, value: Value, path: Path, by: Expression): Sides {
  const { observer } = frame.run;
  if (!path.ended) observer.use?.("tested", tested, value, path, by);
  const sides = divide(frame, value.key, path.truthOf(value), path);
  sides.forEach((side, index) => side.forEach((each) => observer.assume?.(value, index === 0, each)));
  return sides;
}

function divide({ run }: Frame, key: string, known: boolean | undefined, path: Path): Sides {
  if (path.ended) return [[], []];
  const outcome = run.takesAllBranches ? undefined : (known ?? path.outcomes.get(key));
  if (outcome !== undefined) return outcome ? [[path], []] : [[], [path]];
  const [yes, no] = [path.fork(0.5), path.fork(0.5)];
  yes.outcomes.set(key, true);
  no.outcomes.set(key, false);
  return [[yes], [no]];
}

function swapped([yes, no]: Sides): Sides {
  return [no, yes];
}
