/** Says of each condition that a change rewrites whether it still does the same, by the cheapest means that will. */

import { wordsIn } from "../../constructs/macros.js";
import { linesOf, type Revision } from "../../judging/selection.js";
import { Key } from "../../knowledge/keys.js";
import type { Knowledge } from "../../knowledge/knowledge.js";
import { withDefinitionsOf } from "../../meaning/names.js";
import type { Settings } from "../../settings.js";
import type { SourceFile } from "../../source/source-file.js";
import type { Condition } from "../../syntax/locate.js";
import type { FunctionExtent } from "../../syntax/outline.js";
import type { Expression } from "../../syntax/tree.js";
import { Program } from "../execution/program.js";
import { targetsOf } from "../targets.js";
import type { Solver } from "../terms/smt.js";
import { Budget } from "./budget.js";
import { Proof } from "./proof.js";
import {
  type Both,
  both,
  differsOnlyInConditions,
  hasMoved,
  holdersOf,
  isPaired,
  type Region,
  type RewrittenFunction,
  rewrittenFunctions,
} from "./regions.js";
import type { Rewrite, RewriteVerdict } from "./rewrite.js";
import { WitnessSearch } from "./witness.js";

export interface RewrittenFile {
  files: Both<SourceFile>;
  functions: RewrittenFunction[];
}

/** Needs no knowledge, and finds nothing in most changes. */
export function findRewrites(versions: Both<SourceFile>[], addedLines: Revision["addedLines"]): RewrittenFile[] {
  return versions.flatMap((files) => {
    const now = files[1];
    const added = addedLines.get(now.path);
    const touched = new Set<FunctionExtent | undefined>();
    for (const condition of now.conditions) {
      let [line, endLine] = linesOf(now, condition);
      while (line <= endLine && !added?.has(line)) line++;
      if (line <= endLine && condition.tokens === now.tokens) touched.add(now.functionAt(condition.first));
    }
    const functions = touched.size > 0 ? rewrittenFunctions(files, (extent) => touched.has(extent)) : [];
    return functions.length > 0 ? { files, functions } : [];
  });
}

export interface Means {
  /** All the changed files, whose headers override the knowledge. */
  changed: Both<SourceFile[]>;
  knowledge: Knowledge;
  /** Whether the knowledge has been asked for something that is yet to be fetched. */
  isIncomplete: () => boolean;
  target: Settings["target"];
  solver: Solver;
  isRefactoring: boolean;
}

/** Undefined while knowledge is missing: only enough is done then to show which. */
export function compareRewrites(rewritten: RewrittenFile[], means: Means): Map<Condition, Rewrite> | undefined {
  const rewrites = new Map<Condition, Rewrite>();
  if (rewritten.length === 0) return rewrites;
  const knowledge = both((at) => withDefinitionsOf(means.changed[at], means.knowledge));
  const budget = new Budget(means.isRefactoring);
  const tasks = rewritten.flatMap(({ files, functions }) => {
    const programs = targetsOf(means.target).map((target) =>
      both((at) => new Program(files[at], knowledge[at], target)),
    );
    return functions.flatMap((each) => {
      const whole = new Proof(programs, each.extents, budget);
      return each.regions.map((region) => new Task(programs, each, region, whole, budget));
    });
  });
  // Each round costs more than the one before, so it is the dearest work that a spent budget cuts.
  const unproved = tasks.filter((task) => !task.isSameInItself);
  for (const task of unproved) task.lookUpNames();
  if (means.isIncomplete()) return undefined;
  const open = new Set(unproved.filter((task) => !task.isSameInContext));
  if (means.isIncomplete()) return undefined;
  for (const task of tasks) {
    const verdicts = open.has(task) ? task.decide(means.solver) : undefined;
    const { file, region } = task;
    region[1].conditions.forEach((condition, at) => {
      const olds = isPaired(region) ? [region[0].conditions[at]!] : region[0].conditions;
      const was = olds.map(({ tokens, first, last }) => tokens.spell(first, last));
      const place = { path: file.path, line: linesOf(file, condition)[0] };
      const text = condition.tokens.spell(condition.first, condition.last);
      rewrites.set(condition, { ...place, condition: text, was, ...(verdicts?.[at] ?? { verdict: "same" }) });
    });
  }
  return means.isIncomplete() ? undefined : rewrites;
}

const mostNames = 400;

/** The comparison of one region. */
class Task {
  readonly file: SourceFile;
  /** Of the statements that hold the conditions, of the region, and of the function. Any one of them will do. */
  private readonly proofs: Proof[];
  /** Of each condition against the one whose place it took. */
  private readonly alone: (Proof | undefined)[];

  constructor(
    private readonly programs: Both<Program>[],
    private readonly within: RewrittenFunction,
    readonly region: Region,
    private readonly whole: Proof,
    private readonly budget: Budget,
  ) {
    this.file = programs[0]![1].file;
    const [inner, outer] = [both((at) => holdersOf(region[at])), both((at) => region[at].statements)];
    const parts = inner.every(({ length }, at) => length === outer[at]!.length) ? [outer] : [inner, outer];
    this.proofs = [...parts.map((part) => new Proof(programs, within.extents, budget, part)), whole];
    this.alone = region[1].conditions.map((_, at) => (isPaired(region) ? this.proofOfCondition(at) : undefined));
  }

  get isSameInItself(): boolean {
    if (differsOnlyInConditions(this.region) && this.alone.every((proof) => proof?.isPlain)) return true;
    return this.proofs.some((proof) => proof !== this.whole && proof.isPlain);
  }

  /** Asks for most of what a run of the whole function will, so that few runs are made with knowledge missing. */
  lookUpNames(): void {
    this.programs[0]!.forEach((program, at) => {
      const extent = this.within.extents[at]!;
      const { names } = program.scopes.of(extent);
      const words = new Set(wordsIn(program.textOf(extent)));
      for (const word of words) {
        if (words.size > mostNames) return;
        const tallies = [Key.name, Key.field].map((kind) => names.knowledge.lookup(kind + word));
        for (const { value } of tallies.filter(({ length }) => length <= 2).flat())
          for (const inner of wordsIn(value)) words.add(inner);
      }
    });
  }

  get isSameInContext(): boolean {
    return this.whole.isPlain;
  }

  /** For each new condition. */
  decide(solver: Solver): RewriteVerdict[] {
    const { programs, within, region, budget, proofs, alone } = this;
    const { conditions } = region[1];
    const versions = both((at) => ({ program: programs[0]![at], entry: within.extents[at] }));
    const files = both((at) => programs[0]![at].file);
    const areAlike = alone.every((proof) => proof?.isPlain);
    const search = new WitnessSearch(versions, region, budget, within.hasOneChange && !areAlike);
    const maySearch = !this.whole.isTooLarge && !hasMoved(files, within, region);
    if (maySearch) search.byTrials();
    const isOpen = search.found.size === 0 && !areAlike;
    if (isOpen && proofs.some((proof) => proof.holds(solver))) return conditions.map(() => ({ verdict: "same" }));
    if (isOpen) search.bySolver(solver);
    return conditions.map((condition, at): RewriteVerdict => {
      const witness = search.found.get(condition);
      if (witness) return { verdict: "differs", when: witness.when, old: witness.old, new: witness.new };
      return alone[at]?.holds(solver) ? { verdict: "same" } : { verdict: "unknown" };
    });
  }

  private proofOfCondition(position: number): Proof | undefined {
    const conditions = both((at) => this.region[at].conditions[position]!);
    // Only the truth is compared, and `return a & b` gives more than that.
    const parts = conditions.map(({ tokens, first, last }) => this.file.parser.parse(tokens, first, last));
    const isComparable = conditions[0].kind === conditions[1].kind && conditions.every(({ declares }) => !declares);
    return isComparable && parts.every(Boolean)
      ? new Proof(this.programs, this.within.extents, this.budget, parts as Both<Expression>)
      : undefined;
  }
}
