/** The list of jobs. */

import { feedbackJobs } from "./feedback/index.js";
import type { Job } from "./job.js";
import { syncInstallationJob } from "./repositories.js";
import { reviewJobs } from "./review/index.js";

export const jobs: readonly Job<unknown>[] = [syncInstallationJob, ...reviewJobs, ...feedbackJobs];
