/** One server, from its first start to a working App; then what `iffy doctor` says as each part of it breaks. */
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { chmod, readdir, readFile, stat } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { diagnose } from "../../src/cli/doctor/diagnose.js";
import { createLog } from "../../src/jobs/log.js";
import { saveCredentials, watchCredentials } from "../../src/web/setup/saved-credentials.js";
import { startHarness, type Harness } from "./harness.js";
import { fieldOf, signIn, Visitor } from "./visitor.js";

const noCredentials = { APP_ID: undefined, PRIVATE_KEY: undefined, WEBHOOK_SECRET: undefined };
let harness: Harness;
let app: Harness["app"];
let github: Harness["github"];
let visitor: Visitor;
let link: string;

beforeAll(async () => {
  ({ app, github } = harness = await startHarness({ env: noCredentials }));
  visitor = new Visitor(app.url);
  link = app.running.setupUrl!;
});
afterAll(() => app.close());

const savedPath = () => join(app.stores.where.dataDirectory, "credentials.json");

async function answer(fields: Record<string, string> = {}) {
  const token = new URL(link).searchParams.get("token")!;
  const page = await visitor.post("/setup", { token, github: github.url, publicUrl: app.url, ...fields });
  const action = /<form method="post" action="([^"]*)"/.exec(page.html)?.[1] ?? "";
  return { ...page, action, manifest: JSON.parse(fieldOf(page.html, "manifest") || "{}") };
}

/** The address to which GitHub sends the browser back. */
async function register(action: string, manifest: object) {
  const review = await visitor.post(action, { manifest: JSON.stringify(manifest) });
  return new URL((await visitor.post(action, { pending: fieldOf(review.html, "pending") })).location);
}

async function problems(env: Record<string, string | undefined> = {}) {
  const found: string[] = [];
  const variables = { ...app.stores.env, HOST: "127.0.0.1", PORT: new URL(app.url).port, ...env };
  for await (const { outcome, name, detail, fix } of diagnose(variables)) {
    if (outcome !== "ok") found.push(`${outcome} ${name}: ${detail} => ${fix}`);
  }
  return found;
}

describe("set-up", () => {
  test("without the link there is no form, and an App registered elsewhere is not taken", async () => {
    for (const path of ["/", "/setup", "/setup?token=guess"]) {
      expect((await visitor.get(path)).text).toContain("Open the one-time link");
    }
    expect((await answer({ token: "" })).status).toBe(403);
    const { action, manifest } = await answer();
    const back = await register(action, manifest);
    back.searchParams.set("state", "guess");
    expect((await visitor.get(back.href)).status).toBe(403);
    expect(github.calls("apps/create-from-manifest")).toBe(0);
    expect(await problems()).toEqual([expect.stringMatching(/^failure Credentials: none .* open the link/)]);
  });

  test("the form starts from this server's addresses, and keeps a wrong answer beside its cause", async () => {
    const { html } = await visitor.get(link);
    expect([fieldOf(html, "publicUrl"), fieldOf(html, "github")]).toEqual([app.url, github.url]);
    const page = await answer({ organisation: "acme/../x", publicUrl: `${app.url}/iffy`, github: "ftp://x" });
    expect(page.status).toBe(400);
    expect(fieldOf(page.html, "organisation")).toBe("acme/../x");
    expect(page.text).toMatch(/letters, digits.*without a path.*http or https/);
  });

  test.each(["@acme", "https://github.com/acme/lib", "https://github.com/orgs/acme/people"])(
    "%s is read as the organisation's name",
    async (organisation) => {
      expect((await answer({ organisation })).html).toContain("/organizations/acme/settings/apps/new");
    },
  );

  test("the manifest is app.yml, for a person or an organisation", async () => {
    expect((await answer()).action).toContain(`${github.url}/settings/apps/new?state=`);
    const { action, manifest, text } = await answer({ organisation: "acme" });
    expect(action).toContain(`${github.url}/organizations/acme/settings/apps/new?state=`);
    expect(manifest).toMatchObject({
      public: false,
      default_permissions: github.app.permissions,
      hook_attributes: { url: `${app.url}/api/github/webhooks` },
      callback_urls: [`${app.url}/login/callback`],
    });
    expect(text).not.toContain("receive webhooks");
  });

  test("an address that cannot receive webhooks is called so, and is not registered for them", async () => {
    const local = await answer({ github: "github.com" });
    expect(local.text).toContain("This address cannot receive webhooks. 127.0.0.1 means “this computer”");
    expect(local.manifest.hook_attributes.active).toBe(false);

    const other = createServer((_, response) => response.end("It works!"));
    await once(other.listen(0, "127.0.0.1"), "listening");
    const publicUrl = `http://127.0.0.1:${(other.address() as AddressInfo).port}`;
    expect((await answer({ publicUrl })).text).toMatch(/does not seem to receive webhooks.*another server answered/);
    other.close().closeAllConnections();
    expect((await answer({ publicUrl })).text).toMatch(/does not seem to receive webhooks.*got no answer/);
  });

  test("a code that GitHub does not know is explained, and set-up stays open", async () => {
    const state = new URL((await answer()).action).searchParams.get("state");
    expect((await visitor.get(`/setup/finish?state=${state}&code=stale`)).text).toContain("lasts an hour");
    expect((await visitor.get(link)).status).toBe(200);
  });

  test("registering saves the keys for their owner alone, ends the link, and needs no restart", async () => {
    const stop = new AbortController();
    const worker = new Promise((resolve) => {
      const context = { log: createLog("silent"), stopping: stop.signal };
      watchCredentials(app.stores.where.dataDirectory, async (credentials) => resolve(credentials), context);
    });
    const { action, manifest } = await answer({ organisation: "acme" });
    const back = await register(action, manifest);
    const { location } = await visitor.get(back.href);
    expect(location).toBe(`${github.url}/apps/iffy-acme/installations/new`);
    expect((await stat(savedPath())).mode & 0o777).toBe(0o600);
    expect((await visitor.get(link)).status).toBe(404);
    expect(await problems()).toEqual([
      expect.stringContaining(`not installed anywhere => Install it at ${location}`),
      expect.stringMatching(/^warning Deliveries: none/),
    ]);

    await github.createRepository("acme/lib", { files: { "a.c": "int a;\n" } });
    const installed = await visitor.post(location, { account: "acme" });
    expect((await visitor.get(installed.location)).location).toBe("/login");
    await app.idle();
    expect((await (await signIn(harness, "maintainer")).get("/acme/overview")).text).toContain("lib");
    expect(await worker).toMatchObject({ appId: github.app.id, apiUrl: github.apiUrl, publicUrl: app.url });
    expect(JSON.stringify(app.logs)).not.toMatch(/PRIVATE KEY|token=|code=/);
  });

  test("saved keys are never replaced", async () => {
    const saved = await readFile(savedPath(), "utf8");
    const { dataDirectory } = app.stores.where;
    await expect(saveCredentials(dataDirectory, { ...JSON.parse(saved), appId: 1 })).rejects.toMatchObject({
      code: "EEXIST",
    });
    expect(await readFile(savedPath(), "utf8")).toBe(saved);
    expect((await readdir(dataDirectory)).filter((name) => name.startsWith("credentials"))).toHaveLength(1);
  });
});

describe("iffy doctor", () => {
  const only = (pattern: RegExp) => [expect.stringMatching(pattern)];

  test("finds nothing wrong with a working App", async () => {
    expect(await problems()).toEqual([]);
  });

  test("names the fix for wrong credentials", async () => {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const PRIVATE_KEY = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
    expect(await problems({ ...github.env, PRIVATE_KEY })).toEqual(only(/^failure Credentials.*private key.*clock/));
    expect(await problems({ APP_ID: "1" })).toEqual(only(/^failure Environment.*WEBHOOK_SECRET/));
    expect(await problems({ ...github.env, GITHUB_CLIENT_SECRET: "x" })).toEqual(only(/^failure Sign-in/));
    expect(await problems({ ...github.env, GITHUB_CLIENT_ID: "" })).toEqual(only(/^warning Sign-in.*dashboard is off/));
    await chmod(savedPath(), 0o644);
    expect(await problems()).toEqual(only(/^failure Credentials.*chmod 600/));
    await chmod(savedPath(), 0o600);
  });

  test("tells what the App lacks from what an installation has not accepted", async () => {
    const installation = github.installations[0]!;
    github.app.permissions.checks = installation.permissions.checks = "read";
    github.app.events = github.app.events.filter((event) => event !== "push");
    expect(await problems()).toEqual(only(/lacks checks: write, the push event => .*iffy-acme\/permissions/));
    github.app.permissions.checks = "write";
    github.app.events.push("push");
    expect(await problems()).toEqual(only(/acme has not granted checks: write => An owner accepts/));
    await installation.acceptPermissions();
    await installation.suspend();
    expect(await problems()).toEqual(only(/acme has suspended the App => Unsuspend/));
    await installation.unsuspend();
  });

  test("reads the cause of failed deliveries from their status", async () => {
    const repository = github.findRepository("acme/lib")!;
    await github.webhooks.dropping(() => repository.push({ "a.c": "int b;\n" }));
    expect(await problems()).toEqual(only(/^failure Deliveries: 1 of .* => Start iffy/));
    const { webhookSecret } = github.app;
    github.app.webhookSecret = "another";
    await repository.push({ "a.c": "int c;\n" });
    expect(await problems()).toEqual(only(/^failure Deliveries: 2 of .* => Set the webhook's secret/));
    github.app.webhookSecret = webhookSecret;
    await repository.push({ "a.c": "int d;\n" });
    expect(await problems()).toEqual(only(/^warning Deliveries: 2 of .* Later ones arrived/));
    for (const lost of github.webhooks.deliveries.filter(({ status }) => status !== 200)) {
      await github.webhooks.deliver(lost, true);
    }
    expect(await problems()).toEqual([]);
  });

  test("finds a queue that no worker serves, and stores that cannot be reached", async () => {
    await app.idle();
    await app.restart({ workers: false });
    await app.running.queues.byLane.get("reviews")!.add("review", { data: {} }, { timestamp: Date.now() - 120_000 });
    const { host } = new URL(app.url);
    const env = { IFFY_PUBLIC_URL: app.url };
    await app.stop();
    github.webhookUrl = `${app.url}/api/github/webhooks`;
    expect(await problems(env)).toEqual(only(/^failure Queue: no worker .* reviews .* => Start `iffy worker`/));
    expect(await problems({ ...env, REDIS_URL: `redis://${host}` })).toEqual(only(/^failure Queue.*=> .*REDIS_URL/));
    const DATABASE_URL = `postgres://iffy:hush@${host}/iffy`;
    expect(await problems({ ...env, DATABASE_URL })).toEqual(only(/^failure Database(?!.*hush).*=> .*DATABASE_URL/));
  });
});
