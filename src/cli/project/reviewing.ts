/** Reviews the part of a project that the command line names, whole or only where it changed. */

import type { Skipped } from "../../core/finding.js";
import type { FileBytes, ReviewTask } from "../../runtime/tasks.js";
import { Threads } from "../../runtime/threads.js";
import { showProgress } from "../progress.js";
import type { Report } from "../report.js";
import { inBatches } from "./batches.js";
import { type Change, readChange } from "./changes.js";
import { knowledgeFor, type KnowledgeOptions } from "./knowledge.js";
import { addStats } from "./learning.js";
import { displayPath, type Project, targetOf, withDisplayPaths } from "./project.js";
import { openWorkspace, type Workspace } from "./workspace.js";

export interface ReviewOptions extends KnowledgeOptions {
  diff?: string;
  staged?: boolean;
  confidence?: number;
}

export async function reviewProject(
  project: Project,
  threads: Threads,
  options: ReviewOptions,
  report: Report,
): Promise<void> {
  const isOfChange = options.diff !== undefined || options.staged;
  if (isOfChange && project.kind !== "git") {
    throw new Error(
      `${options.staged ? "--staged" : "--diff"}: ${project.targets[0]!.argument} is not in a git repository`,
    );
  }
  const [workspace, change] = await Promise.all([
    openWorkspace(project, options),
    isOfChange ? readChange(project.root, options) : undefined,
  ]);
  const isAskedFor = (path: string): boolean =>
    (change?.addedLines.has(path) ?? true) && targetOf(project, path) !== undefined;

  const paths = workspace.sources.filter(isAskedFor);
  // A wrong model file is an error even when nothing has changed.
  if (paths.length > 0 || options.model !== undefined) {
    const knowledge = await knowledgeFor(workspace, threads, options);
    const settings = { ...workspace.settings, confidence: options.confidence ?? workspace.settings.confidence };
    const progress = await showProgress("Checking", paths.length);
    const review = async (files: FileBytes[], runner: Threads): Promise<void> => {
      const task = { files, knowledge, settings, change: change && changeOf(change, files) };
      await reviewBatch(workspace, runner, task, report);
      progress.advance(files.length);
    };
    const files = readFiles(workspace, paths, () => progress.advance(1));
    // A change is one batch, since its files' declarations override the learnt ones and code moves between them.
    await (change ? review([...files], new Threads(0)) : inBatches(files, threads, review)).finally(() =>
      progress.end(),
    );
  }
  addLeftOut(workspace, isAskedFor, report);
}

/** Adds what the workspace skipped or excluded, once each. */
export function addLeftOut(workspace: Workspace, isAskedFor: (path: string) => boolean, report: Report): void {
  const shown = (entries: Skipped[]): Skipped[] =>
    entries
      .filter(({ path }) => isAskedFor(path))
      .map((entry) => ({ ...entry, path: displayPath(workspace, entry.path) }));
  const skipped = new Map(workspace.skipped.map((entry) => [`${entry.path}:${entry.line}:${entry.reason}`, entry]));
  report.skipped = report.skipped.concat(shown([...skipped.values()]));
  report.excluded = report.excluded.concat(shown([...workspace.excluded].map(([path, reason]) => ({ path, reason }))));
}

function* readFiles(
  workspace: Workspace,
  paths: string[],
  onLeftOut: () => void,
): Generator<FileBytes & { skipIfGenerated: boolean }> {
  for (const path of paths) {
    const file = workspace.excluded.has(path) ? undefined : workspace.read(path);
    if (file) yield { ...file, skipIfGenerated: workspace.exclusionOf(path, true) !== undefined };
    else onLeftOut();
  }
}

async function reviewBatch(workspace: Workspace, threads: Threads, task: ReviewTask, report: Report): Promise<void> {
  for (const { findings, silenced, skipped, generated, stats } of await threads.run("review", task)) {
    for (const path of generated) workspace.exclude(path, true);
    for (const entry of skipped) workspace.skipped.push(entry);
    for (const finding of findings) {
      const { path, bytes } = task.files.find((file) => file.path === finding.path)!;
      const file = { projectPath: path, root: workspace.root, bytes };
      report.findings.push({ ...withDisplayPaths(workspace, finding), file });
    }
    report.withheld.silenced += silenced.length;
    addStats(report.stats, stats);
  }
}

function changeOf({ addedLines, before }: Change, files: FileBytes[]): ReviewTask["change"] {
  const entries = files.map(({ path, bytes }) => {
    const lines = addedLines.get(path)!;
    return [path, lines === "all" ? allLines(bytes) : lines] as const;
  });
  return { before, addedLines: new Map(entries) };
}

function allLines(bytes: Uint8Array): Set<number> {
  const lines = new Set([1]);
  for (const byte of bytes) if (byte === 0x0a || byte === 0x0d) lines.add(lines.size + 1);
  return lines;
}
