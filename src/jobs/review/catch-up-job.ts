/** Finds the open pull requests whose events were missed. */

import { unlessMissing } from "../../github/errors.js";
import { listOpenPullRequests } from "../../github/pull-requests.js";
import { findProgress, noProgress } from "../../store/pull-requests.js";
import type { Job } from "../job.js";
import { ensureRepository, type RepositoryJobData } from "../repositories.js";
import { reviewJob } from "./review-job.js";
import { hasFailed, isUpToDate } from "./run.js";

/** Pull requests that have been quiet for longer, or since iffy was installed, are left alone. */
const activeMs = 14 * 24 * 3_600_000;

export const catchUpJob: Job<RepositoryJobData> = {
  name: "catch-up",
  lane: "chores",
  key: ({ repositoryId }) => String(repositoryId),
  async run(data, context) {
    const { installationId, repositoryId } = data;
    const stored = await ensureRepository(context, data);
    if (!stored || stored.archived) return;
    const { octokit, name } = context.github.reach(stored);
    // GitHub's times are in whole seconds.
    const since = new Date(Math.max(context.now().getTime() - activeMs, stored.addedAt.getTime() - 1000));
    const pulls = (await unlessMissing(listOpenPullRequests(octokit, name, since))) ?? [];
    const known = await findProgress(
      context.database,
      repositoryId,
      pulls.map((pull) => pull.number),
    );
    for (const pull of pulls) {
      const progress = known.get(pull.number) ?? noProgress;
      // One that failed waits for a push or a request, or it would fail again every hour.
      if (isUpToDate(pull, progress) || hasFailed(pull, progress)) continue;
      await context.queue.add(reviewJob, {
        installationId,
        repositoryId,
        number: pull.number,
        lastKnownSha: pull.headSha,
      });
    }
  },
};
