import { describe, expect, test } from "@jest/globals";
import { faults, lineOf, placesOf, source, useApp } from "./reviewing.js";

const install = useApp();
const settings = (yaml) => ({ ".github/iffy.yml": yaml });
const faulty = { "a.c": source("!count > 5") };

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

  test("stays within 12 calls and two for each file", async () => {
    const files = (condition) => ({ "src/net/tls/a.c": source("!count > 5", condition) });
    const { github, open, settled } = await install({
      ".gitattributes": "*.c text\n",
      ...settings("drafts: true"),
      ...files("k > 0"),
    });
    const pull = await open(files("!fl > 4"));
    const before = github.calls();
    await settled(pull.push({ "src/net/tls/a.c": source("!count > 5", "!fl > 4", "!k > 2") }));
    expect(pull.comments).toHaveLength(2);
    expect(github.calls() - before).toBeLessThanOrEqual(14);
  });
});

describe("later pushes", () => {
  test("never repeat a finding: moved, renamed, resolved or deleted", async () => {
    const { open, settled } = await install();
    const pull = await open({ "a.c": source("!count > 5", "!fl > 4") });
    await pull.resolve(pull.comments[0], "maintainer");
    await pull.deleteComment(pull.comments[1]);
    await settled(pull.forcePush({ "b.c": `\n\n${source("!count>5", "!fl > 4", "!k > 2")}` }));
    expect(pull.reviews).toHaveLength(2);
    expect(pull.comments).toHaveLength(2);
    expect(pull.comments[0].body).not.toContain("Fixed");
    expect(pull.comments[1]).toMatchObject({ path: "b.c", line: lineOf(2) + 2 });
  });

  test("open a fixed finding's comment again if the fault returns", async () => {
    const { open, settled } = await install();
    const pull = await open(faulty);
    const { body } = pull.comments[0];
    await settled(pull.push({ "a.c": null, "b.txt": "b\n" }));
    expect(pull.comments[0].body).toContain("Fixed in");
    await settled(pull.push(faulty));
    expect(pull.comments.map((comment) => comment.body)).toEqual([body]);
  });

  test("do not call a finding fixed that could not be checked", async () => {
    const { open, settled } = await install();
    const pull = await open(faulty);
    await settled(pull.push({ "a.c": `\0${source("!count > 5")}` }));
    expect(pull.comments[0].body).not.toContain("Fixed");
  });

  test("mark a fix that was merged before its review", async () => {
    const { github, open, settled } = await install();
    const pull = await open(faulty);
    const held = github.webhooks.hold();
    await pull.push({ "a.c": source("count <= 5") });
    await pull.merge();
    await settled(held.release());
    expect(pull.comments[0].body).toContain("Fixed in");
  });

  test("keep to the cap, and bring up the rest only as others are fixed", async () => {
    const { open, settled } = await install();
    const pull = await open({ "a.c": source(...faults(13)) });
    expect(pull.comments).toHaveLength(10);
    expect(pull.reviews[0].body).toContain("The check run lists 3 more.");
    expect(pull.checkRun.annotations).toHaveLength(3);

    await settled(pull.push({ "b.txt": "b\n" }));
    expect(pull.reviews).toHaveLength(1);
    await settled(pull.push({ "a.c": source("k > 0", ...faults(12, 1)) }));
    expect(pull.comments).toHaveLength(11);
  });
});

describe("settings", () => {
  test("a draft waits until it is ready", async () => {
    const { open, settled } = await install();
    const pull = await open(faulty, { draft: true });
    expect(pull.reviews).toEqual([]);
    expect(pull.checkRun).toMatchObject({ conclusion: "skipped", output: { title: "Not reviewed: a draft" } });
    await settled(pull.markReady());
    expect(pull.comments).toHaveLength(1);
  });

  test("on demand, only the commit that was asked about is reviewed", async () => {
    const { repo, open, settled } = await install(settings("review: on-demand"));
    const pull = await open(faulty);
    expect(pull.reviews).toEqual([]);
    await settled(repo.requestAction(pull.checkRun, "review"));
    expect(pull.comments).toHaveLength(1);
    await settled(pull.push({ "b.c": source("!fl > 4") }));
    expect(pull.comments).toHaveLength(1);
    expect(pull.checkRun.conclusion).toBe("skipped");
  });

  test.each([
    ["drafts: true", 1, "neutral", { draft: true }],
    ["report: check-run", 0, "neutral", {}],
    ["rules: { negation-precedence: check-run }", 0, "neutral", {}],
    ["maxComments: 0", 0, "neutral", {}],
    ["failOnFindings: true", 1, "failure", {}],
    ["ignore: [a.c]", 0, "neutral", {}],
    ["confidence: 1", 0, "success", {}],
  ])("%s", async (yaml, comments, conclusion, details) => {
    const pull = await (await install(settings(yaml))).open(faulty, details);
    expect(pull.comments).toHaveLength(comments);
    expect(pull.checkRun.conclusion).toBe(conclusion);
  });

  test("a mistake is reported with its key and cause, and the review still happens", async () => {
    const pull = await (await install(settings("maxComments: many\n'```@everyone': 1"))).open(faulty);
    expect(pull.comments).toHaveLength(1);
    expect(pull.checkRun.output.summary).toMatch(
      /````\nmaxComments: expected number.*\n```@everyone: unknown key\n````/,
    );
  });

  test("a pull request cannot change its own, but hears of mistakes in those it proposes", async () => {
    const own = { ...settings("ignore: ['*.c']\ndraft: true"), ".gitattributes": "*.c linguist-generated\n" };
    const pull = await (await install()).open({ ...faulty, ...own });
    expect(pull.comments).toHaveLength(1);
    expect(pull.checkRun.output.summary).toContain("draft: unknown key");
  });

  test("vendored and generated files are named, not reviewed", async () => {
    const { open } = await install({ "src/gen/.gitattributes": "*.c linguist-generated\n" });
    const pull = await open({ "third_party/a.c": source("!count > 5"), "src/gen/b.c": source("!fl > 4") });
    expect(pull.reviews).toEqual([]);
    expect(pull.checkRun.output.text).toContain("- `src/gen/b.c`: generated\n- `third_party/a.c`: vendored");
  });

  test("what the pull request itself silences is listed", async () => {
    const ignored = (text) => text.replace("  if", "  // iffy-ignore: on purpose\n  if");
    const { open, settled } = await install({ "old.c": source("!k > 2") });
    const pull = await open(faulty);
    await settled(
      pull.push({
        "a.c": ignored(source("!count > 5")),
        "b.c": `/* Generated by a script. DO NOT EDIT. */\n${source("!fl > 4")}`,
        "old.c": ignored(source("!k > 2")),
      }),
    );
    expect(pull.comments.map((comment) => comment.body)).toEqual([
      expect.stringContaining("**Silenced by `iffy-ignore`"),
    ]);
    expect(pull.checkRun.output.title).toContain("3 silenced");
    expect(pull.checkRun.output.text).toMatch(
      /a\.c:4.*`iffy-ignore` hides.*\n.*b\.c.*marked as generated.*\n.*old\.c:3.*new `iffy-ignore`/,
    );
  });
});

describe("files as people save them", () => {
  const text = source("k > 0", "!fl > 4");
  const repair = (before) => before.replace("!fl > 4", "!(fl > 4)");

  test.each([
    ["CRLF", "a.c", text.replaceAll("\n", "\r\n")],
    ["a BOM", "a.c", `\uFEFF${text}`],
    ["tabs", "a.c", text.replaceAll("  ", "\t")],
    ["no final newline", "a.c", text.trimEnd()],
    ["CJK on the line", "a.c", text.replace("  if (!fl", "  /* 标志😀 */ if (!fl")],
    ["backticks on the line", "a.c", text.replace("> 4)", "> 4) // ```` <b>")],
    ["an odd name", "dossier été/a b#1%.CPP", text],
  ])("%s: the suggestion changes only the fault", async (_, path, content) => {
    const { repo, open, settled } = await install();
    const pull = await open({ [path]: content });
    expect(placesOf(pull)).toEqual([`${path}:${lineOf(1)}`]);
    await settled(pull.applySuggestion(pull.comments[0]));
    expect(String(await repo.read(path, pull.head))).toBe(repair(content));
  });

  test("Latin-1: the fix is shown, but not as a suggestion, and old faults stay old", async () => {
    const latin1 = (content) => Buffer.from(`/* café */\n${content}`, "latin1");
    const { open } = await install({ "a.c": latin1(source("!count > 5", "k > 0")) });
    const pull = await open({ "a.c": latin1(source("!count  > 5", "!fl > 4")) });
    expect(placesOf(pull)).toEqual([`a.c:${lineOf(1) + 1}`]);
    expect(pull.comments[0].body).toContain("```cpp\n  if (!(fl > 4))\n```");
  });

  test("a condition over several lines, with CRLF", async () => {
    const { repo, open, settled } = await install();
    const content = source("k > 0 &&\n      !fl >\n      4").replaceAll("\n", "\r\n");
    const pull = await open({ "a.c": content });
    await settled(pull.applySuggestion(pull.comments[0]));
    const fixed = (await repo.read("a.c", pull.head))!;
    expect(fixed.replace(/!\(fl >\s+4\)/, "FIX")).toBe(content.replace(/!fl >\s+4/, "FIX"));
  });

  test("a condition that reaches out of the hunk", async () => {
    const long = (end) => source(`!fl${"\n      /* more */".repeat(8)}\n      ${end}`);
    const pull = await (await install({ "a.c": long("&& k") })).open({ "a.c": long("> 4") });
    expect(pull.comments).toMatchObject([{ line: 12, body: expect.not.stringContaining("```suggestion") }]);
  });

  test("what cannot be read is named with its cause, and the rest is reviewed", async () => {
    const pull = await (
      await install()
    ).open({
      ...faulty,
      "binary.c": Buffer.from([0, 1, 2, 10]),
      "large.c": `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 12\n`,
      "link.h": { symlink: "a.c" },
      module: { submodule: "1".repeat(40) },
      "module.cpp": { submodule: "2".repeat(40) },
    });
    expect(placesOf(pull)).toEqual(["a.c:3"]);
    for (const entry of [
      /`binary.c`: binary/,
      /`large.c`: .*LFS/,
      /`link.h`: symbolic link/,
      /`module`: submodule/,
      /`module.cpp`: submodule/,
    ]) {
      expect(pull.checkRun.output.text).toMatch(entry);
    }
  });

  test("a change too large for a patch is reviewed in the check run", async () => {
    const padding = Array.from({ length: 21_000 }, (_, index) => `/* ${String(index).padEnd(110)} */\n`).join("");
    const { open } = await install(faulty);
    const pull = await open({ "a.c": source("!count > 5", "!fl > 4") + padding });
    expect(pull.reviews).toEqual([]);
    expect(pull.checkRun.annotations).toMatchObject([{ path: "a.c", start_line: lineOf(1) }]);
  });

  test("past 3,000 files it says how many were left out", async () => {
    const notes = Object.fromEntries(Array.from({ length: 3004 }, (_, index) => [`notes/${index}.txt`, "x\n"]));
    const pull = await (await install()).open({ ...faulty, ...notes });
    expect(pull.comments).toHaveLength(1);
    expect(pull.checkRun.output.title).toBe("1 finding, 5 files left out");
  });

  test("more findings than a check run can hold", async () => {
    const pull = await (await install()).open({ "a.c": source(...faults(400)) });
    expect(pull.checkRun.annotations).toHaveLength(50);
    expect(pull.checkRun.output.text).toMatch(/\n- and \d+ more$/);
  });
});
