/** Opens pull requests while processes and stores are killed and GitHub fails, then counts what went wrong. */

import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { failedResult } from "../../src/github/check-result.js";
import type { PullRequest, Repository } from "../../test/fake-github/index.js";
import { sum } from "../tables.js";
import { installMany, lineOf, sourceWith, withDeployment, type BackEnd, type Deployment } from "../deployment.js";

export interface ChaosOptions {
  pulls: number;
  installations: number;
  /** Pull requests opened a second. */
  pace: number;
  killSeconds: number;
  seed: number;
}

interface Opened {
  pull: PullRequest;
  /** The lines that must have a comment in the end. */
  faultyLines: number[];
}

/** Longer than the longest gap between two attempts at a job. */
const patienceMs = 400_000;
/** Long enough for the last killed worker's jobs to be run again, which is when a repeat would show. */
const afterwardsMs = 70_000;

export function runChaos(backEnd: BackEnd, options: ChaosOptions): Promise<{ figures: object; failures: object }> {
  const env = { IFFY_POLL_SECONDS: "20", LOG_LEVEL: "warn" };
  return withDeployment({ backEnd, workers: 3, env }, async (deployment) => {
    const { github } = deployment;
    const startedAt = Date.now();
    github.faults.random({ rate: 0.1, seed: options.seed });
    const repositories = await installMany(github, options.installations, { "lib.c": sourceWith() });

    const opened: Opened[] = [];
    const counts = { "Processes killed": 0, "Stores killed": 0, "Redis emptied": 0, "Processes that crashed": 0 };
    const report = (): void =>
      console.error(`${opened.length} opened, ${opened.filter(isReviewed).length} reviewed, ${github.calls()} calls`);
    const reporting = setInterval(report, 20_000).unref();
    let isOver = false;
    const wrecking = wreck(deployment, options, counts, () => isOver);
    const people: Promise<unknown>[] = [];
    for (let index = 0; index < options.pulls; index++, await sleep(1000 / options.pace)) {
      people.push(contribute(repositories[index % repositories.length]!, index).then((one) => opened.push(one)));
    }
    await Promise.all(people);
    isOver = true;
    await wrecking;

    const unfinished = (): Opened[] => opened.filter((one) => !isReviewed(one));
    for (let left = Infinity, deadline = Infinity; left > 0 && Date.now() < deadline; await sleep(1000)) {
      if (unfinished().length < left) [left, deadline] = [unfinished().length, Date.now() + patienceMs];
    }
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    clearInterval(reporting);
    await sleep(afterwardsMs);

    const pulls = opened.map(({ pull }) => pull);
    const repeats = (keys: string[]): number => keys.length - new Set(keys).size;
    const runs = [...github.checkRuns.values()];
    const services = [...new Set([deployment.server, ...deployment.workers])];
    const { "Processes that crashed": crashed, ...injected } = counts;
    const failures = {
      "Reviews lost": unfinished().length,
      "Comments repeated": github.duplicateComments().length,
      "Check runs stuck": runs.filter(({ status }) => status !== "completed").length,
      "Second reviews of one commit": sum(pulls, ({ reviews }) => repeats(reviews.map(({ commitId }) => commitId))),
      "Comments on a wrong line": sum(opened, misplacedComments),
      "Processes that crashed": crashed + services.filter(({ isRunning }) => !isRunning).length,
    };
    if (Object.values(failures).some(Boolean)) {
      for (const { pull } of unfinished().slice(0, 10)) {
        console.error(`${pull.repository.id}-${pull.number}: ${pull.checkRun?.output.title ?? "no check run"}`);
      }
      for (const { output } of services)
        console.error(
          output
            .match(/^(?!\{"level":40).+/gm)
            ?.slice(-10)
            .join("\n") ?? "",
        );
    }
    const figures = {
      "Pull requests": pulls.length,
      Comments: sum(pulls, ({ comments }) => comments.length),
      "API calls": github.calls(),
      "API calls made to fail": github.faults.injected,
      "Webhooks not acknowledged": github.webhooks.deliveries.filter(({ status }) => status !== 200).length,
      ...injected,
      "Check runs repeated": repeats(runs.map((run) => `${run.repository.id} ${run.headSha} ${run.externalId}`)),
      "Seconds until the last review": seconds,
    };
    return { figures, failures };
  });
}

/** Of five pull requests one is clean, one gets a second faulty push, and one a force-push that moves its fault. */
async function contribute(repository: Repository, index: number): Promise<Opened> {
  const kind = Math.floor(index / 7) % 5;
  const first = kind === 0 ? `size > ${index + 2}` : `!count > ${index + 2}`;
  const pull = await repository.openPullRequest({ files: { "lib.c": sourceWith(first) }, fork: index % 3 === 0 });
  if (kind !== 1 && kind !== 2) return { pull, faultyLines: kind === 0 ? [] : [lineOf(0)] };
  // Before, during or after the first review.
  await sleep((index % 11) * 400);
  const second = `!size > ${index + 2}`;
  if (kind === 1) await pull.push({ "lib.c": sourceWith(first, second) });
  else await pull.forcePush({ "lib.c": sourceWith("size > 1", second) });
  return { pull, faultyLines: kind === 1 ? [lineOf(0), lineOf(1)] : [lineOf(1)] };
}

function isReviewed({ pull, faultyLines }: Opened): boolean {
  const { checkRun, comments } = pull;
  if (!checkRun || checkRun.output.title === failedResult().title) return false;
  return faultyLines.every((line) => comments.some((comment) => comment.originalLine === line));
}

/** The first fault of each pull request is about `count`, and the second about `size`. */
function misplacedComments({ pull }: Opened): number {
  const expectedLine = (body: string): number => lineOf(/if \(.*size/.test(body) ? 1 : 0);
  return pull.comments.filter(({ originalBody, originalLine }) => originalLine !== expectedLine(originalBody)).length;
}

/** Kills each process and store in turn, and starts it again two seconds later. */
async function wreck(
  { server, workers, postgres, redis }: Deployment,
  { killSeconds }: ChaosOptions,
  counts: Record<string, number>,
  isOver: () => boolean,
): Promise<void> {
  const [worker, ...otherWorkers] = workers;
  const victims = [...new Set([worker, postgres, server, redis, ...otherWorkers])].filter((one) => one !== undefined);
  for (let turn = 0; ; turn++) {
    await sleep(killSeconds * 1000);
    if (isOver()) return;
    const victim = victims[turn % victims.length]!;
    const isProcess = "isRunning" in victim;
    if (isProcess && !victim.isRunning) counts["Processes that crashed"]!++;
    counts[isProcess ? "Processes killed" : "Stores killed"]!++;
    await victim.stop("SIGKILL");
    await sleep(2000);
    await victim.start();
    if (victim === redis && turn % (2 * victims.length) >= victims.length) {
      await sleep(3000);
      const client = new Redis(redis.url);
      await client.flushall().finally(() => client.disconnect());
      counts["Redis emptied"]!++;
    }
  }
}
