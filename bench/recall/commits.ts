/** Learns from a repository's commits as `iffy check` learns from a checkout. Each distinct file is read once. */

import { posix } from "node:path";
import { inBatches } from "../../src/cli/project/batches.js";
import type { SharedTable } from "../../src/core/knowledge/table-entries.js";
import type { PackedFacts } from "../../src/core/knowledge/table-facts.js";
import { FactTable } from "../../src/core/knowledge/table.js";
import { dialectOf } from "../../src/core/source/dialect.js";
import { createExclusions } from "../../src/core/source/exclusions.js";
import type { Threads } from "../../src/runtime/threads.js";
import { listFiles, readFiles, type TreeFile } from "./git.js";

/** With all that they import, the code on which a `LearntCommit` depends. */
export const learningModules = [
  "commits.ts",
  "../../src/core/knowledge/learn.ts",
  "../../src/core/source/source-file.ts",
  "../../src/runtime/parser.ts",
].map((path) => new URL(path, import.meta.url));

export interface LearntCommit {
  table: SharedTable;
  gitattributes: Map<string, string>;
}

export function createCommitLearner(gitDirectory: string, threads: Threads): (commit: string) => Promise<LearntCommit> {
  const learnt = new Map<string, { facts: PackedFacts; generated: boolean }>();
  return async (commit) => {
    const tree = listFiles(gitDirectory, commit);
    const gitattributes = readGitattributes(gitDirectory, tree);
    const exclusionOf = createExclusions({ gitattributes, ignore: [] });
    const sources = tree.filter(({ path }) => dialectOf(path) && !exclusionOf(path));

    const unread = sources.filter((source) => !learnt.has(contentOf(source)));
    await inBatches(readFiles(gitDirectory, unread), threads, async (batch, runner) => {
      for (const [index, result] of (await runner.run("learnPacked", batch)).entries()) {
        if ("facts" in result) learnt.set(contentOf(batch[index]!), result);
      }
    });

    // Commits lie so far apart that a new table costs no more than removing what changed, and keeps every example.
    const table = new FactTable();
    const counted = new Set<string>();
    for (const source of sources) {
      const content = contentOf(source);
      const file = learnt.get(content);
      if (!file || counted.has(content) || (file.generated && exclusionOf(source.path, true))) continue;
      counted.add(content);
      table.add(source.path, file.facts);
    }
    return { table: table.share(), gitattributes };
  };
}

function contentOf({ blob, path }: TreeFile): string {
  return `${blob} ${dialectOf(path)}`;
}

function readGitattributes(gitDirectory: string, tree: TreeFile[]): Map<string, string> {
  const files = tree.filter(({ path }) => posix.basename(path) === ".gitattributes");
  return new Map([...readFiles(gitDirectory, files)].map(({ path, bytes }) => [path, new TextDecoder().decode(bytes)]));
}
