import { describe, expect, test } from "@jest/globals";
import { heuristicsAsYaml } from "../../src/core/heuristics/export.js";
import { describeChange } from "../../src/core/heuristics/lessons.js";
import { castVote, undoGeneration } from "../../src/jobs/feedback/actions.js";
import { loadHeuristics, refineGenerations } from "../../src/store/generations.js";
import { findRepository } from "../../src/store/installations.js";
import { saveVote } from "../../src/store/votes.js";
import { addLiveComments } from "./live-comments.js";
import { source } from "./reviewing.js";
import { isFolded, useVoting } from "./voting.js";

const install = useVoting();
const fault = "!size(count) > 5";

describe("a 👎", () => {
  test("folds the comment and silences the finding, until it is removed", async () => {
    const { app, propose, poll, generations } = await install();
    const pull = await propose([fault]);
    const comment = pull.comments[0];
    pull.react(comment, "maintainer", "-1");
    await app.poll();
    expect(comment.body).toMatch(/not useful.*findings that have the pattern .* and name `size`.*<details>/s);
    expect((await propose(["k > 1", fault], { path: "lib/moved.c" })).comments).toEqual([]);

    pull.unreact(comment, "maintainer", "-1");
    await poll();
    expect(comment.body).toBe(comment.originalBody);
    expect((await propose([fault])).comments).toHaveLength(1);
    expect((await generations()).map(({ changes }) => changes.map(({ kind }) => kind))).toEqual([
      ["forgot"],
      ["learnt"],
    ]);
  });

  test("holds through a rebase, a renamed file, new layout and a deleted comment", async () => {
    const { repo, open, propose, poll, vote, settled } = await install();
    const pull = await propose(["!count > 5"]);
    await vote(pull, "maintainer", "-1");
    await repo.push({ "other.txt": "more" });
    await settled(pull.forcePush({ "src/b.c": `\n\n${source("! count\n    > 5")}` }));
    expect(pull.comments.map(isFolded)).toEqual([true]);

    await pull.deleteComment(pull.comments[0]);
    await poll();
    expect((await open({ "c.c": `/* moved */\n${source("!count > 5")}` })).comments).toEqual([]);
  });

  test("holds for a finding whose function was renamed before the vote", async () => {
    const { repo, open, propose, vote, settled } = await install();
    // A flag entry teaches no exception, so only the fingerprint can hide its finding.
    await settled(repo.push({ ".github/iffy.yml": "flag: [{match: old($x), message: No.}]" }));
    const pull = await propose(["old(k)"]);
    const renamed = { "a.c": source("old(k)").replace("step0", "stage0") };
    await settled(pull.push(renamed));
    await vote(pull, "maintainer", "-1");
    expect([pull.comments.length, (await open(renamed)).comments.length]).toEqual([1, 0]);
  });

  test("lets a failing check pass, withdraws its like and brings no other comment, until it is removed", async () => {
    const { app, repo, installation, propose, poll, settled } = await install();
    await settled(repo.push({ ".github/iffy.yml": "failOnFindings: true\nmaxComments: 2" }));
    const pull = await propose([fault, "!size(k) > 5", "!other(k, fl) < fl"]);
    const [voted, like] = pull.comments;
    pull.react(voted, "maintainer", "-1");
    await poll();
    expect(like.body).toContain("No longer reported");
    expect([pull.comments.length, pull.checkRun.conclusion]).toEqual([2, "failure"]);

    const sql = "SELECT id FROM findings WHERE repository_id = $1 AND comment_id IS NULL";
    const [listed] = await app.database.query(sql, [repo.id]);
    const ballot = { findingId: listed.id, source: "dashboard", account: { id: 1, login: "ann" }, useful: false };
    await settled(castVote(app.context, installation.id, ballot));
    expect(pull.checkRun.conclusion).toBe("success");

    pull.unreact(voted, "maintainer", "-1");
    await poll();
    expect(pull.comments.map(({ body }) => body)).toEqual([voted.originalBody, like.originalBody]);
    expect(pull.checkRun.conclusion).toBe("failure");
  });

  test("is shown although GitHub fails the poll, and then the edit", async () => {
    const { github, propose, poll, vote } = await install();
    const pull = await propose([fault]);
    github.faults.next("graphql/nodes", "server-error", 3);
    github.faults.next("graphql/updatePullRequestReviewComment", "server-error", 3);
    await vote(pull, "maintainer", "-1");
    await poll();
    expect(pull.comments.map(isFolded)).toEqual([true]);

    github.faults.next("graphql/nodes", "server-error", 6);
    await poll();
    expect(pull.comments.map(isFolded)).toEqual([true]);
  });
});

describe("who counts", () => {
  test("outsiders, readers, bots, deleted accounts, iffy itself and both thumbs at once change nothing", async () => {
    const { github, repo, propose, poll, vote, votes } = await install();
    repo.grant("helper", "triage");
    repo.grant("renovate[bot]", "write");
    const pull = await propose([fault]);
    for (const login of ["stranger", "helper", "renovate[bot]", null, github.bot.login, "maintainer"]) {
      pull.react(pull.comments[0], login, "-1");
    }
    pull.react(pull.comments[0], "maintainer", "confused");
    await vote(pull, "maintainer", "+1");
    expect(await votes()).toEqual([]);
    expect(pull.comments.map(isFolded)).toEqual([false]);

    const asked = github.calls("repos/get-collaborator-permission-level");
    await poll();
    expect(github.calls("repos/get-collaborator-permission-level")).toBe(asked);
  });

  test("a maintainer counts once for a finding, however often it was reported, and past a crowd", async () => {
    const { propose, vote, votes } = await install();
    const pulls = [await propose([fault]), await propose([fault])];
    for (let fan = 0; fan < 120; fan++) pulls[1].react(pulls[1].comments[0], `fan${fan}`, "heart");
    await vote(pulls[0], "maintainer", "-1");
    await vote(pulls[1], "maintainer", "+1");
    expect(await votes()).toMatchObject([{ login: "maintainer", useful: true }]);
    expect(pulls[0].comments.map(isFolded)).toEqual([false]);
  });
});

describe("closing", () => {
  test("a merge shows which conditions were changed, unless someone voted", async () => {
    const { propose, poll, settled, votes } = await install();
    const pull = await propose(["!count > 5", "!k > 6", "!fl > 7"]);
    await settled(pull.push({ "a.c": source("count <= 5", "!k > 6", "!fl > 7") }));
    pull.react(
      pull.comments.find(({ body }) => body.includes("`fl`")),
      "maintainer",
      "+1",
    );
    await settled(pull.merge());
    await poll();
    expect((await votes()).map(({ source, useful }) => `${source} ${useful}`).sort()).toEqual([
      "merge false",
      "merge true",
      "reaction true",
    ]);
  });
});

describe("replies", () => {
  const answers = (pull) => pull.comments.filter(({ user, inReplyTo }) => inReplyTo && user.type === "Bot");

  test("/iffy ignore is a 👎 with a reason, which deleting the reply takes back", async () => {
    const { propose, poll, settled, votes } = await install();
    const pull = await propose([fault]);
    const [comment] = pull.comments;
    await settled(pull.reply(comment, "stranger", "/iffy ignore"));
    await settled(pull.reply(comment, "maintainer", "Should we say\n/iffy ignore here?"));
    expect(isFolded(comment)).toBe(false);

    const reply = await pull.reply(comment, "maintainer", "/iffy ignore size() is a flag\r\n");
    await poll();
    expect(await votes()).toEqual([
      { source: "reply", login: "maintainer", useful: false, reason: "size() is a flag" },
    ]);
    expect(comment.body).toContain("Delete the `/iffy ignore` reply");
    await settled(pull.deleteComment(reply));
    expect(comment.body).toBe(comment.originalBody);
  });

  test("/iffy why is answered once, and only for a maintainer", async () => {
    const { github, propose, settled } = await install();
    const pull = await propose([fault]);
    await settled(pull.reply(pull.comments[0], "stranger", "/iffy why"));
    github.faults.next("pulls/create-reply-for-review-comment", "stored-then-502");
    await settled(pull.reply(pull.comments[0], "maintainer", "/iffy why?"));
    await settled(pull.reply(pull.comments[0], "maintainer", "/iffy mute"));
    expect(answers(pull).map(({ body }) => body)).toEqual([
      expect.stringMatching(/\*\*negation-precedence\*\*.*binds tighter.*Confidence: \d+%.*reports from 80%/s),
      expect.stringContaining("two commands"),
    ]);
  });
});

describe("generations", () => {
  test("agreeing votes widen an exception, in a generation that says so and can be undone", async () => {
    const { app, repo, installation, propose, vote, settled, generations } = await install();
    repo.grant("ann", "write");
    await vote(await propose(["!size(count) > 5"]), "maintainer", "-1");
    const second = await propose(["!size(count, k) < fl"]);
    await vote(second, "ann", "-1");
    const unseen = "!size(k + 1) >= 7";
    expect((await propose([unseen, "!fl > 3"])).comments).toMatchObject([{ body: expect.stringContaining("`fl`") }]);

    const [latest] = await generations();
    expect(latest).toMatchObject({ number: 2, replay: { votes: 2 } });
    expect(latest.replay.after).toBeLessThan(latest.replay.before);
    expect(describeChange(latest.changes[0], (text) => text)).toMatch(
      /findings that name size .*are not reported\. Learnt from the votes of maintainer and ann\.$/,
    );

    const undo = { installationId: installation.id, id: latest.id, login: "ann" };
    expect(await undoGeneration(app.context, { ...undo, installationId: -1 })).toBe(false);
    await settled(undoGeneration(app.context, undo));
    expect((await generations()).map(({ undoneBy }) => undoneBy)).toEqual([null, "ann", null]);
    const next = await propose(["!size(count, k) < fl", "!size(k) > 9", unseen]);
    expect(next.comments).toMatchObject([{ body: expect.stringContaining("k + 1") }]);
  });

  test("one installation's votes never touch another's", async () => {
    const [first, second] = [await install(), await install()];
    const pulls = [await first.propose(["!size(count) > 5"]), await second.propose(["!size(count) > 5"])];
    await first.vote(pulls[0], "maintainer", "-1");
    await second.poll();
    expect(pulls.map(({ comments }) => isFolded(comments[0]))).toEqual([true, false]);
    expect((await second.propose(["!size(count) > 5"])).comments).toHaveLength(1);
    expect(await second.generations()).toEqual([]);
  });

  test("votes in private repositories teach only private ones, and go with their repository", async () => {
    const { app, repo, installation, propose, poll, vote, settled, addRepository, generations } = await install({
      private: true,
    });
    const [second, third] = [
      await addRepository("second", { private: true }),
      await addRepository("third", { private: true }),
    ];
    const open = await addRepository("open", { private: false });
    second.grant("ann", "write");
    const commentsIn = async (to) => (await propose(["!secret(k) > 6"], { to })).comments.length;
    await vote(await propose(["!secret(count) > 5"]), "maintainer", "-1");
    await vote(await propose(["!secret(count) > 5"], { to: second }), "ann", "-1");
    expect([await commentsIn(third), await commentsIn(open)]).toEqual([0, 1]);

    await settled(third.setPrivate(false));
    expect(await commentsIn(third)).toBe(1);
    for (const teacher of [repo, second]) await settled(teacher.setPrivate(false));
    await poll();
    expect(await commentsIn(open)).toBe(0);
    await settled(second.setPrivate(true));
    expect(await commentsIn(open)).toBe(1);

    for (const teacher of [repo, second]) await settled(installation.remove(teacher));
    await poll();
    expect(JSON.stringify(await generations())).not.toContain("secret");
    expect(await loadHeuristics(app.database, await findRepository(app.database, open.id))).toMatchObject({
      allow: [],
    });
  });

  test("a refinement stores nothing if another overtakes it, or a repository goes meanwhile", async () => {
    const { app, repo, installation, propose, generations } = await install();
    const { database } = app;
    await propose(["!size(count) > 5", "!secret(k) < 6"]);
    const findings = await database.query("SELECT id FROM findings WHERE repository_id = $1 ORDER BY id", [repo.id]);
    async function refineAfterVote({ id }, meanwhile) {
      const ballot = { findingId: id, source: "dashboard", account: { id: 1, login: "ann" }, useful: false };
      await saveVote(database, ballot, new Date());
      const transaction = (work) => meanwhile().then(() => database.transaction(work));
      await refineGenerations({ ...database, transaction }, installation.id, new Date());
    }
    await refineAfterVote(findings[0], () => refineGenerations(database, installation.id, new Date()));
    expect(await generations()).toHaveLength(1);
    await refineAfterVote(findings[1], () => database.query("DELETE FROM repositories WHERE id = $1", [repo.id]));
    expect(await generations()).toEqual([]);
  });

  test("a rule that is often not useful goes to the check run, and votes on the dashboard bring it back", async () => {
    const { app, repo, installation, propose, vote } = await install();
    const unlike = ["!a(k) > 5", "!b(k) < fl", "!c() >= 2", "!d(k) <= k + 2", "!e[k] > 4", "!f->g > 3"];
    await vote(await propose(unlike), "maintainer", "-1");
    const listed = await propose(Array.from({ length: 20 }, (_, index) => `!count${index} > 5`));
    expect(listed.comments.length).toBe(0);
    expect(JSON.stringify(listed.checkRun.output)).toContain("count19");

    const rows = await app.database.query("SELECT id FROM findings WHERE repository_id = $1 AND pull_number = $2", [
      repo.id,
      listed.number,
    ]);
    for (const { id } of rows) {
      const account = { id: 1, login: "ann" };
      await castVote(app.context, installation.id, { findingId: id, source: "dashboard", account, useful: true });
    }
    await app.idle();
    expect((await propose(["!k > 5"])).comments).toHaveLength(1);
  });

  test("an export in the settings of another installation gives the same review", async () => {
    const [taught, other] = [await install(), await install()];
    await taught.vote(await taught.propose(["!size(count) > 5", "!k > 5"]), "maintainer", "-1");
    const { database } = taught.app;
    const yaml = heuristicsAsYaml(await loadHeuristics(database, await findRepository(database, taught.repo.id)));
    await other.settled(other.repo.push({ ".github/iffy.yml": yaml }));
    for (const { propose } of [taught, other]) {
      const pull = await propose(["!size(k) > 5", "!k > 5", "!length(k, fl) < 3"], { path: "b.c" });
      expect(pull.comments).toMatchObject([{ body: expect.stringContaining("length") }]);
    }
  });

  test("a flag entry gives a comment whose suggestion applies, and one that does not parse is reported", async () => {
    const { repo, propose, settled } = await install();
    const flag = [
      { match: "size($x) == 0", message: "Use `is_empty($x)`.", rewrite: "is_empty($x)" },
      { match: "size($x", message: "Broken." },
    ];
    await settled(repo.push({ ".github/iffy.yml": JSON.stringify({ flag }) }));
    const pull = await propose(["k && size(count) == 0"]);
    expect(pull.comments[0].body).toContain("**Use `is_empty(count)`.**");
    expect(JSON.stringify(pull.checkRun.output)).toContain("flag[1].match: expected a C expression");
    await settled(pull.applySuggestion(pull.comments[0]));
    expect(await repo.read("a.c", pull.head)).toContain("if (k && is_empty(count))");
  });
});

describe("time", () => {
  test("polls come less often as a comment ages, and once more when its pull request closes", async () => {
    const { wait, github, propose, poll, settled } = await install();
    const pull = await propose([fault]);
    async function queriesIn(minutes: number) {
      const before = github.calls("graphql/nodes");
      for (let minute = 0; minute < minutes; minute++) await poll();
      return github.calls("graphql/nodes") - before;
    }
    expect(await queriesIn(2)).toBe(2);
    wait(86_400_000);
    expect(await queriesIn(3)).toBe(1);
    await settled(pull.close());
    expect(await queriesIn(2)).toBe(1);
  });

  test("a poll takes three queries however many comments wait, and each has its turn", async () => {
    const { app, github, propose, poll, votes } = await install();
    const pull = await propose([fault]);
    const comments = await addLiveComments({ app, github }, pull, 700);
    for (const comment of [comments[0], comments[350], comments[699]]) pull.react(comment, "maintainer", "+1");
    const before = github.calls("graphql/nodes");
    for (let minute = 0; minute < 3; minute++) await poll();
    // 180 an hour, which is 3.6% of the 5,000 that GitHub allows.
    expect(github.calls("graphql/nodes") - before).toBe(9);
    expect(await votes()).toHaveLength(3);
  });

  test("one closed unmerged shows nothing, and takes votes for 30 days", async () => {
    const { wait, github, propose, poll, vote, settled, votes } = await install();
    const pulls = [await propose(["!count > 5"]), await propose(["!k > 6"])];
    for (const pull of pulls) await settled(pull.close());
    await poll();
    wait(29 * 86_400_000);
    await vote(pulls[0], "maintainer", "-1");
    wait(2 * 86_400_000);
    await vote(pulls[1], "maintainer", "-1");
    expect(await votes()).toMatchObject([{ source: "reaction" }]);

    // A vote that stands can always be taken back.
    pulls[0].unreact(pulls[0].comments[0], "maintainer", "-1");
    wait(86_400_000);
    await poll();
    expect(await votes()).toEqual([]);
    const queries = github.calls("graphql/nodes");
    wait(86_400_000);
    await poll();
    expect(github.calls("graphql/nodes")).toBe(queries);
  });
});
