/** What `Threads` can run: each export takes one value and gives one, and both must survive a structured clone. */

import type { Skipped } from "../core/finding.js";
import { isBaseFact } from "../core/knowledge/keys.js";
import { combineKnowledge, type Fact, type FileFacts } from "../core/knowledge/knowledge.js";
import * as engine from "../core/knowledge/learn.js";
import type { PackedFacts } from "../core/knowledge/table-facts.js";
import { review as reviewFiles } from "../core/review.js";
import type { Settings } from "../core/settings.js";
import { isSkipped, openSource, type SourceFile } from "../core/source/source-file.js";
import { loadBaseModel } from "./base-model.js";
import { codec } from "./model-file.js";
import { loadParser } from "./parser.js";
import { openKnowledge, type SharedKnowledge } from "./shared-knowledge.js";

export interface FileBytes {
  path: string;
  bytes: Uint8Array;
}

export interface LearntFile<Facts = Fact[]> extends FileFacts<Facts> {
  path: string;
  /** It has a "generated" banner. */
  generated: boolean;
}

/** One result for each file, in order. */
export function learn(files: FileBytes[]): Promise<(LearntFile | Skipped)[]> {
  return learnEach(files, engine.learn);
}

/** As `learn`, in the form that a `FactTable` takes. */
export function learnPacked(files: FileBytes[]): Promise<(LearntFile<PackedFacts> | Skipped)[]> {
  return learnEach(files, engine.learnPacked);
}

/** As `learnPacked`, with only what the base model may hold. */
export function learnForBase(files: FileBytes[]): Promise<(LearntFile<PackedFacts> | Skipped)[]> {
  return learnEach(files, (file) => engine.learnPacked(file, isBaseFact));
}

export function compress(blocks: Uint8Array[]): Promise<Uint8Array[]> {
  return codec.compress(blocks);
}

export interface ReviewTask {
  files: (FileBytes & { skipIfGenerated?: boolean })[];
  knowledge: SharedKnowledge;
  settings: Settings;
  change?: { before: FileBytes[]; addedLines: Map<string, Set<number>> };
}

export type ReviewResult = ReturnType<typeof reviewFiles> & { generated: string[] };

/** A change is reviewed as a whole. Other files are reviewed one by one, so that each one's trees are soon let go. */
export async function review(task: ReviewTask): Promise<ReviewResult[]> {
  const results: ReviewResult[] = [];
  for (const files of task.change ? [task.files] : task.files.map((file) => [file]))
    results.push(await reviewTogether({ ...task, files }));
  // The clone lets go of the source files, which substrings in the findings would keep alive.
  return structuredClone(results);
}

async function reviewTogether(task: ReviewTask): Promise<ReviewResult> {
  const { sources, skipped } = await openAll(task.files);
  const skippable = new Set(task.files.filter((file) => file.skipIfGenerated).map((file) => file.path));
  const generated = sources.filter((file) => file.generated && skippable.has(file.path)).map((file) => file.path);
  const result = reviewFiles({
    files: sources.filter((file) => !generated.includes(file.path)),
    knowledge: combineKnowledge(openKnowledge(task.knowledge), await loadBaseModel()),
    settings: task.settings,
    change: task.change && { ...task.change, before: (await openAll(task.change.before)).sources },
  });
  return { ...result, generated, skipped: [...skipped, ...result.skipped] };
}

async function learnEach<Facts>(
  files: FileBytes[],
  learnFile: (file: SourceFile) => FileFacts<Facts>,
): Promise<(LearntFile<Facts> | Skipped)[]> {
  const parser = await loadParser();
  return files.map(({ path, bytes }) => {
    const source = openSource(parser, path, bytes);
    return isSkipped(source) ? source : { path, generated: source.generated, ...learnFile(source) };
  });
}

async function openAll(files: FileBytes[]): Promise<{ sources: SourceFile[]; skipped: Skipped[] }> {
  const parser = await loadParser();
  const opened = files.map(({ path, bytes }) => openSource(parser, path, bytes));
  return { sources: opened.filter((file): file is SourceFile => !isSkipped(file)), skipped: opened.filter(isSkipped) };
}
