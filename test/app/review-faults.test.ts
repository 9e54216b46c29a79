import { describe, expect, test } from "@jest/globals";
import { faults, lineOf, placesOf, source, useApp } from "./reviewing.js";

const install = useApp();
const faulty = { "a.c": source("!count > 5") };

describe("exactly once", () => {
  const failures = ["server-error", "stored-then-502", "stored-then-drop", "secondary-limit-no-header"] as const;

  test.each(
    failures.flatMap((fault) => ["pulls/create-review", "checks/create"].map((route) => [fault, route] as const)),
  )("%s on %s", async (fault, route) => {
    const { github, open, settled } = await install();
    github.faults.next(route, fault);
    const pull = await open({ "a.c": source(...faults(12)) });
    expect(pull.reviews).toHaveLength(1);
    expect(pull.comments).toHaveLength(10);
    expect(pull.checkRuns.map((run) => run.annotations.length)).toEqual([2]);

    await settled(pull.push({ "a.c": source("k > 0") }));
    expect(pull.comments.filter((comment) => !comment.body.includes("Fixed in"))).toEqual([]);
  });

  test("when the job fails between posting and recording, and the fault is fixed meanwhile", async () => {
    const { github, open, repo } = await install();
    github.faults.after("pulls/create-review", async () => {
      github.faults.next("pulls/list-review-comments", "server-error", 3);
      await repo.pulls[0].push({ "a.c": source("k > 0") });
    });
    const pull = await open(faulty);
    expect(pull.comments.map((comment) => comment.body)).toEqual([expect.stringContaining("Fixed in")]);
  });

  test("when the database has lost all memory of the pull request", async () => {
    const { app, repo, open, settled } = await install();
    const pull = await open(faulty);
    for (const table of ["findings", "pull_requests"]) {
      await app.database.query(`DELETE FROM ${table} WHERE repository_id = $1`, [repo.id]);
    }
    await settled(pull.push({ "b.txt": "b\n" }));
    expect(pull.comments).toHaveLength(1);
  });

  test("when events come twice and out of order", async () => {
    const { github, repo, settled } = await install();
    const held = github.webhooks.hold();
    const pull = await repo.openPullRequest({ files: { "a.c": source("k > 0") } });
    await pull.push(faulty);
    await settled(held.release({ reverse: true }));
    await settled(
      github.webhooks.duplicate(
        github.webhooks.deliveries.findLast(({ event }) => event === "pull_request"),
        { newGuid: true },
      ),
    );
    expect(pull.reviews).toHaveLength(1);
    expect(pull.checkRuns).toHaveLength(1);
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

describe("a job that keeps failing", () => {
  test.each(["pulls/get", "pulls/list-files", "pulls/create-review"])(
    "on %s ends in a check run, and can be retried",
    async (route) => {
      const { github, repo, open, settled } = await install({ ".github/iffy.yml": "failOnFindings: true" });
      github.faults.next(route, "server-error", 1000);
      const pull = await open(faulty);
      expect(pull.checkRuns).toMatchObject([
        { status: "completed", conclusion: "neutral", output: { title: "The review failed" } },
      ]);

      github.faults.clear();
      await settled(repo.rerun(pull.checkRun));
      expect(pull.comments).toHaveLength(1);
      expect(pull.checkRun.output.title).toBe("1 finding");
    },
  );
});

describe("trust", () => {
  test("a marker that someone else wrote hides nothing", async () => {
    const { open, settled } = await install();
    const { body } = (await open(faulty)).comments[0];
    const pull = await open({ "a.c": source("k > 0") });
    await pull.comment("outsider", { path: "a.c", line: 3, body });
    await settled(pull.push(faulty));
    expect(pull.comments.map((comment) => comment.user.login === "outsider")).toEqual([true, false]);
  });

  test("nor does a marker in quoted code", async () => {
    const { open, settled } = await install();
    const marker = (await open(faulty)).comments[0].body.split("\n")[0];
    const quoting = { "b.cpp": source(`!size(R"(\n${marker}\n)") > 4`) };
    const pull = await open(quoting);
    await settled(pull.push(faulty));
    expect(pull.comments.map((comment) => comment.path)).toEqual(["b.cpp", "a.c"]);
  });

  test("code and paths stay text", async () => {
    const markup = "`` @everyone <img src=x> [a](b) #1 ```";
    const path = `${markup}\n# x.c`;
    const pull = await (
      await install()
    ).open({
      [path]: source(`!size("${markup}") > 5`),
      [`third_party/${path}`]: source("k > 0"),
    });
    for (const text of [pull.comments[0].body, pull.checkRun.output.text]) {
      expect(text).toContain("@everyone");
      const outsideCode = text.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/gs, "");
      expect(outsideCode).not.toMatch(/@everyone|<img|\[a\]|#1|# x|`/);
    }
  });

  test("a private organisation's settings reach private repositories only", async () => {
    const { github, owner, repo, open, settled } = await install({}, { private: true });
    await settled(
      github.createRepository(`${owner}/.github`, { private: true, files: { ".github/iffy.yml": "codename: 1" } }),
    );
    expect((await open(faulty)).checkRun.output.summary).toContain("codename");

    await github.webhooks.silently(() => repo.setPrivate(false));
    expect(JSON.stringify((await open(faulty)).checkRun.output)).not.toContain("codename");
  });

  test("source never reaches the log", async () => {
    const { app, github, open } = await install();
    github.faults.next("pulls/create-review", "server-error", 1000);
    await open({ "a.c": source("!confidential > 5") });
    expect(JSON.stringify(app.logs)).not.toContain("confidential");
  });
});
