/** The whole App in this process, beside a fake GitHub that it hears from through signed webhooks only. */
import { setTimeout as sleep } from "node:timers/promises";
import { readConfig, type Timing } from "../../src/jobs/config.js";
import { jobs } from "../../src/jobs/index.js";
import { createLog } from "../../src/jobs/log.js";
import { startApp, type App } from "../../src/web/app.js";
import { FakeGitHub } from "../fake-github/index.js";
import { createStores, type Stores } from "./stores.js";

interface Options {
  /** Over the fake's variables. `undefined` unsets one. */
  env?: Record<string, string | undefined>;
  timing?: Partial<Timing>;
  workers?: boolean;
}

/** Starting takes seconds, so share one in a file and give each test an account of its own. */
export async function startHarness(options: Options = {}) {
  const github = await FakeGitHub.start();
  const app = new TestApp(github, await createStores(), options);
  await app.start();
  return { app, github };
}

export type Harness = Awaited<ReturnType<typeof startHarness>>;

class TestApp {
  /** Every line logged, at every level. */
  readonly logs: { level: number; msg: string; [field: string]: unknown }[] = [];
  running!: App;
  private clockOffsetMs = 0;

  constructor(
    private readonly github: FakeGitHub,
    readonly stores: Stores,
    private readonly options: Options,
  ) {}

  get url() {
    return this.running.url;
  }

  get database() {
    return this.running.database;
  }

  get context() {
    return this.running.context!;
  }

  async start(changes: Options = {}) {
    const { env, timing, workers = true } = { ...this.options, ...changes };
    const config = readConfig({ ...this.github.env, ...this.stores.env, HOST: "127.0.0.1", PORT: "0", ...env });
    const github = { writeGapMs: 0, backOffMs: 20, ...timing?.github };
    config.timing = { ...config.timing, retryMs: 5, manualPolls: true, ...timing, github };
    const log = createLog("trace", { write: (line) => this.logs.push(JSON.parse(line)) });
    const now = () => new Date(Date.now() + this.clockOffsetMs);
    this.running = await startApp({ config, log, serves: "everything", workers, now });
    this.github.webhookUrl = `${this.url}/api/github/webhooks`;
  }

  /** Until `start`, deliveries fail. */
  async stop() {
    this.github.webhookUrl = "";
    await this.running.close();
  }

  async restart(changes: Options = {}) {
    await this.stop();
    await this.start(changes);
  }

  /** Waits until no job is running or due within five seconds, which covers every retry. */
  async idle(timeoutMs = 100_000) {
    let last = "";
    for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(15)) {
      // A job can add another to a lane that was just counted, so nothing may have ended between two empty counts.
      const activity = JSON.stringify([await this.running.metrics.jobs.get(), this.github.webhooks.deliveries.length]);
      const isEmpty = await this.isEmpty();
      if (isEmpty && activity === last) return;
      last = isEmpty ? activity : "";
    }
    throw new Error(`The App is still busy. Its last problems:\n${this.problems().slice(-5).join("\n")}`);
  }

  /** Periodic jobs run only when this is called, unless `timing.manualPolls` is false. */
  async poll() {
    for (const job of jobs) if (job.everySeconds) await this.context.queue.add(job, {});
    await this.idle();
  }

  /** Moves the App's clock and GitHub's. */
  advanceClock(ms: number) {
    this.clockOffsetMs += ms;
    this.github.advanceClock(ms);
  }

  /** The warnings and errors logged so far. */
  problems() {
    return this.logs.filter(({ level }) => level >= 40).map((line) => JSON.stringify(line));
  }

  /** Closes the fake GitHub too. */
  async close() {
    await this.stop();
    await this.stores.remove();
    await this.github.close();
  }

  private async isEmpty() {
    for (const queue of this.running.queues.byLane.values()) {
      const { waiting, active, delayed } = await queue.getJobCounts("waiting", "active", "delayed");
      if (waiting || active) return false;
      if (delayed && (await queue.getDelayed()).some((job) => !job || job.delay <= 5000)) return false;
    }
    return true;
  }
}
