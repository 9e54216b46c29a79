/** The list of jobs. */

import { auditJob, findAuditsJob } from "./audit/jobs.js";
import { feedbackJobs } from "./feedback/index.js";
import { purgeJob, syncInstallationJob } from "./installations.js";
import type { Job } from "./job.js";
import { reconcileJob, recoverDeliveriesJob } from "./reconcile.js";
import { reviewJobs } from "./review/index.js";
import { pushJob, trainJob } from "./train/jobs.js";

export const jobs: readonly Job<unknown>[] = [
  syncInstallationJob,
  purgeJob,
  reconcileJob,
  recoverDeliveriesJob,
  pushJob,
  trainJob,
  findAuditsJob,
  auditJob,
  ...reviewJobs,
  ...feedbackJobs,
];
