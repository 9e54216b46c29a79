/** Which event leads to which job. Handlers only enqueue. */

import type { Probot } from "probot";
import { syncInstallationJob } from "../jobs/installations.js";
import type { JobQueue } from "../jobs/job.js";
import { pushJob } from "../jobs/train/jobs.js";
import { routeFeedback } from "./feedback-routes.js";
import { routeReviews } from "./review-routes.js";

export function routeWebhooks(on: Probot["on"], queue: JobQueue): void {
  routeReviews(on, queue);
  routeFeedback(on, queue);
  on(["installation", "installation_repositories", "installation_target", "repository"], async ({ payload }) => {
    if (payload.installation) await queue.add(syncInstallationJob, { installationId: payload.installation.id });
  });
  on("push", async ({ payload: { installation, repository, ref } }) => {
    if (!installation || ref !== `refs/heads/${repository.default_branch}`) return;
    await queue.add(pushJob, { installationId: installation.id, repositoryId: repository.id });
    // The organisation's settings say what every repository leaves out.
    if (repository.name === ".github") await queue.add(syncInstallationJob, { installationId: installation.id });
  });
}
