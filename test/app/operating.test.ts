import { createHmac } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, jest, test } from "@jest/globals";
import { parse } from "yaml";
import { readConfig } from "../../src/jobs/config.js";
import { packagePath } from "../../src/runtime/package.js";
import { restoreBackup, writeBackup } from "../../src/store/backup.js";
import { openDatabase } from "../../src/store/database.js";
import { keepUp } from "../../src/store/embedded/upkeep.js";
import { placesOf, source, useApp } from "./reviewing.js";
import { createStores } from "./stores.js";
import { allRows } from "./tables.js";

const install = useApp();
const faulty = { "a.c": source("!count > 5") };
const isOnServers = Boolean(process.env.TEST_DATABASE_URL);

describe("webhooks", () => {
  test("only a body signed with the secret is accepted, and a refusal quotes nothing", async () => {
    const { app, github } = await install();
    const sign = (body, secret) => `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    async function post(body: string, headers = {}) {
      const signed = { "x-hub-signature-256": sign(body, github.app.webhookSecret), ...headers };
      const all = { "content-type": "application/json", "x-github-event": "ping", "x-github-delivery": "1", ...signed };
      const response = await fetch(github.webhookUrl, { method: "POST", body, headers: all });
      expect(await response.text()).not.toContain("hush");
      return response.status;
    }
    const body = '{"zen":"hush"}';
    const signatures = [sign(body, "development"), sign("{}", github.app.webhookSecret), "sha256=", "hush", ""];
    for (const signature of signatures) expect(await post(body, { "x-hub-signature-256": signature })).toBe(400);
    expect([await post(body), await post("hush"), await post(body, { "content-type": "text/plain" })]).toEqual([
      200, 400, 415,
    ]);
    expect(await post(body + " ".repeat(25 * 2 ** 20))).toBe(413);
    expect(JSON.stringify(app.logs)).not.toContain("hush");
  });

  test("one that cannot be stored is not acknowledged", async () => {
    const { app, github, open } = await install();
    jest.spyOn(app.running.queues.byLane.get("reviews")!, "add").mockRejectedValueOnce(new Error("no room"));
    const pull = await open(faulty);
    expect([github.webhooks.deliveries.at(-1)!.status, placesOf(pull)]).toEqual([503, []]);
    await app.poll();
    expect(placesOf(pull)).toEqual(["a.c:3"]);
  });
});

describe("what an operator sees", () => {
  test("health, readiness and metrics, which name nothing private", async () => {
    const { app, github, owner, open } = await install({}, { private: true });
    await open({ "hush.c": source("!count > 5") });
    const get = async (path) => (await fetch(app.url + path)).text();
    expect([await get("/healthz"), await get("/readyz")]).toEqual(["ok\n", "ok\n"]);
    const metrics = await get("/metrics");
    for (const series of [
      /^iffy_queue_jobs\{lane="reviews",state="waiting"\} 0$/m,
      /^iffy_queue_oldest_seconds\{lane="reviews"\} 0$/m,
      /^iffy_review_seconds_count [1-9]/m,
      /^iffy_findings_total\{rule="negation-precedence"\} [1-9]/m,
      /^iffy_rate_limit_remaining\{installation="\d+"\} [1-9]/m,
      /^# TYPE iffy_votes_total counter/m,
    ]) {
      expect(metrics).toMatch(series);
    }
    expect(metrics).not.toMatch(new RegExp(`${owner}|hush`));
    const { guid } = github.webhooks.deliveries.findLast(({ event }) => event === "pull_request")!;
    expect(app.logs).toContainEqual(expect.objectContaining({ job: "review", deliveryId: guid }));
  });

  test("no secret, link or source reaches the log when calls fail", async () => {
    const { app, github, owner, settled } = await install();
    for (const route of ["repos/download-tarball-archive", "pulls/create-review", "apps/get-installation"]) {
      github.faults.next(route, "server-error", 4);
    }
    const repo = await github.createRepository(`${owner}/more`, { files: { "a.h": "#define HUSH 1\n" } });
    await settled(repo.openPullRequest({ files: { "a.c": source("!count > HUSH + 5", "!count > 5") } }));
    expect(app.problems().join()).toContain("Server Error");
    const { webhookSecret, clientSecret } = github.app;
    const secrets = new RegExp(`HUSH|count > 5|ghs_|token=|bearer|PRIVATE KEY|${webhookSecret}|${clientSecret}`, "i");
    expect(JSON.stringify(app.logs)).not.toMatch(secrets);
  });

  test.each([
    [{ WEBHOOK_SECRET: "" }, "the App's credentials are incomplete: set WEBHOOK_SECRET"],
    [{ WEBHOOK_SECRET: "development" }, "WEBHOOK_SECRET is Probot's well-known default"],
    [{ PRIVATE_KEY: "hush" }, "the private key is not valid"],
    [{ DATABASE_URL: "mysql://me:hush@db" }, "DATABASE_URL: expected a postgres:// URL"],
    [{ REDIS_URL: "hush" }, "REDIS_URL: expected a redis://"],
    [{ PORT: "hush" }, "PORT: expected a port number"],
  ])("%j is refused by name", (change, message) => {
    const read = () => readConfig({ APP_ID: "1", PRIVATE_KEY: "hush", WEBHOOK_SECRET: "hush", ...change });
    expect(read).toThrow(message);
    expect(read).not.toThrow("hush");
  });

  test("Compose publishes the server alone, and has no password of its own", () => {
    const text = readFileSync(packagePath("docker-compose.yml"), "utf8");
    const { services } = parse(text, { merge: true });
    expect(Object.keys(services).filter((name) => services[name].ports)).toEqual(["server"]);
    expect(text).not.toMatch(/PASSWORD:-|PASSWORD: [^$]/);
  });
});

describe("the stores", () => {
  test("a backup holds every row, and is read back only whole and into an empty database", async () => {
    const { app, open } = await install({ "é.h": '#define A "\\\\ \\" é"\n' });
    const pull = await open(faulty);
    pull.react(pull.comments[0]!, "maintainer", "-1");
    await app.poll();
    // With servers, the rows go from Postgres to the embedded database, and from there to Postgres.
    const hops = [await createStores({}), ...(isOnServers ? [await createStores()] : [])];
    const path = join(app.stores.where.dataDirectory, "backup");
    const rows = await allRows(app.database);
    await writeBackup(app.database, path);
    expect(statSync(path).mode & 0o077).toBe(0);

    for (const { where, remove } of hops) {
      writeFileSync(`${path}.cut`, readFileSync(path).subarray(0, -4));
      await expect(restoreBackup(where, `${path}.cut`)).rejects.toThrow("cannot read the backup");
      await restoreBackup(where, path);
      await expect(restoreBackup(where, path)).rejects.toThrow("the database is not empty");
      const restored = await openDatabase(where);
      expect(await allRows(restored)).toEqual(rows);
      const isAhead =
        "SELECT nextval(pg_get_serial_sequence('findings', 'id')) > (SELECT max(id) FROM findings) AS yes";
      expect(await restored.query(isAhead)).toEqual([{ yes: true }]);
      await writeBackup(restored, path);
      await restored.close();
      await remove();
    }
  });

  if (!isOnServers) {
    test("the embedded database uses the space of old rows and old log again", async () => {
      const { database } = (await install()).app;
      await database.query("CREATE TABLE churn AS SELECT generate_series(1, 5000) AS id");
      const sizes: number[] = [];
      for (let round = 0; round < 8; round++) {
        await database.query("UPDATE churn SET id = id + 1");
        await database.query("SELECT pg_logical_emit_message(true, '', repeat('x', 10000000))");
        await keepUp((sql) => database.query(sql));
        sizes.push((await database.query<{ size: number }>("SELECT pg_relation_size('churn') AS size"))[0]!.size);
      }
      await database.query("DROP TABLE churn");
      expect(sizes.at(-1)).toBeLessThanOrEqual(sizes[0]! * 1.1);
      const isLogCut = "SELECT pg_current_wal_lsn() - redo_lsn < 7e7 AS yes FROM pg_control_checkpoint()";
      expect(await database.query(isLogCut)).toEqual([{ yes: true }]);
    });
  } else {
    test("several processes can migrate at once", async () => {
      const stores = await createStores();
      const databases = await Promise.all(Array.from({ length: 5 }, () => openDatabase(stores.where)));
      await Promise.all(databases.map((database) => database.openQueuePool()));
      expect(await databases[0]!.query("SELECT name FROM migrations GROUP BY name HAVING count(*) > 1")).toEqual([]);
      await Promise.all(databases.map((database) => database.close()));
      await stores.remove();
    });

    test("a review outlives the loss of every connection to Postgres", async () => {
      const { app, github, open } = await install();
      const cutAll = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() ORDER BY pid = pg_backend_pid()`;
      github.faults.before("pulls/list-files", () => app.database.query(cutAll).catch(() => {}));
      expect(placesOf(await open(faulty))).toEqual(["a.c:3"]);
    });

    test("what an emptied Redis held is found again", async () => {
      const { app, repo } = await install();
      await app.restart({ workers: false });
      const pull = await repo.openPullRequest({ files: faulty });
      await app.stores.emptyRedis();
      await app.restart();
      await app.idle();
      expect(placesOf(pull)).toEqual([]);
      await app.poll();
      expect(placesOf(pull)).toEqual(["a.c:3"]);
    });
  }
});
