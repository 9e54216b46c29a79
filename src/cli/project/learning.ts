/** Learns from a project's files. Copies count once, under the least of their paths. */

import { hash } from "node:crypto";
import type { Stats } from "../../core/finding.js";
import type { PackedFacts } from "../../core/knowledge/table-facts.js";
import { dialectOf } from "../../core/source/dialect.js";
import type { FileBytes } from "../../runtime/tasks.js";
import type { Threads } from "../../runtime/threads.js";
import { showProgress } from "../progress.js";
import { inBatches } from "./batches.js";
import type { FactCache, Lesson } from "./cache.js";
import type { Workspace } from "./workspace.js";

export interface Learner {
  threads: Threads;
  task?: "learnPacked" | "learnForBase";
  cache?: FactCache;
  /** The contents that have been counted; several projects may share it. */
  taught: Set<string>;
  /** Grows with each file that is counted. */
  stats: Stats;
  add(path: string, facts: PackedFacts): void;
}

export async function learnFrom(workspace: Workspace, learner: Learner, paths = workspace.sources): Promise<void> {
  const { task = "learnPacked", cache, taught, stats } = learner;
  const progress = await showProgress("Learning", paths.length);
  /** The paths of each content that is being learnt, or has been. */
  const copies = new Map<string, string[]>();

  function teach(contentId: string, path: string, lesson: Lesson): void {
    if (workspace.exclude(path, lesson.generated) || taught.has(contentId)) return;
    taught.add(contentId);
    learner.add(path, lesson.facts);
    addStats(stats, { ...lesson, files: 1 });
  }

  function settle(contentId: string, outcome: Lesson | string): void {
    for (const path of copies.get(contentId)!) {
      if (typeof outcome === "string") workspace.skipped.push({ path, reason: outcome });
      else teach(contentId, path, outcome);
    }
    // Later copies of a skipped or generated file come through again, since each is judged by its own path.
    if (typeof outcome === "string" || outcome.generated) copies.delete(contentId);
  }

  function readIfUnknown(path: string): (FileBytes & { contentId: string }) | undefined {
    const file = workspace.read(path);
    if (!file) return undefined;
    const contentId = `${dialectOf(path)} ${hash("sha256", file.bytes, "base64")}`;
    if (copies.get(contentId)?.push(path)) return undefined;
    copies.set(contentId, [path]);
    const cached = cache?.get(contentId);
    if (cached) settle(contentId, cached);
    return cached ? undefined : { ...file, contentId };
  }

  function* unknownFiles(): Generator<FileBytes & { contentId: string }> {
    for (const path of paths) {
      const file = readIfUnknown(path);
      if (file) yield file;
      else progress.advance(1);
    }
  }

  try {
    await inBatches(unknownFiles(), learner.threads, async (batch, threads) => {
      for (const [index, result] of (await threads.run(task, batch)).entries()) {
        const { contentId } = batch[index]!;
        if ("facts" in result) cache?.set(contentId, result);
        settle(contentId, "facts" in result ? result : result.reason);
      }
      progress.advance(batch.length);
    });
  } finally {
    progress.end();
  }
}

export function noStats(): Stats {
  return { files: 0, lines: 0, conditions: 0, unparsed: 0 };
}

export function addStats(total: Stats, more: Stats): void {
  total.files += more.files;
  total.lines += more.lines;
  total.conditions += more.conditions;
  total.unparsed += more.unparsed;
}
