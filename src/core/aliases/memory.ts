/**
 * Memory as a history of writes that paths share. A read walks back to the writes that can have reached its address,
 * and is remembered there, so that reading an unchanged place twice gives the same value.
 */

import { choicesOf, follow, isExposed, objectsOf, overlapOf, valueOf } from "./values.js";
import type { Root, Step, Storage, StorageRoot, Value } from "./values.js";

/** The state of memory after one event. */
export type Moment = { time: number; reads?: Map<string, Value> } & (
  | { kind: "start" }
  /** `weak`: it may not have happened. */
  | { kind: "write"; before: Moment; address: Value; value: Value; weak: boolean }
  /** Code that is not followed ran, and may have changed all that is exposed. */
  | { kind: "clobber"; before: Moment }
  | { kind: "merge"; arms: Moment[]; joins: Map<string, Value> }
);

export type Effect =
  { kind: "write"; address: Value; value: Value } | { kind: "escape"; address: Value } | { kind: "clobber" };

/** The work would take too long. Whoever catches it must assume nothing. */
export class OverBudget extends Error {}

/** False if the work was over budget. */
export function withinBudget(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (error instanceof OverBudget) return false;
    throw error;
  }
}

const mostChoices = 24;
const deepestRead = 600;

export class Memory {
  readonly start: Moment = { kind: "start", time: 0 };
  /** All that happened on any path, in order. */
  readonly effects: Effect[] = [];
  clock = 0;
  rootCount = 0;
  private readonly numbers = new Map<number, Value>();
  private readonly sites = new Map<string, StorageRoot[]>();
  private readDepth = 0;

  /** Without `keepsChoices`, a value that can be one of several is simply unknown: enough for "must", and faster. */
  constructor(
    private budget: number,
    readonly keepsChoices = true,
  ) {}

  /** An empty memory, with what is left of the budget. */
  successor(): Memory {
    return new Memory(this.budget);
  }

  spend(steps: number): void {
    if ((this.budget -= steps) < 0) throw new OverBudget();
  }

  number(number: number): Value {
    let value = this.numbers.get(number);
    if (!value) this.numbers.set(number, (value = valueOf({ kind: "number", id: this.rootCount++, born: 0, number })));
    return value;
  }

  blank(): Value {
    return valueOf({ kind: "blank", id: this.rootCount++, born: this.clock });
  }

  unknown(born = this.clock): Value {
    return valueOf({ kind: "unknown", id: this.rootCount++, born });
  }

  earlier(site: StorageRoot[]): Root {
    return { kind: "earlier", id: this.rootCount++, born: this.clock, site };
  }

  /** The address of a new object. */
  create(siteName: string, traits: Partial<Storage> & { born?: number }): Value {
    const site = this.sites.get(siteName) ?? [];
    this.sites.set(siteName, site);
    const fresh = { id: this.rootCount++, born: ++this.clock, escapedAt: Infinity, contents: [] };
    const root: StorageRoot = { kind: "storage", site, initially: "blank", ...fresh, ...traits };
    site.push(root);
    return valueOf(root);
  }

  /** A value that is one of these. */
  choose(values: Value[], born = this.clock): Value {
    if (values.every(({ key }) => key === values[0]!.key)) return values[0]!;
    if (!this.keepsChoices) return this.blur(values);
    const distinct = new Map<string, Value>();
    const all = values.flatMap(choicesOf);
    this.spend(all.length);
    for (const value of all) distinct.set(value.root.kind === "blank" ? "" : value.key, value);
    const choices = [...distinct.values()];
    if (choices.length <= mostChoices) return valueOf({ kind: "choice", id: this.rootCount++, born, choices });
    return this.blur(choices);
  }

  /** An unknown value that can be any of these, or be made from them. */
  blur(values: Value[]): Value {
    this.spend(values.length);
    values.forEach((value) => this.escape(value));
    return this.unknown();
  }

  /** The value that is `values[i]` on the merge's arm `i`. Places that agree on every arm stay equal. */
  join(merge: Moment & { kind: "merge" }, values: Value[]): Value {
    const key = values.map((value) => value.key).join();
    let joined = merge.joins.get(key);
    if (!joined) merge.joins.set(key, (joined = this.choose(values, merge.time)));
    return joined;
  }

  merge(arms: Moment[]): Moment & { kind: "merge" } {
    return { kind: "merge", time: ++this.clock, arms, joins: new Map() };
  }

  clobber(before: Moment): Moment {
    this.effects.push({ kind: "clobber" });
    return { kind: "clobber", time: ++this.clock, before };
  }

  write(before: Moment, address: Value, value: Value, weak = false): Moment {
    for (const object of this.objectsAt(address)) object.contents.push(value);
    if (isExposed(address.root, this.clock)) this.escape(value);
    this.effects.push({ kind: "write", address, value });
    return { kind: "write", time: ++this.clock, before, address, value, weak };
  }

  escape(value: Value): void {
    const { kind } = value.root;
    if (kind === "unknown" || kind === "number" || kind === "blank") return;
    for (const pending = [value]; pending.length > 0;) {
      for (const object of this.objectsAt(pending.pop()!)) {
        if (object.escapedAt !== Infinity) continue;
        object.escapedAt = this.clock;
        object.sealed = false;
        this.effects.push({ kind: "escape", address: valueOf(object) });
        object.contents.forEach((content) => pending.push(content));
      }
    }
  }

  /** An unknown value that can be whatever the object at the address holds. */
  blurContents(address: Value): Value {
    return this.blur(this.objectsAt(address).flatMap(({ contents }) => contents));
  }

  read(latest: Moment, address: Value): Value {
    if (++this.readDepth > deepestRead) throw new OverBudget();
    const moment = this.lastChange(latest, address);
    let value = moment.reads?.get(address.key);
    if (!value) (moment.reads ??= new Map()).set(address.key, (value = this.readAt(moment, address)));
    this.readDepth--;
    return value;
  }

  private objectsAt(address: Value): StorageRoot[] {
    const objects = choicesOf(address).flatMap(({ root }) => objectsOf(root));
    this.spend(objects.length);
    return objects;
  }

  private lastChange(latest: Moment, address: Value): Moment {
    const { root } = address;
    for (let moment = latest; ; moment = moment.before) {
      this.spend(moment.kind === "write" ? breadthOf(root) * breadthOf(moment.address.root) : 1);
      if (root.kind === "storage" && moment.time < root.born) return this.start;
      if (moment.kind === "start" || moment.kind === "merge" || predatesChoice(moment, root)) return moment;
      const changes =
        moment.kind === "write" ? overlapOf(address, moment.address) !== "apart" : isExposed(root, moment.time - 1);
      if (changes) return moment;
    }
  }

  private readAt(moment: Moment, address: Value): Value {
    const { root } = address;
    if (predatesChoice(moment, root)) return this.choose(choicesOf(address).map((one) => this.read(moment, one)));
    switch (moment.kind) {
      case "start":
        return this.initialValue(address);
      case "merge":
        return this.join(
          moment,
          moment.arms.map((arm) => this.read(arm, address)),
        );
      case "clobber": {
        const unknown = this.copyOf(moment, address, moment.time);
        if (root.kind === "storage" || root.kind === "unknown") return unknown;
        return this.choose([unknown, this.read(moment.before, address)], moment.time);
      }
      case "write": {
        const overlap = overlapOf(address, moment.address);
        if (overlap === "around") {
          this.blurContents(address);
          return this.copyOf(moment, address, this.clock);
        }
        const { value } = moment;
        if (!this.keepsChoices && (overlap === "unsure" || moment.weak)) {
          this.escape(value);
          return this.blurContents(address);
        }
        const written =
          overlap === "within" ? this.partOf(value, address.steps.slice(moment.address.steps.length)) : value;
        if (overlap !== "unsure" && !moment.weak) return written;
        return this.choose([written, this.read(moment.before, address)], moment.time);
      }
    }
  }

  private initialValue(address: Value): Value {
    if (address.root.kind === "unknown") return this.copyOf(this.start, address, 0);
    const kinds = objectsOf(address.root).map(({ initially }) => initially);
    if (kinds.includes("unknown")) return this.copyOf(this.start, address, address.root.born);
    return kinds.includes("zero") ? this.number(0) : this.blank();
  }

  /** If it is a struct, its fields are those at the address at that moment, wherever it is copied to. */
  private copyOf(moment: Moment, address: Value, born: number): Value {
    const part = (steps: readonly Step[]): Value => this.read(moment, follow(address, steps));
    return valueOf({ kind: "unknown", id: this.rootCount++, born, part });
  }

  private partOf(whole: Value, steps: readonly Step[]): Value {
    const { root } = whole;
    if (root.kind === "unknown" && root.part && whole.steps.length === 0) return root.part(steps);
    if (root.kind === "blank") return this.blank();
    return root.kind === "number" && root.number === 0 ? whole : this.blur([whole]);
  }
}

/** How many things it stands for, which is what comparing it costs. */
function breadthOf(root: Root): number {
  if (root.kind === "choice") return root.choices.length;
  return root.kind === "earlier" ? root.site.length : 1;
}

/** Before a choice was made nothing was written through it, so each of its choices can be read on its own. */
function predatesChoice(moment: Moment, root: Root): boolean {
  return root.kind === "choice" && (moment.time < root.born || moment.kind === "start");
}
