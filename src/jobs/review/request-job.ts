/** Someone asked for a review: by Re-run, or by the check run's button. GitHub offers both only to those with write access. */

import { findPullNumbers, recordRequest } from "../../store/pull-requests.js";
import type { Job } from "../job.js";
import { ensureRepository, type RepositoryJobData } from "../repositories.js";
import { reviewJob } from "./review-job.js";

export interface RequestJobData extends RepositoryJobData {
  headSha: string;
  /** The event for a fork's check suite names no pull request. */
  number?: number;
}

/** The request is stored, not passed on, because a review job that is already waiting would swallow it. */
export const requestJob: Job<RequestJobData> = {
  name: "request-review",
  lane: "reviews",
  key: ({ repositoryId, headSha, number }) => `${repositoryId}-${headSha}-${number}`,
  async run(data, context) {
    const { installationId, repositoryId, headSha } = data;
    if (!(await ensureRepository(context, data))) return;
    const numbers = data.number ? [data.number] : await findPullNumbers(context.database, repositoryId, headSha);
    for (const number of numbers) {
      await recordRequest(context.database, { repositoryId, number }, headSha);
      await context.queue.add(reviewJob, { installationId, repositoryId, number, lastKnownSha: headSha });
    }
  },
};
