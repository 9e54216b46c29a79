/** Answers a merge queue, which would otherwise wait for iffy's check until it timed out. */

import { mergeGroupResult } from "../../github/check-result.js";
import { hasCheckRun, postCheckRun } from "../../github/check-runs.js";
import type { Job } from "../job.js";
import { ensureRepository, type RepositoryJobData } from "../repositories.js";

export const mergeGroupJob: Job<RepositoryJobData & { headSha: string }> = {
  name: "merge-group",
  lane: "reviews",
  key: ({ repositoryId, headSha }) => `${repositoryId}-${headSha}`,
  // About an hour, which is how long a queue waits by default.
  attempts: 20,
  async run(data, context) {
    const stored = await ensureRepository(context, data);
    if (!stored) return;
    const { octokit, name: repository } = context.github.reach(stored);
    const target = { repository, headSha: data.headSha, externalId: "merge-group" };
    if (await hasCheckRun(octokit, target, context.credentials.appId)) return;
    await postCheckRun(octokit, target, mergeGroupResult);
  },
};
