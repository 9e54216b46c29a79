/** Installs the App on a folder of source: how long learning takes, what it stores, and what pushes and reviews cost. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Command, Option } from "commander";
import { dialectOf } from "../src/core/source/dialect.js";
import type { Repository } from "../test/fake-github/index.js";
import { corpusPath } from "./corpora.js";
import { backEnds, drained, percentile, sourceWith, withDeployment } from "./faults/deployment.js";
import type { BackEnd, Deployment } from "./faults/deployment.js";
import { printTable, type Row } from "./tables.js";

const program = new Command("bench:training")
  .argument("[folder]", "inside IFFY_CORPUS", "projects/qemu")
  .addOption(new Option("--back-ends <names...>").choices(backEnds).default(["embedded", "redis"]))
  .parse();
const [folder] = program.processedArgs as [string];
const root = corpusPath(folder);
const paths = execFileSync("find", [".", "-type", "f"], { cwd: root, encoding: "utf8", maxBuffer: Infinity })
  .split("\n")
  .map((path) => path.slice(2))
  .filter((path) => dialectOf(path))
  .sort();
const read = (path: string): Buffer => readFileSync(join(root, path));

const chosen = program.opts<{ backEnds: BackEnd[] }>().backEnds;
const columns: Record<string, number>[] = [];
for (const backEnd of chosen) {
  columns.push(await withDeployment({ backEnd, workers: 1, env: { IFFY_POLL_SECONDS: "86400" } }, measure));
}
const rows = Object.keys(columns[0]!).map((name): Row => [name, ...columns.map((column) => column[name]!)]);
printTable(`${folder}. Times include the fake GitHub's own.`, ["", ...chosen], rows);

async function measure(deployment: Deployment): Promise<Record<string, number>> {
  const { github, server, workers } = deployment;
  const worker = workers[0]!;
  const small = await github.createRepository("acme/small", { files: { "lib.c": sourceWith() } });
  await github.install("acme");
  await drained(server);
  const before = await timeReviews(small, (count) => count < 10);

  const files = Object.fromEntries(paths.map((path) => [path, read(path)]));
  const large = await github.webhooks.silently(() => github.createRepository("acme/large", { files }));
  const [startedAt, emptyMb] = [performance.now(), storedMegabytes(deployment)];
  await large.announce();
  const learnt = (): RegExpExecArray | null =>
    new RegExp(`"repositoryId":${large.id},.*"lines":(\\d+).*repository learnt`).exec(worker.output);
  let peakBytes = 0;
  const during = await timeReviews(small, async () => {
    peakBytes = Math.max(peakBytes, (await worker.metrics())("process_resident_memory_bytes"));
    return !learnt();
  });
  const seconds = (performance.now() - startedAt) / 1000;
  const lines = Number(learnt()![1]);
  await drained(server);

  const pushes = await timePushes(large, deployment);
  const after = await timeReviews(large, (count) => count < 10);
  return {
    "Lines learnt": lines,
    "Training, s": Math.round(seconds),
    "Lines a second": Math.round(lines / seconds),
    "Worker's peak memory, MB": Math.round(peakBytes / 2 ** 20),
    "Database's growth, MB": storedMegabytes(deployment) - emptyMb,
    "Push of ten files, p50, ms": percentile(pushes, 0.5),
    "Push of ten files, at most, ms": percentile(pushes, 1),
    "Review before training, p50, ms": percentile(before, 0.5),
    "Review during training, p50, ms": percentile(during, 0.5),
    "Review during training, at most, ms": percentile(during, 1),
    "Review after training, p50, ms": percentile(after, 0.5),
  };
}

/** From webhook to check run. They are clean and far enough apart, so that no write has to wait for another. */
async function timeReviews(
  repository: Repository,
  goOn: (count: number) => boolean | Promise<boolean>,
): Promise<number[]> {
  const { github } = repository;
  const times: number[] = [];
  for (; await goOn(times.length); await sleep(1100)) {
    github.webhooks.hold();
    await repository.openPullRequest({ files: { "new.c": sourceWith(`size > ${repository.pulls.length}`) } });
    const posted = new Promise((resolve) => github.faults.after("checks/create", resolve));
    const startedAt = performance.now();
    await Promise.all([github.webhooks.release(), posted]);
    times.push(performance.now() - startedAt);
  }
  return times;
}

/** From webhook to the job's end. Each push takes ten files from all over the tree, and drops a tenth of each. */
async function timePushes(repository: Repository, { github, workers }: Deployment): Promise<number[]> {
  const times: number[] = [];
  for (let push = 0; push < 10; push++) {
    const changed = Array.from(
      { length: 10 },
      (_, index) => paths[Math.floor(((index * 10 + push) * paths.length) / 100)]!,
    );
    const shortened = (bytes: Buffer): Buffer => bytes.subarray(0, bytes.indexOf("\n", Math.floor(bytes.length * 0.9)));
    github.webhooks.hold();
    await repository.push(Object.fromEntries(changed.map((path) => [path, shortened(read(path))])));
    workers[0]!.output = "";
    const startedAt = performance.now();
    await github.webhooks.release();
    await github.until(() => /"job":"push".*job done/.test(workers[0]!.output));
    times.push(performance.now() - startedAt);
  }
  return times;
}

/** Its tables and indexes, without its log. */
function storedMegabytes({ directory, postgres }: Deployment): number {
  const tables = join(directory, postgres ? "postgres" : "data/database", "base");
  return parseInt(execFileSync("du", ["-sm", tables], { encoding: "utf8" }));
}
