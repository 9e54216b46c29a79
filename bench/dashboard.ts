/** How fast each page of the built server answers, for someone who may see every one of many findings. */

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Command, Option } from "commander";
import { rules } from "../src/core/rules/index.js";
import { openDatabase } from "../src/store/database.js";
import { fieldOf, signIn } from "../test/app/visitor.js";
import { writeHistory } from "./dashboard/history.js";
import { backEnds, drained, percentile, sourceWith, withDeployment } from "./deployment.js";
import type { BackEnd, Deployment } from "./deployment.js";
import { printTable, type Row } from "./tables.js";

const options = new Command("bench:dashboard")
  .option("--findings <count>", "in one installation", Number, 100_000)
  .option("--requests <count>", "for each page", Number, 20)
  .addOption(new Option("--back-ends <names...>").choices(backEnds).default(["embedded", "postgres"]))
  .parse()
  .opts<{ findings: number; requests: number; backEnds: BackEnd[] }>();

const repositoryCount = 20;
/** Each sets off a refinement, which the next has to wait for. */
const voteCount = 3;
const pages = {
  "Overview, 30 days": "overview",
  "Overview, 52 weeks": "overview?range=year",
  Findings: "findings",
  "Findings, all, newest first": "findings?source=all&status=any&order=newest",
  "Findings, the middle page": `findings?source=all&status=any&page=${Math.ceil(options.findings / 50)}`,
  "Findings, by rule and path": `findings?source=all&rule=${rules[0]!.name}&path=module7`,
  "Findings, dismissed": "findings?source=all&status=dismissed",
  "One finding": "findings/3",
  Learnt: "learnt",
  Export: "learnt/export",
  Patterns: "patterns?condition=count>1||!size>2",
};

for (const backEnd of options.backEnds) {
  const rows = await withDeployment({ backEnd, workers: 1, env: { IFFY_POLL_SECONDS: "86400" } }, measure);
  printTable(
    `${backEnd}: ${options.findings.toLocaleString("en")} findings, ${options.requests} requests for each page, in ms`,
    ["Page", "First", "p50", "p95", "Server's CPU"],
    rows,
  );
}

async function measure(deployment: Deployment): Promise<Row[]> {
  const { github, server } = deployment;
  await fill(deployment);
  const visitor = await signIn({ app: server, github }, "maintainer");

  async function time(
    name: string,
    request: (count: number) => Promise<{ status: number }>,
    requests = options.requests,
  ): Promise<Row> {
    const times: number[] = [];
    let cpuSeconds = 0;
    while (times.length < requests) {
      await drained(server, 1);
      cpuSeconds -= (await server.metrics())("process_cpu_seconds_total");
      const startedAt = performance.now();
      const { status } = await request(times.length);
      times.push(performance.now() - startedAt);
      cpuSeconds += (await server.metrics())("process_cpu_seconds_total");
      if (status !== 200) throw new Error(`${name} answered with status ${status}`);
    }
    const cpuMs = Math.round((1000 * cpuSeconds) / times.length);
    return [name, Math.round(times[0]!), percentile(times, 0.5), percentile(times, 0.95), cpuMs];
  }

  const rows: Row[] = [];
  for (const [name, path] of Object.entries(pages)) rows.push(await time(name, () => visitor.get(`/acme/${path}`)));
  const token = fieldOf((await visitor.get("/acme/patterns")).html, "token");
  const vote = async (count: number): Promise<{ status: number }> => {
    const fields = { token, vote: "down", next: "/acme/findings" };
    const answer = await visitor.post(`/acme/findings/${count + 1}/vote`, fields);
    return answer.location ? visitor.get(answer.location) : answer;
  };
  rows.push(await time(`A vote and the list after it, ${voteCount} times`, vote, voteCount));
  await drained(server);
  const waits = await waitsDuring(deployment, vote(voteCount));
  console.log(`\nThe longest wait for /healthz while a vote is learnt from: ${percentile(waits, 1)} ms`);
  return rows;
}

async function waitsDuring({ server }: Deployment, work: Promise<unknown>): Promise<number[]> {
  const waits: number[] = [];
  const ended = work.then(() => drained(server)).then(() => true);
  while (!(await Promise.race([ended, sleep(5, false)]))) {
    const startedAt = performance.now();
    await server.get("/healthz");
    waits.push(performance.now() - startedAt);
  }
  return waits;
}

async function fill({ github, server, directory, postgres }: Deployment): Promise<void> {
  const repositoryIds: number[] = [];
  while (repositoryIds.length < repositoryCount) {
    const files = { "lib.c": sourceWith() };
    repositoryIds.push((await github.createRepository(`acme/lib${repositoryIds.length}`, { files, private: true })).id);
  }
  const { id: installationId } = await github.install("acme");
  const visitor = await signIn({ app: server, github }, "maintainer");
  const audited = async (): Promise<number | undefined> =>
    (await visitor.get("/acme/overview")).text.match(/\bDone\b/g)?.length;
  await github.until(async () => (await audited()) === repositoryCount, 300_000);
  await drained(server);
  // Only one process can open the embedded database.
  await server.stop();
  const database = await openDatabase({ databaseUrl: postgres?.url, dataDirectory: join(directory, "data") });
  await writeHistory(database, { installationId, repositoryIds, findings: options.findings });
  await database.close();
  await server.start();
}
