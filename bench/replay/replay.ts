/** Opens each commit as a pull request on its parent, in a repository that iffy is installed on, and times the review. */

import { dialectOf } from "../../src/core/source/dialect.js";
import { pushJob } from "../../src/jobs/train/jobs.js";
import { listInstallations } from "../../src/store/installations.js";
import type { Harness } from "../../test/app/harness.js";
import type { PullRequest } from "../../test/fake-github/pull-request.js";
import type { Repository } from "../../test/fake-github/repository.js";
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

/** The repository joins the installation that the database holds, if there is one. `settings` are the organisation's. */
export async function* replay(harness: Harness, history: History, settings?: string): AsyncGenerator<Replayed> {
  const { app, github } = harness;
  github.liftLimits();
  const owner = history.name.split("/")[0]!;
  const [known] = await listInstallations(app.database);
  // Unannounced, or iffy would find that this GitHub has none of the other repositories, and forget them.
  const { installation, repository } = await github.webhooks.silently(async () => {
    if (known) github.lastId = known.id - 1;
    const installation = await github.install(owner);
    github.lastId *= 2;
    if (settings) await github.createRepository(`${owner}/.github`, { files: { ".github/iffy.yml": settings } });
    const adopt = { gitDirectory: history.gitDirectory, commit: history.commits[0]!.parent };
    return { installation, repository: await github.createRepository(history.name, { adopt }) };
  });
  await app.context.queue.add(pushJob, { installationId: installation.id, repositoryId: repository.id });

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
