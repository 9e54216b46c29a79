import { expect, test } from "@jest/globals";
import { postCheckRun } from "../../src/github/check-runs.js";
import { createGitHub } from "../../src/github/client.js";
import { RateLimitError } from "../../src/github/errors.js";
import { FakeGitHub } from "../fake-github/index.js";

test("writes keep their gap, and asking for a token is not one of them", async () => {
  const github = await FakeGitHub.start();
  const repo = await github.createRepository("acme/lib", { files: { "a.c": "int a;\n" } });
  const { id } = await github.install("acme");
  const { id: appId, privateKey } = github.app;
  const octokit = createGitHub({ appId, privateKey, apiUrl: github.apiUrl, writeGapMs: 3_600_000 }).installation(id);
  const target = { repository: { owner: "acme", repo: "lib" }, headSha: repo.head(), externalId: "id" };
  const write = () => postCheckRun(octokit, target, { conclusion: "success", title: "title", summary: "summary" });
  try {
    await write();
    await expect(write()).rejects.toBeInstanceOf(RateLimitError);
    expect(repo.checkRuns).toHaveLength(1);
  } finally {
    await github.close();
  }
});
