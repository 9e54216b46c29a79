/** Grows an organisation by folders of source: how long learning takes, what it stores, what pushes and reviews cost. */

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Command, Option } from "commander";
import type { Repository } from "../test/fake-github/index.js";
import { corpusPath, readSources } from "./corpora.js";
import { backEnds, cpuSeconds, drained, percentile, sourceWith, withDeployment } from "./deployment.js";
import type { BackEnd, Deployment } from "./deployment.js";
import { printTable, type Row, sum } from "./tables.js";

const pollSeconds = 6;
/** Periodic jobs start up to a quarter of their gap late. */
const auditGapMs = 1500 * pollSeconds;

const program = new Command("bench:training")
  .argument("[steps...]", "folders of IFFY_CORPUS, each a repository; 'debian/*' adds all of those in one step", [
    "projects/curl",
    "projects/qemu",
  ])
  .addOption(new Option("--back-ends <names...>").choices(backEnds).default(["embedded", "redis"]))
  .option("--no-audits", "leave out the audits, which take several times as long as training")
  .option("--keep <folder>", "move Postgres's files there afterwards, for `bench:replay --postgres`")
  .parse();
const [steps] = program.processedArgs as [string[]];
const { backEnds: chosen, audits, keep } = program.opts<{ backEnds: BackEnd[]; audits: boolean; keep?: string }>();

for (const backEnd of chosen) {
  const env = { IFFY_POLL_SECONDS: String(pollSeconds) };
  const columns = await withDeployment({ backEnd, workers: 1, audits, env }, async (deployment) => {
    const { github, postgres, directory } = deployment;
    github.liftLimits();
    const small = await github.createRepository("acme/small", { files: { "lib.c": sourceWith() } });
    await github.install("acme");
    await audited(deployment);
    const measured: Record<string, number>[] = [];
    const learnt: Learnt[] = [];
    for (const step of steps) measured.push(await measure(deployment, small, step, learnt));
    if (keep && postgres) {
      await postgres.stop("SIGINT");
      execFileSync("mv", ["--no-target-directory", join(directory, "postgres"), keep]);
    }
    return measured;
  });
  const rows = Object.keys(columns[0]!).map((name): Row => [name, ...columns.map((column) => column[name]!)]);
  printTable(`On ${backEnd}, added one after another. Times include the fake GitHub's own.`, ["", ...steps], rows);
}

interface Learnt {
  folder: string;
  repository: Repository;
  lines: number;
  seconds: number;
  peakBytes: number;
  /** Of the reviews in another repository meanwhile. */
  reviewMs: number[];
}

/** Pushes and reviews are timed in the largest repository of the step. `all` gains what it learns. */
async function measure(
  deployment: Deployment,
  small: Repository,
  step: string,
  all: Learnt[],
): Promise<Record<string, number>> {
  const { github, workers, postgres } = deployment;
  const spent = (): number => cpuSeconds([workers[0], postgres]);
  const reads = (): number[] => [
    github.calls("repos/download-tarball-archive"),
    github.calls("git/get-tree") + github.calls("git/get-blob"),
  ];
  const [cpu, calls] = [[spent()], reads()];
  const added: Learnt[] = [];
  for (const folder of foldersOf(step)) {
    if (!all.some((known) => known.folder === folder)) added.push(await learn(deployment, small, folder));
  }
  all.push(...added);
  cpu.push(spent());
  await audited(deployment);
  cpu.push(spent());
  const storedMb = storedMegabytes(deployment);
  const downloads = reads().map((count, index) => count - calls[index]!);

  const largest = added.reduce((one, other) => (other.lines > one.lines ? other : one));
  const pushes = await timePushes(largest.repository, readSources(corpusPath(largest.folder)), deployment);
  await drained(deployment.server);
  const pushMs = (1000 * (spent() - cpu[2]!)) / pushes.length;
  const after = await timeReviews(largest.repository, (count) => count < 10);
  await audited(deployment);
  const during = added.flatMap(({ reviewMs }) => reviewMs);
  const [lines, seconds] = [sum(added, (one) => one.lines), sum(added, (one) => one.seconds)];
  return {
    "Repositories in all": all.length,
    "Lines in all": sum(all, (one) => one.lines),
    "Database in all, MB": storedMb,
    "Lines added": lines,
    "Training, s": Math.round(seconds),
    "Lines a second": Math.round(lines / seconds),
    "Training, CPU s of worker and database": Math.round(cpu[1]! - cpu[0]!),
    ...(audits && { "Audit, CPU s": Math.round(cpu[2]! - cpu[1]!) }),
    "Worker's peak memory in training, MB": Math.round(Math.max(...added.map((one) => one.peakBytes)) / 2 ** 20),
    Tarballs: downloads[0]!,
    // Each review meanwhile read one blob.
    "Trees and single blobs": downloads[1]! - during.length,
    "Push of ten files, p50, ms": percentile(pushes, 0.5),
    "Push of ten files, at most, ms": percentile(pushes, 1),
    "Push of ten files, mean CPU ms": Math.round(pushMs),
    "Review during training, p50, ms": percentile(during, 0.5),
    "Review during training, at most, ms": percentile(during, 1),
    "Review after training, p50, ms": percentile(after, 0.5),
  };
}

function foldersOf(step: string): string[] {
  if (!step.endsWith("/*")) return [step];
  const parent = step.slice(0, -2);
  return readdirSync(corpusPath(parent)).map((name) => join(parent, name));
}

async function learn({ github, workers }: Deployment, small: Repository, folder: string): Promise<Learnt> {
  const worker = workers[0]!;
  const repository = await github.webhooks.silently(() =>
    github.createRepository(`acme/${folder.replaceAll("/", "-")}`, { files: readSources(corpusPath(folder)) }),
  );
  const startedAt = Date.now();
  await repository.announce();
  const logged = new RegExp(`"time":(\\d+).*"repositoryId":${repository.id},.*"lines":(\\d+).*repository learnt`);
  let peakBytes = 0;
  const reviewMs = await timeReviews(small, async () => {
    peakBytes = Math.max(peakBytes, (await worker.metrics())("process_resident_memory_bytes"));
    return !logged.test(worker.output);
  });
  const [, endedAt, lines] = logged.exec(worker.output)!.map(Number) as [number, number, number];
  const seconds = (endedAt - startedAt) / 1000;
  console.error(`${folder}: ${lines} lines in ${seconds} s`);
  return { folder, repository, lines, seconds, peakBytes, reviewMs };
}

/** Audits follow training by themselves, at the next poll. */
async function audited({ server }: Deployment): Promise<void> {
  await drained(server);
  if (!audits) return;
  await sleep(auditGapMs);
  await drained(server);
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
async function timePushes(
  repository: Repository,
  files: Record<string, Buffer>,
  { github, workers }: Deployment,
): Promise<number[]> {
  const paths = Object.keys(files);
  const times: number[] = [];
  for (let push = 0; push < 10; push++) {
    const changed = Array.from(
      { length: 10 },
      (_, index) => paths[Math.floor(((index * 10 + push) * paths.length) / 100)]!,
    );
    const shortened = (bytes: Buffer): Buffer => bytes.subarray(0, bytes.indexOf("\n", Math.floor(bytes.length * 0.9)));
    github.webhooks.hold();
    await repository.push(Object.fromEntries(changed.map((path) => [path, shortened(files[path]!)])));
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
