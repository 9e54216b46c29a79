import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "@jest/globals";
import { packagePath } from "../../src/runtime/package.js";
import { openDatabase } from "../../src/store/database.js";
import { placesOf, source, useApp } from "./reviewing.js";
import { freePort, runIffy, Service } from "./service.js";
import { createStores } from "./stores.js";

const install = useApp();
const faulty = { "a.c": source("!count > 5") };

let service: Service | undefined;
afterEach(() => service?.stop("SIGKILL"));

/** Hands the App's stores and webhooks to a process of its own. */
async function handOver({ app, github }, more = {}) {
  await app.stop();
  const port = await freePort();
  const env = { ...github.env, ...app.stores.env, HOST: "127.0.0.1", PORT: String(port), ...more };
  service = await new Service([], env, port, packagePath("test/app/fragile-serve.mjs")).start();
  github.webhookUrl = `${service.url}/api/github/webhooks`;
  return service;
}

test("a worker that is killed between posting a review and recording it repeats nothing", async () => {
  const { app, github, repo } = await install();
  const doomed = await handOver({ app, github });
  github.faults.after("pulls/create-review", () => doomed.stop("SIGKILL"));
  const pull = await repo.openPullRequest({ files: faulty });
  await doomed.exited;
  app.advanceClock(60_000);
  await app.start({ timing: { stalledMs: 1000 } });
  await github.until(() => pull.checkRun);
  await app.idle();
  expect([placesOf(pull), pull.reviews.length, pull.checkRuns.length]).toEqual([["a.c:3"], 1, 1]);
});

test("SIGTERM lets the review that has begun finish", async () => {
  const { app, github, repo } = await install();
  const stopping = await handOver({ app, github });
  github.faults.before("pulls/list-files", () => {
    stopping.child.kill("SIGTERM");
    return github.until(() => stopping.output.includes("iffy is stopping"));
  });
  const pull = await repo.openPullRequest({ files: faulty });
  expect(await stopping.exited).toBe(0);
  expect([placesOf(pull), pull.checkRun?.status]).toEqual([["a.c:3"], "completed"]);
  await app.start();
});

if (!process.env.TEST_DATABASE_URL) {
  test("a webhook is acknowledged only once it is synced to disk, and a full disk loses nothing", async () => {
    const { app, github, repo } = await install();
    const fragile = await handOver({ app, github }, { NO_WORKERS: "1" });
    const flag = (name) => join(app.stores.where.dataDirectory, name);
    const statuses: number[] = [];
    async function open() {
      await repo.openPullRequest({ files: faulty });
      statuses.push(github.webhooks.deliveries.at(-1)!.status);
    }

    await github.until(() => fragile.output.includes("iffy is running"));
    fragile.output = "";
    await open();
    await github.until(() => /log synced\n[^]*"event":"pull_request".*webhook accepted/.test(fragile.output));

    writeFileSync(flag("nearly-full"), "");
    await open();
    expect((await fragile.get("/readyz")).status).toBe(503);
    expect(fragile.output).toContain("is full: iffy waits until 32 MB are free");
    rmSync(flag("nearly-full"));
    await open();

    writeFileSync(flag("full"), "");
    await open();
    expect(await fragile.exited).toBe(2);
    expect(fragile.output).toContain("the embedded database failed");
    expect(statuses).toEqual([200, 503, 200, 0]);

    await app.start();
    await app.idle();
    expect(repo.pulls.map((pull) => pull.comments.length)).toEqual([1, 0, 1, 0]);
    await app.poll();
    expect(repo.pulls.map((pull) => pull.comments.length)).toEqual([1, 1, 1, 1]);
  });

  test("iffy backup replaces a backup and nothing else, and names a path that it cannot write", async () => {
    const stores = await createStores();
    await (await openDatabase(stores.where)).close();
    const path = (name) => join(stores.where.dataDirectory, name);
    const backUp = (name) => runIffy(["backup", path(name)], stores.env);
    writeFileSync(path("key.pem"), "irreplaceable");
    expect((await backUp("key.pem")).output).toContain("key.pem is not a backup, so it was not overwritten");
    expect(readFileSync(path("key.pem"), "utf8")).toBe("irreplaceable");
    expect((await backUp("none/backup")).output).toContain("none/backup: no such file or directory");
    expect([(await backUp("backup")).code, (await backUp("backup")).code]).toEqual([0, 0]);
    await stores.remove();
  });

  test("with nothing set it starts, says what to do next, and keeps a second process out", async () => {
    const stores = await createStores();
    service = await Service.listening("serve", stores.env);
    const second = await runIffy(["serve"], { ...stores.env, PORT: "0" });
    expect(second).toEqual({ code: 2, output: expect.stringMatching(/^iffy: another iffy process is using/) });
    expect(await service.get("/readyz")).toEqual({ status: 503, text: "The App has no credentials yet\n" });
    expect(await service.stop()).toBe(0);
    expect(service.output).toContain(`${service.url}/setup`);
    await stores.remove();
  });
}
