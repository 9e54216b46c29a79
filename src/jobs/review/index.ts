/** The jobs that take a pull request from its webhook to its review. */

import type { Job } from "../job.js";
import { catchUpJob } from "./catch-up-job.js";
import { mergeGroupJob } from "./merge-group-job.js";
import { requestJob } from "./request-job.js";
import { reviewJob } from "./review-job.js";

export const reviewJobs: readonly Job<unknown>[] = [reviewJob, requestJob, mergeGroupJob, catchUpJob];
