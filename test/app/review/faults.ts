import { describe, expect, test } from "@jest/globals";
import { faults, source } from "../reviewing.js";
import { faulty, install } from "./app.js";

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

  test("when a pending review was left in the way", async () => {
    const { github, repo, open } = await install();
    github.faults.before("pulls/create-review", () => repo.pulls[0].addReview(github.bot, "", undefined, "PENDING"));
    expect((await open(faulty)).reviews).toMatchObject([{ state: "COMMENTED" }]);
  });

  test("when the API lags behind the webhook", async () => {
    const { github, open, settled } = await install();
    const pull = await open({ "a.c": source("k > 0") });
    const earlier = pull.head;
    const held = github.webhooks.hold();
    const later = await pull.push(faulty);
    pull.head = earlier;
    github.faults.after("pulls/get", () => (pull.head = later));
    await settled(held.release());
    expect(pull.reviews).toMatchObject([{ commitId: later }]);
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

describe("rate limits", () => {
  test("one installation's limit is waited out, and holds up no other", async () => {
    const [limited, other] = [await install(), await install()];
    const { github, app } = limited;
    github.faults.retryAfterSeconds = 3600;
    github.faults.next("pulls/list-files", "secondary-limit");
    const first = await limited.open(faulty);
    const calls = github.calls();
    const second = await limited.open({ "b.c": source("!fl > 4") });
    github.faults.retryAfterSeconds = 1;
    expect(github.calls()).toBe(calls);
    expect([first.checkRuns, second.checkRuns]).toEqual([[], []]);
    expect((await other.open(faulty)).comments).toHaveLength(1);
    expect(app.logs.findLast(({ msg }) => msg === "job postponed").delayMs).toBeGreaterThan(3_000_000);
  });

  test("the review goes on once retry-after has passed", async () => {
    const { github, open } = await install();
    const times: number[] = [];
    for (const _ of [1, 2]) github.faults.before("pulls/create-review", () => times.push(Date.now()));
    github.faults.next("pulls/create-review", "secondary-limit");
    expect((await open(faulty)).comments).toHaveLength(1);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(1000);
  });

  test("a missing permission is no rate limit: the findings go to the check run", async () => {
    const { restrict, open } = await install();
    restrict({ pull_requests: "read" });
    const pull = await open(faulty);
    expect(pull.checkRun.output.summary).toContain("GitHub refused iffy's comments");
    expect(pull.checkRun.annotations).toHaveLength(1);
  });
});
