/** Ways to choose a trial's inputs: at random from likely values, or as they were given. */

import type { ExactType } from "../execution/values.js";
import { rangeOf } from "../terms/integers.js";
import { isInvalid, rootOf } from "../terms/memory.js";
import { floatValue, signedValue, subtermsOf, type Term } from "../terms/term.js";
import { mostInAnyType } from "../terms/untyped.js";
import { randomNumbers } from "./random.js";
import { type Chooser, linesUp } from "./trial.js";

/** The numbers that the code compares with, and the inputs that it follows as pointers. */
export class Landmarks {
  readonly integers: bigint[];
  readonly floats: number[];
  private readonly direct = new Map<Term, bigint[]>();
  private readonly followed = new Set<Term>();

  constructor(roots: Term[]) {
    const constants = new Set<Term>();
    for (const { operator, args } of subtermsOf(roots)) {
      if (operator === "read" || operator === "store") this.followed.add(rootOf(args[1]!));
      if (!/^(?:f?equal|f?less|untyped|and)$/.test(operator)) continue;
      for (const argument of args) if (argument.value !== undefined) constants.add(argument);
      const [subject, bound] = args[0]!.value === undefined ? args : args.toReversed();
      const value = bound && signedValue(bound);
      if (value !== undefined) this.direct.set(subject!, [...(this.direct.get(subject!) ?? []), value]);
    }
    this.integers = [...constants].flatMap((term) => signedValue(term) ?? []);
    this.floats = [...constants].flatMap((term) => floatValue(term) ?? []).filter(Number.isFinite);
  }

  comparedWith(input: Term): bigint[] {
    return this.direct.get(input) ?? [];
  }

  isPointer(input: Term, { kind }: ExactType): boolean {
    return kind === "pointer" || (kind === "untyped" && this.followed.has(input));
  }
}

/** The same `seed` gives the same choices. Infinities, NaN and `-0.0` come only with `specials`. */
export function randomChooser(landmarks: Landmarks, seed: number, specials: boolean): Chooser {
  const random = randomNumbers(seed);
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)]!;
  // Most inputs of a trial are of one style, since code tends to want them all small, or all positive.
  const ownStyle = seed % 6;
  const style = (): number => (random() < 0.75 ? ownStyle : Math.floor(random() * 6));

  const integer = (bits: number, signed: boolean, near: bigint[]): bigint => {
    const [least, most] = rangeOf(bits, signed);
    const step = pick([-1n, 0n, 0n, 1n]);
    if (near.length > 0 && random() < 0.5) return pick(near) + step;
    const upTo = (limit: number): bigint => BigInt(Math.floor(random() * limit));
    return [
      () => upTo(3),
      () => upTo(13),
      () => upTo(41) - 20n,
      () => (pick(landmarks.integers) ?? BigInt(Math.trunc(pick(landmarks.floats) ?? 0))) + step,
      () => upTo(2 ** (random() * Math.min(bits, 53))) * (random() < 0.25 ? -1n : 1n),
      () => pick([least, least + 1n, most, most - 1n, most / 2n + 1n, -1n, 0n, 1n, 1n << upTo(bits), 255n, 128n]),
    ][style()]!();
  };
  const float = (): number => {
    if (specials && random() < 0.4) return pick([NaN, NaN, -0, 0, Infinity, -Infinity, 5e-324, 1e308, -1e308]);
    return [
      () => Math.floor(random() * 4),
      () => Math.ceil(random() * 99) / 100,
      () => Math.round(random() * 200 - 100) / 10,
      () => (pick(landmarks.floats) ?? 0) + pick([-1, -0.25, 0, 0, 0, 0.25, 1]),
      () => Number((10 ** (random() * 16 - 8)).toPrecision(3)) * (random() < 0.25 ? -1 : 1),
      () => Math.ceil(random() * 300) / 10,
    ][style()]!();
  };

  return (input, type, trial, original) => {
    const { terms, sort } = input;
    const near = landmarks.comparedWith(original);
    if (type.kind === "float") return terms.float(sort, float());
    if (landmarks.isPointer(original, type)) {
      const chance = random();
      const value = trial.newAddress(input);
      const like = pick(trial.pointers.filter((other) => linesUp(other, { label: "", type, value })));
      if (chance < 0.15 && !isNeverNull(input)) return terms.integer(64, 0);
      return chance < 0.3 && like ? like.value : value;
    }
    if (type.kind === "integer" && type.flavour !== "enum")
      return terms.integer(sort, integer(type.bits, type.signed, near));
    // It may be a `bool` or an enum, so it gets no value that the code does not expect of it.
    return terms.integer(sort, pick([0n, 1n, ...near.filter((value) => isExpected(value, type))]));
  };
}

/** The values that a solver found, or those of an earlier trial. Other inputs get the plainest value. */
export function fixedChooser(values: ReadonlyMap<Term, Term>, landmarks: Landmarks): Chooser {
  return (input, type, trial, original) => {
    const value = values.get(input) ?? values.get(original);
    if (landmarks.isPointer(original, type)) return value && canPointTo(input, value) ? value : trial.newAddress(input);
    const number = value && signedValue(value);
    const isModest = type.kind === "untyped" || (type.kind === "integer" && type.flavour === "enum");
    const isOdd =
      isModest &&
      number !== 1n &&
      !(isExpected(number ?? -1n, type) && landmarks.comparedWith(original).includes(number!));
    return value && !isOdd ? value : input.terms.number(input.sort, 0);
  };
}

function canPointTo(input: Term, address: Term): boolean {
  return address.value === 0n ? !isNeverNull(input) : isInvalid(address) === input.terms.false;
}

function isExpected(value: bigint, type: ExactType): boolean {
  return value >= 0n && (type.kind !== "untyped" || value <= mostInAnyType);
}

/** `this`, and references. */
function isNeverNull({ name, operator }: Term): boolean {
  return operator === "input" && name.startsWith("&");
}
