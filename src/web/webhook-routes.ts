/** Which event leads to which job. Handlers only enqueue. */

import type { Probot } from "probot";
import type { JobQueue } from "../jobs/job.js";
import { syncInstallationJob } from "../jobs/repositories.js";
import { routeFeedback } from "./feedback-routes.js";
import { routeReviews } from "./review-routes.js";

export function routeWebhooks(on: Probot["on"], queue: JobQueue): void {
  routeReviews(on, queue);
  routeFeedback(on, queue);
  on(["installation", "installation_repositories", "installation_target", "repository"], async ({ payload }) => {
    if (payload.installation) await queue.add(syncInstallationJob, { installationId: payload.installation.id });
  });
}
