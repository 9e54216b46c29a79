/** Runs cases, each with the table learnt from its own commit. */

import { join } from "node:path";
import { loadBaseModel } from "../../src/runtime/base-model.js";
import { loadParser } from "../../src/runtime/parser.js";
import { Threads } from "../../src/runtime/threads.js";
import { corpusPath, gitDirectory } from "../corpora.js";
import { groupBy } from "../tables.js";
import { withRepository } from "./answers.js";
import { codeVersion, VersionedCache } from "./cache.js";
import type { Case } from "./cases.js";
import { createCommitLearner, learningModules } from "./commits.js";
import { type Outcome, runCase } from "./outcomes.js";

/** `staleReads` counts the cached tables that other code had learnt. */
export async function runCases(
  cases: Case[],
  confidence: number,
  allowsStale = false,
): Promise<{ outcomes: Outcome[]; staleReads: number }> {
  const engine = { parser: await loadParser(), base: await loadBaseModel(), confidence };
  const cacheFolder = join(corpusPath(), "cache", "recall");
  const cache = new VersionedCache(cacheFolder, codeVersion(learningModules), allowsStale);
  const threads = new Threads();
  const outcomes: Outcome[] = [];
  for (const [repository, bugs] of groupBy(cases, (bug) => bug.repo)) {
    const directory = gitDirectory(repository);
    let learnCommit: ReturnType<typeof createCommitLearner> | undefined;
    for (const bug of bugs) {
      const path = await cache.pathOf(bug.parent, () => {
        if (!learnCommit) console.error(`Learning from ${repository}`);
        return (learnCommit ??= createCommitLearner(directory, threads))(bug.parent);
      });
      outcomes.push(withRepository(path, (learnt) => runCase(engine, directory, bug, learnt)));
    }
  }
  await threads.close();

  return { outcomes, staleReads: cache.staleReads };
}
