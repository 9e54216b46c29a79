/** The audit and the dashboard, over HTTP. test/browser goes through the same pages in Chromium. */
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { parse } from "yaml";
import { auditJob, findAuditsJob } from "../../src/jobs/audit/jobs.js";
import type { Files } from "../fake-github/index.js";
import { startHarness, type Harness } from "./harness.js";
import { fieldOf, signIn, Visitor } from "./visitor.js";

let harness: Harness;
let app: Harness["app"];
let github: Harness["github"];
let accounts = 0;

beforeAll(async () => {
  ({ app, github } = harness = await startHarness());
});
afterAll(() => app.close());

const fn = (name: string, condition: string) =>
  `int ${name}(int n, int k)\n{\n  if (${condition})\n    return 1;\n  return 0;\n}\n`;

async function settle() {
  await app.idle();
  await app.context.queue.add(findAuditsJob, {});
  await app.idle();
}

/** An organisation with private repositories, audited, and a maintainer who has access to nothing else. */
async function install(repositories: Record<string, Files>) {
  const owner = `org${++accounts}`;
  const login = `${owner}-owner`;
  const made = [];
  for (const [name, files] of Object.entries(repositories)) {
    made.push(await github.createRepository(`${owner}/${name}`, { files, private: true }));
    made.at(-1).grant(login, "admin");
  }
  const installation = await github.install(owner);
  await settle();
  const maintainer = await signIn(harness, login);
  async function list(query = "status=any") {
    const { html } = await maintainer.get(`/${owner}/findings?${query}`);
    const entries = html.matchAll(/id="finding-(\d+)".*?badge \w+">(\w+)<.*?<\/b> (.*?)<\/a>/g);
    return [...entries].map(([, id, status, place]) => ({ id, status, place }));
  }
  const statuses = async (query?: string) =>
    (await list(query)).map(({ place, status }) => `${place} ${status}`).sort();
  return { owner, login, installation, repository: made[0]!, repositories: made, maintainer, list, statuses };
}

describe("the audit", () => {
  test("shows existing faults with their code, posts nothing, and follows the branch", async () => {
    const ignored = fn("c", "!n > 3").replace("  if", "  // iffy-ignore\n  if");
    const { owner, repository, maintainer, list, statuses } = await install({
      lib: {
        ...Object.fromEntries("abcdef".split("").map((name, at) => [`${name}.c`, fn(name, `!n > ${at + 1}`)])),
        "clean.c": fn("clean", "n > 5"),
        "third_party/z.c": fn("z", "!n > 9"),
      },
    });
    expect(await statuses()).toEqual("abcdef".split("").map((name) => `${name}.c:3 Open`));
    const [first] = await list("path=a.c");
    const { html } = await maintainer.get(`/${owner}/findings/${first!.id}`);
    expect(html).toContain('data-line="1">int a(int n, int k)<');
    expect(html).toContain("  if (<mark>!n > 1</mark>)");
    expect(html).toContain(`${github.url}/${owner}/lib/blob/${repository.head()}/a.c#L3`);

    const downloads = () => github.calls("git/get-blob") + github.calls("repos/download-tarball-archive");
    await repository.push({ "a.c": fn("a", "n <= 1") });
    await app.idle();
    const before = downloads();
    await settle();
    expect(downloads() - before).toBe(1);
    await repository.push({
      "b.c": null,
      "c.c": ignored,
      "d.c": null,
      "moved.c": fn("d", "!n > 4"),
      "e.c": `\n${fn("renamed", "!n > 5")}`,
    });
    await repository.push({ ".github/iffy.yml": "ignore: [f.c]\n" });
    await settle();
    const expected = [
      "a.c:3 Fixed",
      "b.c:3 Fixed",
      "c.c:3 Silenced",
      "e.c:4 Open",
      "f.c:3 Withdrawn",
      "moved.c:3 Open",
    ];
    expect(await statuses()).toEqual(expected);
    expect((await maintainer.get(`/${owner}/overview`)).text).toMatch(/Open now 2 .* Found 6 .* Fixed 2 /);
    expect(github.posted.filter((post) => post.repository === repository)).toEqual([]);

    const calls = github.calls();
    await settle();
    expect(github.calls()).toBe(calls);
  });

  test("says when it has not run or has failed, and tries again within the hour", async () => {
    const { owner, repository, installation, maintainer, statuses } = await install({ docs: { "README.md": "" } });
    expect((await maintainer.get(`/${owner}/overview`)).text).toContain("1 repository has no C or C++");
    const lib = await github.createRepository(`${owner}/lib`, { files: { "a.c": fn("a", "!n > 1") } });
    lib.grant(`${owner}-owner`, "read");
    await app.idle();
    await maintainer.get("/installed");
    expect((await maintainer.get(`/${owner}/findings`)).text).toContain("The audit of 1 repository has not finished");
    await auditJob.onFinalFailure!({ installationId: installation.id, repositoryId: lib.id }, app.context, undefined);
    await settle();
    expect((await maintainer.get(`/${owner}/findings`)).text).toContain("could not finish reading 1 repository");
    app.advanceClock(3_700_000);
    await repository.push({ "README.md": "Later" });
    await settle();
    expect(await statuses()).toEqual(["a.c:3 Open"]);
  });
});

describe("signing in", () => {
  test("leads back to the page asked for, never to another site, and only from the browser that began", async () => {
    const { owner, login } = await install({ lib: { "a.c": "" } });
    const stranger = new Visitor(app.url);
    const invitation = await stranger.get(`/${owner}/findings?rule=x`);
    expect([invitation.status, invitation.text]).toEqual([401, (await stranger.get("/nobody/findings")).text]);
    expect((await signIn(harness, login, `/${owner}/findings?rule=x`)).landing.location).toBe(
      `/${owner}/findings?rule=x`,
    );
    expect((await signIn(harness, login, "//example.com")).landing.location).toBe("/");

    const other = new Visitor(app.url);
    const { location } = await other.post((await other.get("/login")).location, { login });
    await stranger.get("/login");
    expect((await stranger.get(location)).status).toBe(400);
    expect((await stranger.get(`/${owner}/overview`)).status).toBe(401);
  });

  test("ends with signing out, revoking, an altered cookie, or eight hours", async () => {
    const { owner, login, maintainer } = await install({ lib: { "a.c": "" } });
    const statusWith = async (cookie: string) => {
      const copy = new Visitor(app.url);
      copy.cookies.set("iffy-session", cookie);
      return (await copy.get(`/${owner}/overview`)).status;
    };
    const cookie = maintainer.cookies.get("iffy-session")!;
    const altered = cookie.slice(0, 30) + (cookie[30] === "A" ? "B" : "A") + cookie.slice(31);
    expect([await statusWith(cookie), await statusWith(altered), await statusWith("x")]).toEqual([200, 401, 401]);
    await maintainer.submit("/logout");
    expect([maintainer.cookies.size, await statusWith(cookie)]).toEqual([0, 401]);

    const next = async () => (await signIn(harness, login)).cookies.get("iffy-session")!;
    const revoked = await next();
    await statusWith(revoked);
    await github.revoke(login);
    app.advanceClock(61_000);
    expect(await statusWith(revoked)).toBe(401);
    const old = await next();
    app.advanceClock(8 * 3_600_000);
    expect(await statusWith(old)).toBe(401);
  });
});

describe("access", () => {
  test("is by repository: what is closed looks absent, on every page", async () => {
    const secret = `#define SECRET_LIMIT 77\n${fn("secret", "!secret_call(n) > 5")}`;
    const { owner, repositories, maintainer, list } = await install({
      open: { "a.c": fn("a", "!n > 1") },
      vault: { "secret.c": secret },
    });
    const [hidden] = await list("repository=vault");
    await maintainer.submit(`/${owner}/findings/${hidden!.id}/vote`, { vote: "down" });
    await settle();
    expect((await maintainer.get(`/${owner}/learnt`)).text).toContain("secret_call");

    repositories[0].grant("intern", "write");
    const intern = await signIn(harness, "intern");
    const pages = [
      "overview",
      "findings?status=any&source=all",
      `findings?status=dismissed&kept=${hidden!.id}`,
      "learnt",
      "learnt/export",
    ];
    for (const page of [...pages, "patterns?condition=SECRET_LIMIT==77"]) {
      const { status, text } = await intern.get(`/${owner}/${page}`);
      expect([page, status, text.match(/vault|secret|owner/)]).toEqual([page, 200, null]);
    }
    expect((await intern.get(`/${owner}/overview`)).text).toMatch(/Found 1 .* of 0 votes/);
    expect((await intern.get(`/${owner}/learnt`)).text).toContain("Not shown: 1 lesson");

    const absent = await intern.get("/nobody/overview");
    const closed = [
      `findings/${hidden!.id}`,
      ...["overview", "findings", "learnt/export", "patterns"].map((page) => `${page}?repository=vault`),
    ];
    for (const path of [...closed.map((page) => `/${owner}/${page}`), "/org1/overview"]) {
      expect(await intern.get(path)).toMatchObject({ status: 404, html: absent.html });
    }
    expect((await intern.submit(`/${owner}/findings/${hidden!.id}/vote`, { vote: "up" })).status).toBe(404);
    const generation = /id="generation-(\d+)"/.exec((await intern.get(`/${owner}/learnt`)).html)![1];
    expect((await intern.submit(`/${owner}/learnt/${generation}/undo`)).status).toBe(403);

    repositories[0].grant("intern", "none");
    app.advanceClock(61_000);
    expect((await intern.get(`/${owner}/overview`)).status).toBe(404);
  });

  test("a change needs our own form and write access as it is now", async () => {
    const { owner, login, repository, maintainer, list, statuses } = await install({
      lib: { "a.c": fn("a", "!n > 1") },
    });
    const path = `/${owner}/findings/${(await list())[0]!.id}/vote`;
    const token = fieldOf((await maintainer.get(`/${owner}/findings`)).html, "token");
    const othersToken = fieldOf((await (await signIn(harness, login)).get(`/${owner}/findings`)).html, "token");
    const refused = [
      await maintainer.post(path, { vote: "down" }),
      await maintainer.post(path, { vote: "down", token: othersToken }),
      await maintainer.post(path, { vote: "down", token }, { "sec-fetch-site": "same-site" }),
      await maintainer.post("/logout", {}),
      await maintainer.get(`${path}?vote=down&token=${token}`),
      await maintainer.post(path, { vote: "sideways", token }),
    ];
    repository.grant(login, "triage");
    refused.push(await maintainer.post(path, { vote: "down", token }));
    expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 403, 404, 400, 403]);
    expect(await statuses()).toEqual(["a.c:3 Open"]);
    expect((await maintainer.get(`/${owner}/findings`)).html).not.toContain('name="vote"');
  });

  test("is not assumed while GitHub fails or the installation is suspended", async () => {
    const { owner, installation, maintainer } = await install({ lib: { "a.c": "" } });
    github.faults.next("apps/list-installations-for-authenticated-user", "server-error");
    expect((await maintainer.get(`/${owner}/overview`)).status).toBe(502);
    await installation.suspend();
    expect((await maintainer.get(`/${owner}/findings`)).text).toContain("iffy is suspended here");
  });
});

describe("the pages", () => {
  test("a vote teaches, the lesson can be exported, and its undo brings findings back", async () => {
    const { owner, login, maintainer, list, statuses } = await install({
      lib: { "a.c": fn("a", "!size(n) > 1"), "b.c": fn("b", "!size(k) > 1"), "c.c": fn("c", "!k > 7") },
    });
    const vote = `/${owner}/findings/${(await list("path=a.c"))[0]!.id}/vote`;
    await maintainer.submit(vote, { vote: "down" });
    await settle();
    expect(await statuses()).toEqual(["a.c:3 Dismissed", "b.c:3 Withdrawn", "c.c:3 Open"]);
    expect(await statuses("status=dismissed")).toEqual(["a.c:3 Dismissed"]);
    const learnt = await maintainer.get(`/${owner}/learnt`);
    expect(learnt.text).toMatch(
      new RegExp(`Generation 1.*name size.*${login} voted not useful on the dashboard ?lib a.c:3`),
    );
    const exported = parse((await maintainer.get(`/${owner}/learnt/export`)).html);
    expect(exported.allow).toMatchObject([{ names: ["size"] }, { fingerprint: expect.any(String) }]);

    await maintainer.submit(/action="([^"]*undo)"/.exec(learnt.html)![1]!);
    await settle();
    expect((await maintainer.get(`/${owner}/learnt`)).text).toMatch(new RegExp(`No longer holds.*Undone by ${login}`));
    expect(await statuses("")).toEqual(["b.c:3 Open", "c.c:3 Open"]);
    await maintainer.submit(vote, { vote: "none" });
    await settle();
    expect(await statuses("")).toHaveLength(3);
  });

  test("findings are filtered and paged, and a pull request's come with their reactions", async () => {
    const many = Array.from({ length: 30 }, (_, at) => fn(`f${at}`, `!n > ${at + 1}`)).join("");
    const { owner, repository, maintainer, list } = await install({
      lib: { "many.c": many, "100%_.c": fn("a", "!k > 1") },
    });
    const pull = await repository.openPullRequest({ files: { "new.c": fn("added", "!k > 50") } });
    await app.idle();
    pull.react(pull.comments[0]!, "maintainer", "+1");
    await app.poll();

    const [first, second] = [await list("page=1"), await list("page=2")];
    expect([first.length, second.length, new Set([...first, ...second].map(({ id }) => id)).size]).toEqual([25, 6, 31]);
    expect((await maintainer.get(`/${owner}/findings?page=9`)).location).toBe(`/${owner}/findings?page=2`);
    expect(await list("path=%25_")).toMatchObject([{ place: "100%_.c:3" }]);
    expect(await list("rule=custom")).toEqual([]);
    expect(await list("page=-1&status=constructor&order=%00&kept=1e99&source=__proto__")).toEqual(first);
    const [posted] = await list("source=pulls");
    expect((await list("source=all&order=newest"))[0]).toEqual(posted);
    const { text, html } = await maintainer.get(`/${owner}/findings/${posted!.id}`);
    expect(text).toMatch(/int added.*Suggestion.*!\(k > 50\).*maintainer voted useful by reaction/);
    expect(html).toContain(`/pull/1#discussion_r${pull.comments[0]!.id}`);
    expect((await maintainer.get(`/${owner}/overview?source=pulls&range=year`)).text).toMatch(
      /Found 1 .* Useful 100% of 1 vote/,
    );
  });

  test("a pasted condition gets its blocks, their counts here, and a finding", async () => {
    const { owner, maintainer } = await install({
      lib: { "a.c": fn("a", "n % 13 == k % 17") + fn("b", "k % 13 == n % 17") },
    });
    const explain = async (condition: string) =>
      (await maintainer.get(`/${owner}/patterns?${new URLSearchParams({ condition }).toString()}`)).text;
    expect(await explain("lo < x && x < hi")).toMatch(/lo < x basic.*x < hi basic.*complex/);
    const countHere = async (condition: string) =>
      Number(/ (\d+) [\d,]+ [\d,]+ Nearest/.exec(await explain(condition))?.[1]);
    expect(await countHere("p % 13 == q % 17")).toBeGreaterThan(0);
    expect(await countHere("p / 13 == q % 17")).toBe(0);
    for (const pasted of ["!count > 5", "if (!count > 5) {", "} else if (!count > 5)", "while (!count > 5) // why"]) {
      expect(await explain(pasted)).toContain("negation-precedence");
    }
    expect(await explain("((a")).toContain("found no C condition");
    expect(await explain("a+".repeat(1001))).toContain("longer than 2,000");
  });
});
