import { describe, expect, test } from "@jest/globals";
import { faults, lineOf, placesOf, source } from "../reviewing.js";
import { faulty, install, settings } from "./app.js";

/** With no line break it could be a link, and a patch cannot give its old text. */
const latin1Line = (...conditions: string[]) =>
  Buffer.from(`/* café */ ${source(...conditions).replaceAll("\n", " ")}`, "latin1");

describe("a review", () => {
  test("comments on a new fault, with a suggestion that fixes it", async () => {
    const { repo, open, settled } = await install({ "a.c": source("k > 0", "count > 5") });
    const pull = await open({ "a.c": source("k > 0", "!count > 5") });

    expect(pull.reviews).toMatchObject([{ state: "COMMENTED", commitId: pull.head }]);
    expect(placesOf(pull)).toEqual([`a.c:${lineOf(1)}`]);
    expect(pull.comments[0].body).toMatch(
      /^<!-- iffy:finding \S+ open -->\n\*\*.+\*\*.*\n\n```suggestion\n {2}if \(.*\)\n```\n\n<sub>negation-precedence · .*👍 useful · 👎 not useful<\/sub>$/,
    );
    expect(pull.checkRuns).toMatchObject([{ status: "completed", conclusion: "neutral", annotations: [] }]);

    await settled(pull.applySuggestion(pull.comments[0]));
    expect(String(await repo.read("a.c", pull.head))).not.toContain("!count > 5");
    expect(pull.comments[0].body).toContain(`**Fixed in ${pull.head.slice(0, 7)}.**`);
    expect(pull.reviews).toHaveLength(1);
    expect(pull.checkRun).toMatchObject({ conclusion: "success", output: { title: "No findings" } });
  });

  test.each([
    ["a sound change", { "a.c": source("!count > 5", "k > 0") }],
    ["no C at all", { "notes.txt": "if (!count > 5)\n" }],
    ["a re-indented fault", { "a.c": source("!count  >  5").replace("  if", "\tif") }],
    ["a fault moved to another file", { "a.c": "int other;\n", "b.c": source("!count > 5") }],
    ["a fault moved out of a deleted file", { "a.c": null, "b.c": `${"int x;\n".repeat(50)}${source("!count > 5")}` }],
    ["a renamed file", { "a.c": null, "b.c": source("!count > 5") }],
    ["a deleted line beside an old fault", { "a.c": source("!count > 5").replace("    return 1;\n", "") }],
  ])("is silent about %s", async (_, files) => {
    const pull = await (await install(faulty)).open(files);
    expect(pull.reviews).toEqual([]);
    expect(pull.checkRuns).toMatchObject([{ conclusion: "success" }]);
  });

  test("follows a rename, and blames only what changed with it", async () => {
    const { open } = await install({ "a.c": source("!count > 5", "k > 0", "k > 1") });
    const pull = await open({ "a.c": null, "b.c": source("!count > 5", "k > 0", "!k > 2") });
    expect(placesOf(pull)).toEqual([`b.c:${lineOf(2)}`]);
  });

  test("blames a new copy of a fault, and not the re-indented original", async () => {
    const original = source("!count > 5").replace("step0", "original");
    const pull = await (
      await install({ "a.c": original })
    ).open({
      "0.c": source("!count > 5"),
      "a.c": original.replace("  if", "\tif"),
    });
    expect(placesOf(pull)).toEqual(["0.c:3"]);
  });

  test("sees a fault that a deleted line makes", async () => {
    const { open } = await install({ "a.c": source("!count\n      || k\n      > 5") });
    expect((await open({ "a.c": source("!count\n      > 5") })).comments).toHaveLength(1);
  });

  test("blames nothing that the base branch gained meanwhile", async () => {
    const { repo, open, settled } = await install({ "a.c": source("k > 0", "k > 1") });
    const pull = await open({ "a.c": source("k > 2", "k > 1") });
    await settled(repo.push({ "a.c": source("k > 0", "!count > 5") }));
    await settled(pull.push({ "a.c": source("k > 3", "k > 1") }));
    expect(pull.reviews).toEqual([]);
  });

  test("works for a fork, even a deleted one, and can be run again there", async () => {
    const { repo, open, settled } = await install();
    const pull = await open(faulty, { fork: true, author: "outsider" });
    await pull.deleteFork();
    await settled(repo.rerun(pull.checkRun));
    await settled(repo.rerunSuite(pull.head));
    expect(pull.comments).toHaveLength(1);
    expect(pull.checkRuns.map((run) => run.output.title)).toEqual(["1 finding", "1 finding", "1 finding"]);
  });

  test("comes again when the base changes", async () => {
    const { repo, open, settled } = await install();
    await settled(repo.pushCommit(await repo.commit(faulty), "topic"));
    const pull = await open({ "b.c": source("k > 0") }, { base: "topic" });
    expect(pull.reviews).toEqual([]);
    await settled(pull.edit({ base: "main" }));
    expect(placesOf(pull)).toEqual(["a.c:3"]);
  });

  test("answers a merge queue without commenting", async () => {
    const { app, repo, open } = await install();
    const pull = await open(faulty);
    const sha = await pull.enqueue();
    await app.idle();
    expect(repo.checkRuns.filter((run) => run.headSha === sha)).toMatchObject([{ conclusion: "skipped" }]);
    expect(pull.reviews).toHaveLength(1);
  });

  test("stays within 12 calls and two for each file, when it needs every call that it can", async () => {
    const { github, owner, repo, open, settled } = await install({ "src/net/tls/a.c": latin1Line("k > 0") });
    await settled(github.createRepository(`${owner}/.github`, { files: settings("maxComments: 50") }));
    const pull = await open({ "src/net/tls/a.c": latin1Line(...faults(40)) });
    const attributes = ["", "src/", "src/net/"].map((folder) => [`${folder}.gitattributes`, "*.c text\n"]);
    await settled(repo.push(Object.fromEntries(attributes)));

    const before = github.calls();
    await settled(pull.push({ "src/net/tls/a.c": latin1Line("!k > 2"), ...settings("draft: true") }));
    expect(github.calls() - before).toBe(14);
    expect(pull.comments.filter(({ body }) => body.includes("Fixed in"))).toHaveLength(40);
    expect(pull.comments).toHaveLength(41);
    expect(pull.checkRun.output.summary).toContain("draft: unknown key");
  });

  test("marks more fixes than one call takes, although a comment is deleted meanwhile", async () => {
    const { github, open, settled } = await install(settings("maxComments: 50"));
    const pull = await open({ "a.c": source(...faults(50)) });
    await settled(pull.push({ "a.c": source(...faults(60)) }));
    const route = "graphql/updatePullRequestReviewComment";
    const before = github.calls(route);
    github.faults.before(route, () => pull.deleteComment(pull.comments[0]));
    await settled(pull.push({ "a.c": source("k > 0") }));
    expect(pull.comments.map(({ body }) => body.includes("Fixed in"))).toEqual(Array(59).fill(true));
    expect(github.calls(route) - before).toBe(2);
  });

  test("comes before training has ended, and says so", async () => {
    const { app, github, owner } = await install();
    app.context.github.writeGapMs = 20;
    let resume;
    const paused = new Promise((resolve) => (resume = resolve));
    holdTrainings(github, () => paused);
    const repo = await github.createRepository(`${owner}/new`, { files: { "b.c": source("k > 0") } });
    const pull = await repo.openPullRequest({ files: faulty });
    await github.until(() => pull.checkRun).finally(resume);
    await app.idle();
    expect(pull.comments).toHaveLength(1);
    expect(pull.checkRun.output.summary).toContain("had not finished learning");
  });

  test("waits a moment for a first training", async () => {
    const { app, github, owner } = await install();
    app.context.github.writeGapMs = 2000;
    app.logs.length = 0;
    holdTrainings(github, () => github.until(() => app.logs.some(({ msg }) => msg === "job postponed")));
    const quick = await github.createRepository(`${owner}/quick`, { files: { "b.c": source("k > 0") } });
    const pull = await quick.openPullRequest({ files: faulty });
    await app.idle();
    expect(pull.checkRun.output.summary).not.toContain("had not finished learning");
  });

  test("waits for a closed pull request to be reopened", async () => {
    const { github, open, settled } = await install();
    const pull = await open(faulty);
    const held = github.webhooks.hold();
    await pull.push({ "b.c": source("!fl > 4") });
    await pull.close();
    await settled(held.release());
    expect(placesOf(pull)).toEqual(["a.c:3"]);
    await settled(pull.reopen());
    expect(placesOf(pull)).toEqual(["a.c:3", "b.c:3"]);
  });
});

/** Every download, since a hook runs once and another repository's training may come first. */
function holdTrainings(github, wait) {
  github.faults.before("repos/download-tarball-archive", () => {
    holdTrainings(github, wait);
    return wait();
  });
}
