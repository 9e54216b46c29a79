/**
 * Symbolic values. Each stands for one run-time value: a root, and the steps from it to a field or an element. Equal
 * keys therefore mean the same address, and what the roots can be decides whether two others can meet.
 */

export interface Value {
  root: Root;
  steps: readonly Step[];
  key: string;
}

/** `born` is the time on the memory's clock from which the value exists. */
export type Root = { id: number; born: number } & (
  | Storage
  | { kind: "number"; number: number }
  /** Uninitialised, or some number: it points to nothing. */
  | { kind: "blank" }
  /** It can point to whatever had escaped when it was born. `part` reads a field, if it is a copy of a struct. */
  | { kind: "unknown"; part?: (steps: readonly Step[]) => Value }
  | { kind: "choice"; choices: Value[] }
  /** Any of the objects that a site made before, in earlier passes of a loop or levels of a recursion. */
  | { kind: "earlier"; site: StorageRoot[] }
);

/** One variable, allocation or function. */
export interface Storage {
  kind: "storage";
  /** All that the same place in the code has made, this included. */
  site: StorageRoot[];
  initially: "blank" | "zero" | "unknown";
  /** When its address reached code or memory that is not followed. */
  escapedAt: number;
  /** All that was ever stored in it, which escapes with it. */
  contents: Value[];
  /** An allocation, which may have failed. */
  nullable?: boolean;
  /** A variable that has no fields or elements. */
  scalar?: boolean;
  /** A local whose address has not been taken. */
  sealed?: boolean;
}

export type StorageRoot = Root & Storage;
export type Step = FieldStep | IndexStep;

export interface FieldStep {
  kind: "field";
  name: string;
  /** "" when the type is not known. */
  record: string;
  /** `overlapping`: it is, or may be, in a union. */
  place: "first" | "later" | "overlapping";
  holds: "scalar" | "array" | "other";
}

/** `offset + variable` elements of the type `unit`, which is "" when it is not known. */
interface IndexStep {
  kind: "index";
  unit: string;
  offset: number;
  variable: string;
}

/** How the memory at one address lies to that at another. `within`: the first is a part of the second. */
export type Overlap = "same" | "within" | "around" | "apart" | "unsure";

export function valueOf(root: Root, steps: readonly Step[] = []): Value {
  let key = String(root.id);
  for (const step of steps) key += keyOfStep(step);
  return { root, steps, key };
}

export function numberOf({ root, steps }: Value): number | undefined {
  return root.kind === "number" && steps.length === 0 ? root.number : undefined;
}

export function follow(value: Value, steps: readonly Step[]): Value {
  return steps.reduce(advance, value);
}

export function advance(value: Value, step: Step): Value {
  const { root, steps } = value;
  if (step.kind === "field") return valueOf(root, [...steps, step]);
  if (step.offset === 0 && step.variable === "") return value;
  const last = steps.at(-1);
  // `&s.a + 1` and `container_of` leave the field.
  if (step.unit === anyUnit || (last?.kind === "field" && last.holds !== "array"))
    return anywhereIn(root, `${value.key}${keyOfStep(step)}`);
  if (last?.kind !== "index" || last.unit !== step.unit) return valueOf(root, [...steps, step]);
  const variable = last.variable && step.variable ? `${last.variable}+${step.variable}` : last.variable + step.variable;
  return advance(valueOf(root, steps.slice(0, -1)), { ...step, offset: last.offset + step.offset, variable });
}

const anyUnit = "?";

/** Some place in the root's object. `name` tells it from other such places. */
export function anywhereIn(root: Root, name: string): Value {
  return valueOf(root, [{ kind: "index", unit: anyUnit, offset: 0, variable: name }]);
}

/** What the value can be, none of them a choice. */
export function choicesOf(value: Value): Value[] {
  const { root, steps } = value;
  if (root.kind !== "choice") return [value];
  return steps.length === 0 ? root.choices : root.choices.map((choice) => follow(choice, steps));
}

export function objectsOf(root: Root): StorageRoot[] {
  if (root.kind === "storage") return [root];
  return root.kind === "earlier" ? root.site.filter(({ born }) => born <= root.born) : [];
}

/** Whether code that is not followed could reach it at that time. */
export function isExposed(root: Root, time: number): boolean {
  if (root.kind === "storage") return root.escapedAt <= time;
  if (root.kind === "choice") return root.choices.some((choice) => isExposed(choice.root, time));
  return root.kind === "unknown" || objectsOf(root).some(({ escapedAt }) => escapedAt <= time);
}

export function overlapOf(one: Value, other: Value): Overlap {
  if (one.root === other.root) return overlapOfSteps(one.steps, other.steps);
  if (one.root.kind !== "choice" && other.root.kind !== "choice") return canOverlap(one, other) ? "unsure" : "apart";
  const others = choicesOf(other);
  return choicesOf(one).some((a) => others.some((b) => overlapOf(a, b) !== "apart")) ? "unsure" : "apart";
}

/** Whether the two are the same address: always, never, or undefined for neither. */
export function areEqual(one: Value, other: Value): boolean | undefined {
  if (one.root !== other.root) {
    const others = choicesOf(other);
    return choicesOf(one).some((a) => others.some((b) => canBeEqual(a, b))) ? undefined : false;
  }
  const overlap = overlapOfSteps(one.steps, other.steps);
  if (overlap === "same" || overlap === "apart") return overlap === "same";
  if (overlap === "unsure") return undefined;
  const extra = overlap === "within" ? one.steps.slice(other.steps.length) : other.steps.slice(one.steps.length);
  if (extra.every((step) => step.kind === "field" && step.place === "first")) return true;
  return extra.some((step) => step.kind === "field" && step.place === "later") ? false : undefined;
}

function canBeEqual(one: Value, other: Value): boolean {
  if (one.root === other.root) return areEqual(one, other) !== false;
  const kinds = [one.root.kind, other.root.kind];
  if (kinds.includes("number")) return kinds.includes("unknown");
  if (!canShareObject(one.root, other.root)) return false;
  return kinds.includes("unknown") || areEqual(one, valueOf(one.root, other.steps)) !== false;
}

function canOverlap(one: Value, other: Value): boolean {
  if (!canShareObject(one.root, other.root)) return false;
  if (one.root.kind !== "unknown" && other.root.kind !== "unknown")
    return overlapOfSteps(one.steps, other.steps) !== "apart";
  // As compilers assume, `p->a` is neither `q->b` nor a plain variable.
  const name = scalarNameOf(one);
  const otherName = scalarNameOf(other);
  return name === undefined || otherName === undefined || name === otherName;
}

function scalarNameOf({ root, steps }: Value): string | undefined {
  const last = steps.at(-1);
  if (!last) return root.kind === "storage" && root.scalar ? "" : undefined;
  return last.kind === "field" && last.holds === "scalar" && last.place !== "overlapping" ? last.name : undefined;
}

function canShareObject(one: Root, other: Root): boolean {
  if (one.kind === "unknown") return isExposed(other, one.born);
  if (other.kind === "unknown") return isExposed(one, other.born);
  if (one.kind !== "earlier" && other.kind !== "earlier") return false;
  const others = objectsOf(other);
  return objectsOf(one).some((object) => others.includes(object));
}

function overlapOfSteps(one: readonly Step[], other: readonly Step[]): Overlap {
  let certain = true;
  for (let i = 0, j = 0; ;) {
    const a = one[i];
    const b = other[j];
    if (a?.kind === "index" || b?.kind === "index") {
      const overlap = a?.kind === "index" ? overlapOfElements(a, b) : overlapOfElements(b as IndexStep, a);
      if (overlap === "apart")
        return certain && staysWithin(a, one[i + 1]) && staysWithin(b, other[j + 1]) ? overlap : "unsure";
      if (overlap === "unsure") return overlap;
      certain &&= overlap === "same";
      if (a?.kind === "index") i++;
      if (b?.kind === "index") j++;
    } else if (!a || !b) return certain ? overlapOfRests(a, b) : "unsure";
    else if (a.record !== b.record) return "unsure";
    else if (a.name !== b.name) return a.place === "overlapping" && b.place === "overlapping" ? "unsure" : "apart";
    else [i, j] = [i + 1, j + 1];
  }
}

/** After a cast, as in `(int *)(bytes + 4) - 1`, the next step can leave the element. */
function staysWithin(step: Step | undefined, next: Step | undefined): boolean {
  if (step?.kind !== "index" || !next) return true;
  return next.kind === "field" ? next.record === step.unit : step.unit.startsWith(`${next.unit} by `);
}

/** One of the two has no step left. */
function overlapOfRests(one: Step | undefined, other: Step | undefined): Overlap {
  if (one) return "within";
  return other ? "around" : "same";
}

/** Where the other has no index, it means element 0. `either`: the same element or another, but no part of one. */
function overlapOfElements(index: IndexStep, other: Step | undefined): "same" | "apart" | "either" | "unsure" {
  const { offset, variable } = other?.kind === "index" ? other : { offset: 0, variable: "" };
  const unit = other?.kind === "field" ? other.record : (other ?? index).unit;
  if (unit !== index.unit) return "unsure";
  if (variable === index.variable && offset === index.offset) return "same";
  if (unit === anyUnit || unit === "") return "unsure";
  return variable === index.variable ? "apart" : "either";
}

function keyOfStep(step: Step): string {
  return step.kind === "field" ? `.${step.record}:${step.name}` : `[${step.unit} ${step.offset} ${step.variable}]`;
}
