import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "@jest/globals";
import { faults, lineOf, placesOf, source } from "../reviewing.js";
import { faulty, install, settings } from "./app.js";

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
    await settled(pull.push({ "a.c": null, "third_party/a.c": source("!count > 5") }));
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

  test("know a finding again when its function is renamed, or the rest of its condition edited", async () => {
    const { open, settled } = await install();
    const pull = await open(faulty);
    const { body } = pull.comments[0];
    const renamed = (condition) => ({ "a.c": source(condition).replace("step0", "first") });
    await settled(pull.push(renamed("!count > 5")));
    await settled(pull.push(renamed("!count > 5 && k > 0")));
    expect(pull.comments.map((comment) => comment.body)).toEqual([body]);
    await settled(pull.push(renamed("count <= 5 && k > 0")));
    expect(pull.comments[0].body).toContain("Fixed in");
  });

  test("call a finding fixed although an older line has the same condition", async () => {
    const { open, settled } = await install(faulty);
    const pull = await open({ "a.c": source("!count > 5", "!count > 5") });
    await settled(pull.push({ "a.c": source("!count > 5", "count <= 5") }));
    expect(pull.comments.map((comment) => comment.body)).toEqual([expect.stringContaining("Fixed in")]);
  });

  test.each([0, 1])("treat each copy of a fault on its own, when copy %i is fixed", async (index) => {
    const copies = "  if (!count > 5)\n    return 1;\n  count = k;\n  if (!count > 5)\n    return 2;\n";
    const { repo, open, settled } = await install();
    const pull = await open({ "a.c": `int f(int count, int k)\n{\n${copies}  return 0;\n}\n` });
    expect(placesOf(pull)).toEqual(["a.c:3", "a.c:6"]);

    await settled(pull.applySuggestion(pull.comments[index]));
    await settled(pull.push({ "a.c": `\n\n${await repo.read("a.c", pull.head)}` }));
    expect(pull.comments.map(({ body }) => body.includes("Fixed in"))).toEqual([index === 0, index === 1]);
    expect(pull.checkRun.output.title).toBe("1 finding");
  });

  test("still end in a check run when comments can no longer be edited", async () => {
    const { restrict, open, settled } = await install();
    const pull = await open(faulty);
    restrict({ pull_requests: "read" });
    await settled(pull.push({ "a.c": source("count <= 5") }));
    expect(pull.checkRun.output.title).toBe("No findings");
  });

  test("withdraw a finding that the base branch's settings no longer ask for", async () => {
    const { repo, open, settled } = await install();
    const pull = await open(faulty);
    await settled(repo.push(settings("confidence: 1")));
    await settled(repo.rerun(pull.checkRun));
    expect(pull.comments[0].body).toContain("**No longer reported as of");
  });
});

describe("a push during the review", () => {
  test.each(["pulls/list-files", "git/get-blob", "pulls/create-review"])("a force-push before %s", async (route) => {
    const { github, repo, open } = await install();
    github.faults.before(route, () => repo.pulls[0].forcePush({ "a.c": source("k > 0", "k > 1", "!count > 5") }));
    const pull = await open(faulty);
    expect(pull.reviews).toMatchObject([{ commitId: pull.head }]);
    expect(placesOf(pull)).toEqual([`a.c:${lineOf(2)}`]);
  });

  test("a push's comments are held back for the next, even if the pull request is older than iffy", async () => {
    const { app, github, repo, settled } = await install();
    const pull = await github.webhooks.silently(() => repo.openPullRequest({ files: { "b.txt": "b\n" } }));
    app.context.github.writeGapMs = 1000;
    github.faults.after("git/get-blob", () => void sleep(300).then(() => pull.push({ "b.c": source("!fl > 4") })));
    await settled(pull.push(faulty));
    expect(pull.reviews).toMatchObject([{ commitId: pull.head }]);
  });

  test("ten pushes, each during the review of the one before, give one review of the last", async () => {
    const { github, repo, open } = await install();
    const pushNext = (count) =>
      github.faults.after("pulls/list-files", async () => {
        if (count < 10) pushNext(count + 1);
        await repo.pulls[0].push({ "a.c": source(...faults(count)) });
      });
    pushNext(1);
    const pull = await open(faulty);
    expect(pull.reviews).toMatchObject([{ commitId: pull.head }]);
    expect(pull.comments).toHaveLength(10);
  });
});
