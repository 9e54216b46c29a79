/** Opens each commit as a pull request on its parent, in a repository that iffy is installed on, and times the review. */

import { dialectOf } from "../../src/core/source/dialect.js";
import type { Harness } from "../../test/app/harness.js";
import type { PullRequest } from "../../test/fake-github/pull-request.js";
import type { Repository } from "../../test/fake-github/repository.js";
import { corpusPath, readSources } from "../corpora.js";
import type { Commit, History } from "./history.js";

export interface Replayed {
  commit: Commit;
  pull: PullRequest;
  sourceFiles: number;
  /** From the webhook to the check run, which is the last thing that a review posts. */
  ms: number;
  /** Of every thread of this process, so the fake GitHub's is included. */
  cpuMs: number;
  calls: number;
}

const trainingTimeoutMs = 3_600_000;

export interface Organisation {
  /** Its `iffy.yml`. */
  settings?: string;
  /** Folders of the corpus, which become its other repositories. */
  beside?: string[];
}

export async function* replay(
  harness: Harness,
  history: History,
  organisation: Organisation = {},
): AsyncGenerator<Replayed> {
  const { settings, beside = [] } = organisation;
  const { app, github } = harness;
  // Months of pull requests pass in minutes.
  Object.assign(github.limits, { core: 1e9, contentPerMinute: 1e9, contentPerHour: 1e9 });
  const adopt = { gitDirectory: history.gitDirectory, commit: history.commits[0]!.parent };
  const repository = await github.createRepository(history.name, { adopt });
  const owner = repository.owner.login;
  if (settings) await github.createRepository(`${owner}/.github`, { files: { ".github/iffy.yml": settings } });
  await github.install(owner);
  for (const folder of beside) {
    await github.createRepository(`${owner}/${folder.replaceAll("/", "-")}`, {
      files: readSources(corpusPath(folder)),
    });
    await app.idle(trainingTimeoutMs);
  }

  for (const commit of history.commits) {
    if (repository.head() !== commit.parent) await repository.pushCommit(commit.parent);
    await app.idle(trainingTimeoutMs);
    yield await review(harness, repository, commit);
  }
}

async function review({ app, github }: Harness, repository: Repository, commit: Commit): Promise<Replayed> {
  // Held back, so that the clock starts at the delivery and not while the fake works out the diff.
  github.webhooks.hold();
  const pull = await repository.openPullRequest({ head: commit.sha, title: commit.subject });
  const sourceFiles = (await pull.files()).filter(({ filename }) => dialectOf(filename)).length;

  const measure = (): Pick<Replayed, "ms" | "cpuMs" | "calls"> => {
    const { user, system } = process.cpuUsage();
    return { ms: performance.now(), cpuMs: (user + system) / 1000, calls: github.calls() };
  };
  const start = measure();
  let end: typeof start | undefined;
  github.faults.after("checks/create", () => (end = measure()));
  await github.webhooks.release();
  await github.until(() => end, 600_000);
  await app.idle();
  await pull.close();
  const { ms, cpuMs, calls } = end!;
  return { commit, pull, sourceFiles, ms: ms - start.ms, cpuMs: cpuMs - start.cpuMs, calls: calls - start.calls };
}
