/** iffy as it is deployed: the built command, with its usual waits, beside a fake GitHub. */

import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findAuditsJob } from "../src/jobs/audit/jobs.js";
import { openDatabase, type Where } from "../src/store/database.js";
import { saveMark } from "../src/store/schedules.js";
import { Service, type Environment } from "../test/app/service.js";
import { FakeGitHub, type PullRequest, type Repository } from "../test/fake-github/index.js";
import { sum } from "./tables.js";
import { makeSharedDirectory, startPostgres, startRedis, type Store } from "./stores.js";

/** "postgres" has its queue in the database; "redis" is Postgres and Redis. */
export const backEnds = ["embedded", "postgres", "redis"] as const;
export type BackEnd = (typeof backEnds)[number];

export interface Deployment {
  github: FakeGitHub;
  directory: string;
  server: Service;
  /** On the embedded database, the server itself. */
  workers: Service[];
  postgres?: Store;
  redis?: Store;
}

export async function withDeployment<Result>(
  { backEnd, workers, env, audits = true }: { backEnd: BackEnd; workers: number; env: Environment; audits?: boolean },
  work: (deployment: Deployment) => Promise<Result>,
): Promise<Result> {
  const directory = makeSharedDirectory();
  const github = await FakeGitHub.start();
  const services: Service[] = [];
  let postgres: Store | undefined, redis: Store | undefined;
  function cleanUp(): void {
    for (const service of services) service.child.kill("SIGKILL");
    for (const store of [postgres, redis]) store?.child.kill("SIGQUIT");
    rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  }
  process.once("exit", cleanUp);
  try {
    postgres = backEnd === "embedded" ? undefined : await startPostgres(directory);
    redis = backEnd === "redis" ? await startRedis(directory) : undefined;
    const stores = { IFFY_DATA_DIR: join(directory, "data"), DATABASE_URL: postgres?.url, REDIS_URL: redis?.url };
    mkdirSync(stores.IFFY_DATA_DIR);
    if (!audits) await putOffAudits({ databaseUrl: postgres?.url, dataDirectory: stores.IFFY_DATA_DIR });
    const all = { ...github.env, ...stores, ...env };
    const start = async (command: "serve" | "worker", ...options: string[]): Promise<Service> => {
      const service = await Service.listening(command, all, ...options);
      services.push(service);
      return service;
    };
    // All at once, so that they migrate at once.
    const [server, ...others] = await Promise.all([
      postgres ? start("serve", "--no-workers") : start("serve"),
      ...Array.from({ length: postgres ? workers : 0 }, () => start("worker")),
    ]);
    github.webhookUrl = `${server.url}/api/github/webhooks`;
    return await work({ github, directory, server, workers: postgres ? others : [server], postgres, redis });
  } finally {
    process.off("exit", cleanUp);
    cleanUp();
    await github.close();
  }
}

async function putOffAudits(where: Where): Promise<void> {
  const database = await openDatabase(where);
  await saveMark(database, findAuditsJob.name, new Date("2999")).finally(() => database.close());
}

/** An organisation for each installation, with a repository whose git objects they share. */
export async function installMany(
  github: FakeGitHub,
  count: number,
  files: Record<string, string>,
): Promise<Repository[]> {
  const origin = await github.createRepository("origin/lib", { files });
  const repositories: Repository[] = [];
  for (let index = 0; index < count; index++) {
    repositories.push(await origin.fork(`org${index}/lib`));
    await github.install(`org${index}`);
  }
  return repositories;
}

/** One of a series of pull requests that go round the repositories. One in seven has a fault. */
export function openNumbered(repositories: Repository[], index: number): Promise<PullRequest> {
  const files = { "lib.c": sourceWith(`${index % 7 === 0 ? "!" : ""}count > ${index + 2}`) };
  return repositories[index % repositories.length]!.openPullRequest({ files });
}

/** Waits until the server sees no job in any queue, twice running. */
export async function drained(server: Service, gapMs = 250): Promise<void> {
  for (let empty = 0; empty < 2; await sleep(gapMs)) {
    if (!server.isRunning) throw new Error(`The server has ended:\n${server.output.slice(-2000)}`);
    const { text } = await server.get("/metrics");
    empty = /^iffy_queue_jobs/m.test(text) && !/^iffy_queue_jobs.* [1-9]\d*$/m.test(text) ? empty + 1 : 0;
  }
}

/** Used so far by these processes and their children, alive or not. It reads Linux's /proc. */
export function cpuSeconds(processes: (Service | Store | undefined)[]): number {
  function ticksOf(pid: string): number {
    try {
      const times = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ").slice(11, 15);
      const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
      return sum(times, Number) + sum(children, ticksOf);
    } catch (error) {
      // A child has just ended.
      if (!existsSync(`/proc/${pid}`)) return 0;
      throw error;
    }
  }
  return sum(processes, (one) => (one ? ticksOf(String(one.child.pid)) : 0)) / 100;
}

export function percentile(values: readonly number[], share: number): number {
  return Math.round(values.toSorted((one, other) => one - other)[Math.ceil(share * values.length) - 1] ?? NaN);
}

/** A file of 40 functions, with one more for each condition given. That of `conditions[index]` is on `lineOf(index)`. */
export function sourceWith(...conditions: string[]): string {
  const usual = Array.from({ length: 40 }, (_, index) => `count > ${index} && size != 0`);
  const define = (condition: string, index: number): string =>
    `int step${index}(int count, int size)\n{\n  if (${condition})\n    return 1;\n  return 0;\n}\n\n`;
  return [...usual, ...conditions].map(define).join("");
}

export function lineOf(index: number): number {
  return 7 * (40 + index) + 3;
}
