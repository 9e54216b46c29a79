/**
 * All that a loop's body or a recursive function can do to memory, however often it runs. Values that differ from one
 * run to the next are widened to a finite set, so running it again soon adds nothing.
 */

import type { Effect, Memory, Moment } from "./memory.js";
import { anywhereIn, choicesOf, numberOf, valueOf } from "./values.js";
import type { Root, Step, Value } from "./values.js";

const longestSteps = 6;

export class Summary {
  private readonly effects = new Map<string, Effect>();
  private readonly startTime: number;
  private cursor: number;
  /** Reading through an old pointer makes more values that are as old, so only those of the first run count. */
  private firstRunRoots = Infinity;
  private grown = false;

  constructor(private readonly memory: Memory) {
    this.startTime = memory.clock;
    this.cursor = memory.effects.length;
  }

  /** Takes in what has happened since the last time. False once that is nothing new. */
  update(): boolean {
    this.firstRunRoots = Math.min(this.firstRunRoots, this.memory.rootCount);
    for (const effect of this.memory.effects.slice(this.cursor)) {
      const root = effect.kind === "write" ? effect.address.root : undefined;
      // Each run has locals of its own.
      if (root?.kind !== "storage" || !root.sealed || this.isConstant(root)) this.add(effect);
    }
    this.cursor = this.memory.effects.length;
    const { grown } = this;
    this.grown = false;
    return grown;
  }

  private add(effect: Effect): void {
    if (effect.kind === "clobber") return this.keep("clobber", effect);
    for (const address of choicesOf(effect.address)) {
      if (effect.kind === "escape") this.keep(`escape ${this.keyOf(address)}`, effect);
      else if (!this.memory.keepsChoices) {
        this.memory.escape(effect.value);
        this.keep(this.keyOf(address), effect);
      } else
        for (const value of choicesOf(effect.value))
          this.keep(`${this.keyOf(address)} = ${this.keyOf(value)}`, { kind: "write", address, value });
    }
  }

  /** Memory after any number of runs. */
  apply(before: Moment): Moment {
    let moment = this.effects.has("clobber") ? this.memory.clobber(before) : before;
    for (const effect of this.effects.values())
      if (effect.kind === "write")
        moment = this.memory.write(moment, this.widen(effect.address), this.widen(effect.value), true);
    return moment;
  }

  /** What the value can be in any run. It stands for many values, so it may only be one choice among others. */
  widen(value: Value): Value {
    const { memory } = this;
    const { root } = value;
    if (this.isConstant(root) || numberOf(value) === 0) return this.widenSteps(root, value.steps, `*${memory.clock}`);
    if (root.kind === "number" || root.kind === "blank") return memory.blank();
    const wide = "site" in root ? memory.earlier(root.site) : memory.unknown().root;
    return this.widenSteps(wide, value.steps, `*${memory.clock}`);
  }

  /** The same for values that widen alike. */
  keyOf(value: Value): string {
    const { root } = value;
    if (root.kind === "number" || root.kind === "blank") return numberOf(value) === 0 ? "null" : "blank";
    return this.nameOf(root) + this.widenSteps(root, value.steps, "*").key.slice(String(root.id).length);
  }

  private nameOf(root: Root): string {
    if (this.isConstant(root)) return String(root.id);
    return "site" in root ? `site ${root.site[0]!.id}` : "unknown";
  }

  private widenSteps(root: Root, steps: readonly Step[], variable: string): Value {
    if (steps.length > longestSteps) return anywhereIn(root, variable);
    return valueOf(
      root,
      steps.map((step) => (step.kind === "index" ? { ...step, offset: 0, variable } : step)),
    );
  }

  private isConstant(root: Root): boolean {
    if (root.born > this.startTime) return false;
    return root.kind === "storage" || (root.kind === "unknown" && root.id < this.firstRunRoots);
  }

  private keep(key: string, effect: Effect): void {
    this.memory.spend(1);
    if (this.effects.has(key)) return;
    this.effects.set(key, effect);
    this.grown = true;
  }
}
