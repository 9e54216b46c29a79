/** Grows an organisation by folders of source: how long learning takes, what it stores, what pushes and reviews cost. */

import { execFileSync } from "node:child_process";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Command, Option } from "commander";
import type { Repository } from "../test/fake-github/index.js";
import { corpusPath, readSources } from "./corpora.js";
import { backEnds, cpuSeconds, drained, percentile, sourceWith, withDeployment } from "./faults/deployment.js";
import type { BackEnd, Deployment } from "./faults/deployment.js";
import { printTable, type Row } from "./tables.js";

const pollSeconds = 6;
/** Periodic jobs start up to a quarter of their gap late. */
const auditGapMs = 1500 * pollSeconds;

const program = new Command("bench:training")
  .argument("[folders...]", "inside IFFY_CORPUS; each becomes a repository", ["projects/curl", "projects/qemu"])
  .addOption(new Option("--back-ends <names...>").choices(backEnds).default(["embedded", "redis"]))
  .option("--no-audits", "leave out the audits, which take several times as long as training")
  .parse();
const [folders] = program.processedArgs as [string[]];
const { backEnds: chosen, audits } = program.opts<{ backEnds: BackEnd[]; audits: boolean }>();

for (const backEnd of chosen) {
  const columns = await withDeployment(
    { backEnd, workers: 1, audits, env: { IFFY_POLL_SECONDS: String(pollSeconds) } },
    async (deployment) => {
      const small = await deployment.github.createRepository("acme/small", { files: { "lib.c": sourceWith() } });
      await deployment.github.install("acme");
      await audited(deployment);
      const measured: Record<string, number>[] = [];
      for (const folder of folders) measured.push(await measure(deployment, small, folder));
      return measured;
    },
  );
  const rows = Object.keys(columns[0]!).map((name): Row => [name, ...columns.map((column) => column[name]!)]);
  printTable(`On ${backEnd}, added one after another. Times include the fake GitHub's own.`, ["", ...folders], rows);
}

async function measure(deployment: Deployment, small: Repository, folder: string): Promise<Record<string, number>> {
  const { github, workers } = deployment;
  const worker = workers[0]!;
  const files = readSources(corpusPath(folder));
  const name = `acme/${basename(folder)}`;
  const large = await github.webhooks.silently(() => github.createRepository(name, { files }));

  const reads = (): number[] => [
    github.calls("repos/download-tarball-archive"),
    github.calls("git/get-tree") + github.calls("git/get-blob"),
  ];
  const [startedAt, emptyMb, calls] = [performance.now(), storedMegabytes(deployment), reads()];
  const cpu = [cpuSeconds([worker, deployment.postgres])];
  await large.announce();
  const learnt = (): RegExpExecArray | null =>
    new RegExp(`"time":(\\d+).*"repositoryId":${large.id},.*"lines":(\\d+).*repository learnt`).exec(worker.output);
  let peakBytes = 0;
  const during = await timeReviews(small, async () => {
    peakBytes = Math.max(peakBytes, (await worker.metrics())("process_resident_memory_bytes"));
    return !learnt();
  });
  const [, endedAt, lines] = learnt()!.map(Number) as [number, number, number];
  const seconds = (endedAt - performance.timeOrigin - startedAt) / 1000;
  cpu.push(cpuSeconds([worker, deployment.postgres]));
  await audited(deployment);
  cpu.push(cpuSeconds([worker, deployment.postgres]));
  const [storedMb, downloads] = [
    storedMegabytes(deployment) - emptyMb,
    reads().map((count, index) => count - calls[index]!),
  ];

  const pushes = await timePushes(large, files, deployment);
  await drained(deployment.server);
  const pushMs = (1000 * (cpuSeconds([worker, deployment.postgres]) - cpu[2]!)) / pushes.length;
  const after = await timeReviews(large, (count) => count < 10);
  await audited(deployment);
  return {
    "Lines learnt": lines,
    "Training, s": Math.round(seconds),
    "Lines a second": Math.round(lines / seconds),
    "Training, CPU s of worker and database": Math.round(cpu[1]! - cpu[0]!),
    ...(audits && { "Audit, CPU s": Math.round(cpu[2]! - cpu[1]!) }),
    "Worker's peak memory in training, MB": Math.round(peakBytes / 2 ** 20),
    "Database's growth, MB": storedMb,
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
