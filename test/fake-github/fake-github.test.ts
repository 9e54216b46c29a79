import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { createAppAuth } from "@octokit/auth-app";
import { Octokit } from "@octokit/rest";
import { FakeGitHub, type Installation, type Repository } from "./index.js";

const lines = (changes: Record<number, string> = {}) =>
  Array.from({ length: 40 }, (_, index) => `${changes[index + 1] ?? `line ${index + 1}`}\n`).join("");
const quiet = { debug() {}, info() {}, warn() {}, error() {} };
const at = { owner: "acme", repo: "lib" };
const first = { ...at, pull_number: 1 };

let github: FakeGitHub;
let repository: Repository;
let installation: Installation;
let api: Octokit;

function appClient(auth: object = {}) {
  const { id: appId, privateKey } = github.app;
  return new Octokit({
    baseUrl: github.apiUrl,
    log: quiet,
    authStrategy: createAppAuth,
    auth: { appId, privateKey, ...auth },
  });
}

function review(comments: object[], more: object = {}) {
  const drafts = comments.map((comment) => ({ path: "a.c", body: "Look", side: "RIGHT", ...comment }));
  return api.pulls.createReview({ ...first, event: "COMMENT", body: "Review", comments: drafts, ...more });
}

const status = (call: Promise<{ status: number }>) => call.catch((error) => error).then((answer) => answer.status);

beforeEach(async () => {
  github = await FakeGitHub.start();
  repository = await github.createRepository("acme/lib", {
    files: { "a.c": lines(), "old/b.c": "b\n" },
    private: true,
  });
  installation = await github.install("acme");
  api = new Octokit({ baseUrl: github.apiUrl, log: quiet, auth: installation.token() });
});
afterEach(() => github.close());

test("files and the merge base come from git history, also when the base has moved on", async () => {
  const ancestor = repository.head();
  const files = { "a.c": lines({ 5: "five" }), "old/b.c": null, "new/b é.c": "b\n", "logo.png": Buffer.from([0, 1]) };
  const pull = await repository.openPullRequest({ files, fork: true });
  await repository.push({ "a.c": lines({ 30: "thirty" }) });
  await pull.push({ "big.c": "x\n".repeat(5000) });
  await pull.deleteFork();

  const { data } = await api.pulls.get(first);
  expect(data).toMatchObject({ changed_files: 4, head: { repo: null }, base: { sha: repository.head() } });
  const compared = await api.repos.compareCommitsWithBasehead({ ...at, basehead: `${data.base.sha}...${pull.head}` });
  expect(compared.data).toMatchObject({ status: "diverged", merge_base_commit: { sha: ancestor } });
  const listed = await api.paginate(api.pulls.listFiles, { ...first, per_page: 3 });
  expect(listed.map((file) => [file.filename, file.status, file.patch?.slice(0, 15)])).toEqual([
    ["a.c", "modified", "@@ -2,7 +2,7 @@"],
    ["big.c", "added", undefined],
    ["logo.png", "added", undefined],
    ["new/b é.c", "renamed", undefined],
  ]);
  expect(await status(api.repos.getContent({ ...at, path: "a.c", ref: pull.branch }))).toBe(404);

  await pull.merge();
  expect(await repository.read("a.c")).toBe(lines({ 5: "five", 30: "thirty" }));
  await repository.git.run("fsck", "--strict", repository.head());
});

test("one bad anchor, a dropped commit, a long body or a pending review fails the whole review", async () => {
  const pull = await repository.openPullRequest({ files: { "a.c": lines({ 6: "six" }) } });
  const dropped = pull.head;
  await pull.forcePush({ "a.c": lines({ 5: "five", 30: "thirty" }) });
  expect(await status(review([{ line: 5 }, { line: 9 }]))).toBe(422);
  expect(await status(review([{ start_line: 5, start_side: "RIGHT", line: 30 }]))).toBe(422);
  expect(await status(review([{ line: 5 }], { commit_id: dropped }))).toBe(422);
  expect(await status(review([{ line: 5, body: "x".repeat(65_537) }]))).toBe(422);
  const pending = await review([{ line: 5 }], { event: undefined });
  expect(await status(review([{ line: 5 }]))).toBe(422);
  await api.pulls.deletePendingReview({ ...first, review_id: pending.data.id });
  expect(pull.comments).toEqual([]);

  await review([{ line: 5, body: "```suggestion\nfive\nand a half\n```" }, { line: 30 }, { line: 29 }]);
  await pull.applySuggestion(pull.comments[0]!);
  await pull.push({ "a.c": lines({ 5: "five\nand a half", 30: "changed" }) });
  const { data } = await api.pulls.listReviewComments(first);
  expect(data.map((comment) => comment.line)).toEqual([5, undefined, 30]);
  expect(data[0]!.id).toBeGreaterThan(2 ** 31);
});

test("a failed call may or may not have been stored", async () => {
  const pull = await repository.openPullRequest({ files: { "a.c": lines({ 5: "five" }) } });
  for (const fault of ["server-error", "stored-then-502", "drop", "stored-then-drop"] as const) {
    github.faults.next("pulls/create-review", fault);
    expect(await status(review([{ line: 5 }]))).toBeGreaterThanOrEqual(500);
  }
  expect(pull.reviews).toHaveLength(2);
  expect(github.duplicateComments()).toHaveLength(1);
});

test("credentials, permissions, scope and suspension are enforced", async () => {
  await github.createRepository("other/secret", { files: { "a.c": "" }, private: true });
  expect(await status(appClient({ appId: 1 }).apps.getAuthenticated())).toBe(401);
  expect((await appClient().apps.getAuthenticated()).data?.slug).toBe("iffy");
  expect(await status(appClient({ installationId: installation.id }).repos.get(at))).toBe(200);
  expect(await status(api.repos.get({ owner: "other", repo: "secret" }))).toBe(404);
  const narrow = new Octokit({ baseUrl: github.url, log: quiet, auth: installation.token({ permissions: {} }) });
  expect(await status(narrow.repos.getContent({ ...at, path: "a.c" }))).toBe(403);

  const mint = () => status(appClient().apps.createInstallationAccessToken({ installation_id: installation.id }));
  await installation.suspend();
  expect([await status(api.repos.get(at)), await mint()]).toEqual([403, 403]);
  await installation.unsuspend();
  github.advanceClock(3_600_000);
  expect([await status(api.repos.get(at)), await mint()]).toEqual([401, 201]);
  await installation.uninstall();
  expect(await mint()).toBe(404);
});

test("unknown routes and bodies that break the description are violations; annotations append", async () => {
  const annotation = { path: "a.c", start_line: 1, end_line: 1, annotation_level: "notice" as const, message: "m" };
  const output = (count: number) => ({ title: "t", summary: "s", annotations: Array(count).fill(annotation) });
  const { data } = await api.checks.create({ ...at, name: "iffy", head_sha: repository.head(), output: output(50) });
  await api.checks.update({ ...at, check_run_id: data.id, conclusion: "neutral", output: output(1) });
  expect(await api.paginate(api.checks.listAnnotations, { ...at, check_run_id: data.id })).toHaveLength(51);
  expect((await api.checks.listForRef({ ...at, ref: "main" })).data.check_runs[0]?.status).toBe("completed");
  expect(await status(api.checks.update({ ...at, check_run_id: data.id, output: output(51) }))).toBe(422);
  expect(await status(api.issues.listForRepo(at))).toBe(500);
  await expect(api.graphql("{ nodes(ids: []) { colour } }")).rejects.toThrow("colour");
  expect(github.violations.splice(0)).toHaveLength(3);
});

test("webhooks are signed, and a dropped one comes again only when asked for by its exact id", async () => {
  const received: string[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const signature = `sha256=${createHmac("sha256", github.app.webhookSecret).update(body).digest("hex")}`;
      if (request.headers["x-hub-signature-256"] === signature) received.push(JSON.parse(body).after);
      response.end();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  github.webhookUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const lost = await github.webhooks.dropping(() => repository.push({ "a.c": "lost" }));
  const sent = await repository.push({ "a.c": "sent" });

  const { apps } = appClient();
  const [failed] = await appClient().paginate(apps.listWebhookDeliveries, { status: "failure", per_page: 1 });
  expect(await status(apps.redeliverWebhookDelivery({ delivery_id: Number(failed!.id) }))).toBe(404);
  await apps.redeliverWebhookDelivery({ delivery_id: failed!.id });
  await github.until(() => received.length === 2);
  server.close().closeAllConnections();
  expect(received).toEqual([sent, lost]);
});

test("GraphQL gives reactions by the hundred, and null for what is gone", async () => {
  const pull = await repository.openPullRequest({ files: { "a.c": lines({ 5: "five" }) } });
  await review([{ line: 5 }]);
  const comment = pull.comments[0]!;
  for (const login of ["maintainer", "robot[bot]", null]) pull.react(comment, login, "-1");
  const query = `query($ids: [ID!]!) { nodes(ids: $ids) { ... on PullRequestReviewComment {
    reactions(first: 2) { pageInfo { hasNextPage } nodes { content user { login databaseId } } } } } }`;
  const nodes = [{ content: "THUMBS_DOWN", user: { login: "maintainer" } }, { user: null }];
  await expect(api.graphql(query, { ids: [comment.nodeId, "PRRC_1"] })).rejects.toMatchObject({
    errors: [{ type: "NOT_FOUND", path: ["nodes", 1] }],
    data: { nodes: [{ reactions: { pageInfo: { hasNextPage: true }, nodes } }, null] },
  });
  await expect(api.graphql(query, { ids: Array(101).fill(comment.nodeId) })).rejects.toMatchObject({ data: null });
});

test("limits are metered per installation, and an unchanged answer is free", async () => {
  Object.assign(installation.limits, { core: 2, graphql: 0 });
  const { headers } = await api.repos.get(at);
  expect(await status(api.repos.get({ ...at, headers: { "if-none-match": headers.etag } }))).toBe(304);
  expect([await status(api.repos.get(at)), await status(api.repos.get(at))]).toEqual([200, 403]);
  await expect(api.graphql("{ nodes(ids: []) { id } }")).rejects.toMatchObject({ errors: [{ type: "RATE_LIMITED" }] });
});

test("tarballs expire, renames redirect, trees truncate, and an empty repository is a conflict", async () => {
  await github.createRepository("acme/copy", {
    adopt: { gitDirectory: repository.git.directory, commit: repository.head() },
  });
  const tarball = await api.repos.downloadTarballArchive({ ...at, repo: "copy", ref: "main" });
  expect(gunzipSync(tarball.data as ArrayBuffer).includes("/old/b.c")).toBe(true);
  github.advanceClock(300_000);
  expect(await status(fetch(tarball.url))).toBe(404);

  await repository.rename("renamed");
  expect((await api.repos.getBranch({ ...at, branch: "main" })).data.commit.sha).toBe(repository.head());
  expect((await api.repos.getContent({ ...at, path: "old" })).data).toMatchObject([{ path: "old/b.c" }]);
  github.largestTree = 2;
  const { data } = await api.git.getTree({ ...at, tree_sha: "main", recursive: "1" });
  expect(data).toMatchObject({ truncated: true, tree: [{ path: "a.c", size: lines().length }, { type: "tree" }] });
  await github.createRepository("acme/empty");
  expect(await status(api.git.getRef({ ...at, repo: "empty", ref: "heads/main" }))).toBe(409);
});
