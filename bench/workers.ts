/** How fast three, two and one workers empty a full queue of reviews on Postgres and Redis, and what the cores do. */

import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import { Command } from "commander";
import { Redis } from "ioredis";
import type { PullRequest, Repository } from "../test/fake-github/index.js";
import { cpuSeconds, type Deployment, drained, installMany, openNumbered, sourceWith } from "./deployment.js";
import { withDeployment } from "./deployment.js";
import { printTable, type Row } from "./tables.js";

const options = new Command("bench:workers")
  .option("--workers <count>", "the most", Number, 3)
  .option("--reviews <count>", "for each row", Number, 800)
  .option("--latency <ms>", "GitHub's time to answer, in the rows that have one", Number, 100)
  .parse()
  .opts<{ workers: number; reviews: number; latency: number }>();

/** Enough that GitHub's pause between one installation's writes does not set the pace. */
const installations = 200;

const env = { IFFY_POLL_SECONDS: "86400", LOG_LEVEL: "warn" };
const rows = await withDeployment({ backEnd: "redis", workers: options.workers, env, audits: false }, async (all) => {
  const repositories = await installMany(all.github, installations, { "lib.c": sourceWith() });
  await drained(all.server);
  // Each worker compiles its code, and gets its tokens.
  for (let round = 0; round <= options.workers; round++) await measure(all, repositories, 0);
  const measured: Row[] = [];
  for (const workers = [...all.workers]; workers.length > 0; await workers.pop()!.stop()) {
    for (const ms of [options.latency, 0]) measured.unshift(await measure({ ...all, workers }, repositories, ms));
  }
  return measured.sort((one, other) => Number(one[0]) - Number(other[0]));
});
printTable(
  `${options.reviews} reviews of one file for each row. The last three columns are the cores kept busy.`,
  [
    "GitHub's latency, ms",
    "Workers",
    "Reviews a second",
    "Per core of iffy and stores",
    "Cores: iffy",
    "Stores",
    "Fake GitHub",
  ],
  rows,
);

async function measure(deployment: Deployment, repositories: Repository[], latencyMs: number): Promise<Row> {
  const { github, workers, postgres, redis, server } = deployment;
  const connection = new Redis(redis!.url);
  const queue = new Queue("reviews", { connection, prefix: "iffy" });
  await queue.pause();
  const pulls: PullRequest[] = [];
  while (pulls.length < options.reviews) pulls.push(await openNumbered(repositories, pulls.length));
  const delay = (): Promise<void> => {
    github.faults.before("*", delay);
    return sleep(latencyMs);
  };
  if (latencyMs > 0) github.faults.before("*", delay);

  function spent(): number[] {
    const { user, system } = process.cpuUsage();
    return [cpuSeconds(workers), cpuSeconds([postgres, redis]), (user + system) / 1e6];
  }
  const [before, startedAt] = [spent(), performance.now()];
  await queue.resume();
  await github.until(() => pulls.every((pull) => pull.checkRun), 300_000);
  const seconds = (performance.now() - startedAt) / 1000;
  const cores = spent().map((total, index) => (total - before[index]!) / seconds);

  github.faults.clear();
  await drained(server);
  connection.disconnect();
  const perSecond = pulls.length / seconds;
  const rates = [perSecond, perSecond / (cores[0]! + cores[1]!)].map(Math.round);
  return [latencyMs, workers.length, ...rates, ...cores.map((share) => share.toFixed(2))];
}
