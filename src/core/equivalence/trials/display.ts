/** Values as a programmer would write them. */

import type { ExactType } from "../execution/values.js";
import { valueOf } from "../terms/integers.js";
import { floatValue, isConstant, type Term } from "../terms/term.js";
import { indexFrom, type Trial } from "./trial.js";

/** A number where JSON can hold it exactly; otherwise text, such as `"NaN"`, `"NULL"` or `"18446744073709551615"`. */
export type Shown = number | string;

export const notNull = "non-null";

/** `label` is the name of the input that has the value, if one does. */
export function show(term: Term, type: ExactType, trial: Trial, label?: string): Shown {
  if (!isConstant(term)) return stringOf(term) === undefined ? "…" : JSON.stringify(stringOf(term));
  const float = floatValue(term);
  if (Object.is(float, -0)) return "-0.0";
  if (float !== undefined) return Number.isFinite(float) ? shortest(float, term) : String(float);
  const pointer = type.kind === "integer" ? undefined : trial.pointerInto(term);
  if (pointer) {
    if (pointer.label === label || pointer.label === "") return notNull;
    const index = indexFrom(pointer, term);
    return index === 0n ? pointer.label : `${pointer.label} + ${index}`;
  }
  if (type.kind === "pointer" && term.value === 0n) return "NULL";
  const value = valueOf(term, type.kind !== "integer" || type.signed)!;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

/** The text of a string literal. */
export function stringOf({ operator, name }: Term): string | undefined {
  return operator === "object" && name.startsWith('hidden "') ? JSON.parse(name.slice("hidden ".length)) : undefined;
}

/** `0.1`, rather than all the digits of the nearest `float`. */
function shortest(value: number, { sort }: Term): number {
  for (let digits = 1; sort === "float" && digits < 10; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}

/** As a `value`, `len == 3` or `isnan(x)`; as a `truth`, `len != 0`; `bare`, `!ready()`. A pointer is only null or not. */
export function asCondition(
  name: string,
  term: Term,
  type: ExactType,
  trial: Trial,
  form: "value" | "truth" | "bare",
): string {
  const isBool = type.kind === "integer" && type.flavour === "bool";
  if (form === "bare" || isBool || (form === "truth" && type.kind === "untyped"))
    return Number(term.value) === 0 ? `!${name}` : name;
  if (type.kind !== "integer" && trial.pointerInto(term)) return `${name} != NULL`;
  const value = show(term, type, trial);
  if (form === "truth" && Number(term.value) !== 0) return `${name} != 0`;
  return value === "NaN" ? `isnan(${name})` : `${name} == ${String(value).replace("Infinity", "INFINITY")}`;
}
