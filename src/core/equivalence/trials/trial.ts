/** One choice of inputs. Each is chosen when a term first needs it, and gets the name that the source would give it. */

import type { Inputs } from "../execution/inputs.js";
import { type ExactType, nameOf, pointerTo, strideOf, UNTYPED } from "../execution/values.js";
import { inexactFunctions } from "../terms/floats.js";
import {
  type Cell,
  cellAt,
  cellOf,
  coincide,
  read,
  regionSpacing,
  rootOf,
  splitAddress,
  storageOf,
} from "../terms/memory.js";
import { Substitution } from "../terms/substitution.js";
import { floatValue, isConstant, signedValue, type Term, unsignedValue } from "../terms/term.js";

export interface Choice {
  label: string;
  type: ExactType;
  value: Term;
}

/** Undefined leaves the input unknown. `original` is the input as the run wrote it. */
export type Chooser = (input: Term, type: ExactType, trial: Trial, original: Term) => Term | undefined;

export interface TrialOptions {
  /** By how much the results of `sin`, `exp` and the like are off. */
  error?: number;
  /** What unknown calls give back is chosen too, as are the constants that are not known. */
  choosesUnknowns?: boolean;
}

export class Trial {
  readonly choices = new Map<Term, Choice>();
  /** The cells outside the function that either version stores to. */
  readonly written = new Map<string, { cell: Cell; type: ExactType }>();
  usesInexactMath = false;
  private readonly substitution = new Substitution((term, original) => this.valueOf(term, original));
  private readonly regions = new Map<bigint, Choice>();
  private readonly cells: Cell[] = [];
  private nextConstant = 2;

  constructor(
    private readonly inputs: Inputs,
    private readonly choose: Chooser,
    private readonly options: TrialOptions = {},
  ) {}

  apply(term: Term): Term {
    return this.substitution.apply(term);
  }

  /** In a world to which the trial has been applied. */
  read(world: Term, cell: Cell, type: ExactType): Term {
    const term = read(world, cell);
    return this.chooseCell(term, type, term) ?? term;
  }

  /** An address that no other pointer has. */
  newAddress({ terms }: Term): Term {
    let region = 1n;
    while (this.regions.has(region)) region++;
    return terms.integer(64, region * regionSpacing);
  }

  get pointers(): Choice[] {
    return [...this.regions.values()];
  }

  /** `p->next`, `a[2]`, `count`. Undefined for what no caller can reach. */
  labelOf({ address, path }: Cell, type: ExactType): string | undefined {
    const fields = path.replaceAll("|", "");
    const [base, offset] = splitAddress(address);
    const pointer = this.pointerInto(address);
    if (pointer) return labelThrough(pointer, address, fields);
    if (!isConstant(offset)) return undefined;
    const stride = strideOf(path === "" ? type : UNTYPED);
    const isArray = base !== address || base.args.at(-1)?.value !== 0n;
    const index = isArray ? `[${signedValue(offset)! / BigInt(stride)}]` : "";
    const whole = this.labelOfObject(base);
    return whole && whole + index + fields;
  }

  /** The first pointer that was chosen into the same region. */
  pointerInto(address: Term): Choice | undefined {
    return isConstant(address) && address.sort === 64
      ? this.regions.get(unsignedValue(address)! / regionSpacing)
      : undefined;
  }

  private labelOfObject(base: Term): string | undefined {
    if (base.operator === "member") return this.labelOf(cellAt(base, "", 64), UNTYPED);
    return storageOf(base) === "global" ? base.name.slice("global ".length) : this.inputs.labels.get(base);
  }

  private valueOf(term: Term, original: Term): Term | undefined {
    const { terms } = term;
    const type = this.inputs.typeOf(original);
    switch (original.operator) {
      case "input":
        return type && this.chooseInput(term, type, this.inputs.labels.get(term)!, original);
      case "read":
        return type && this.chooseCell(term, type, original);
      case "unknown":
        return this.options.choosesUnknowns ? this.chooseUnknown(term, type, original) : undefined;
      case "store": {
        const cell = cellAt(this.apply(original.args[1]!), original.name, original.args[2]!.sort);
        if (type) this.written.set(`${cell.address.id} ${cell.path}`, { cell, type });
        return undefined;
      }
      case "math":
        return term.args.every(isConstant) ? this.approximate(term) : undefined;
      case "overflows":
      case "invalid":
        // What stays unknown is taken to be harmless.
        return terms.false;
      default:
        return undefined;
    }
  }

  private approximate({ terms, name, args, sort }: Term): Term {
    this.usesInexactMath = true;
    const error = (this.options.error ?? 0) * (sort === "float" ? 2 ** -23 : Number.EPSILON);
    return terms.float(sort, inexactFunctions[name]!(...args.map((argument) => floatValue(argument)!)) * (1 + error));
  }

  private chooseUnknown(term: Term, type: ExactType | undefined, original: Term): Term | undefined {
    const { terms, name, sort, args } = original;
    if (type) return this.chooseInput(term, type, "", original);
    // Every `#if` holds, and no macro jumps.
    if (sort === "bool") return terms.bool(name.startsWith("compiled"));
    if (name === "element" || name === "referent") return this.chooseInput(term, pointerTo(UNTYPED), "", original);
    // No two constants are equal.
    return typeof sort === "number" && args.length === 0 && name !== "unset"
      ? terms.integer(sort, this.nextConstant++)
      : undefined;
  }

  private chooseCell(term: Term, type: ExactType, original: Term): Term | undefined {
    const { choosesUnknowns } = this.options;
    if (term.operator !== "read") return term;
    const world = term.args[0]!.operator;
    if (world !== "input" && !(choosesUnknowns && world === "call")) return term;
    if (this.choices.has(term)) return this.choices.get(term)!.value;
    const cell = cellOf(term);
    const label =
      this.labelOf(cell, type) ?? (choosesUnknowns && storageOf(cell.address) !== "hidden" ? "" : undefined);
    // Two views of the same bytes cannot be chosen apart.
    const mayOverlap = (other: Cell): boolean =>
      isConstant(rootOf(other.address)) === isConstant(rootOf(cell.address)) && !coincide(other, cell);
    if (label === undefined || this.cells.some(mayOverlap)) return term;
    this.cells.push(cell);
    return this.chooseInput(term, type, label, original) ?? term;
  }

  private chooseInput(input: Term, type: ExactType, label: string, original: Term): Term | undefined {
    const known = this.choices.get(input);
    const value = known?.value ?? this.choose(input, type, this, original);
    if (known || !value) return value;
    const choice = { label, type, value };
    const region = (unsignedValue(value) ?? 0n) / regionSpacing;
    if (region > 0n && (type.kind === "pointer" || type.kind === "untyped")) {
      const first = this.regions.get(region);
      if (!first) this.regions.set(region, choice);
      else if (!linesUp(first, choice)) return undefined;
    }
    this.choices.set(input, choice);
    return value;
  }
}

function labelThrough(pointer: Choice, address: Term, fields: string): string | undefined {
  if (pointer.label === "") return undefined;
  const index = indexFrom(pointer, address);
  const name = pointer.label.replace(/^\*.*/, "($&)");
  if (index !== 0n) return `${name}[${index}]${fields}`;
  if (name.startsWith("&")) return name.slice(1) + fields;
  return fields === "" ? `*${pointer.label}` : `${name}->${fields.slice(1)}`;
}

/** How many elements past the pointer the address lies. */
export function indexFrom(pointer: Choice, address: Term): bigint {
  return (unsignedValue(address)! - unsignedValue(pointer.value)!) / BigInt(strideOf(pointeeOf(pointer)));
}

function pointeeOf({ type }: Choice): ExactType {
  return type.kind === "pointer" ? type.to : UNTYPED;
}

/** Whether two pointers can be into one array. */
export function linesUp(one: Choice, other: Choice): boolean {
  const [a, b] = [pointeeOf(one), pointeeOf(other)];
  const gap = unsignedValue(one.value)! - unsignedValue(other.value)!;
  return a.kind === b.kind && nameOf(a) === nameOf(b) && gap % BigInt(strideOf(a)) === 0n;
}
