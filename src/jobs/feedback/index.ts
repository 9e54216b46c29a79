import type { Job } from "../job.js";
import { closingJob } from "./closing.js";
import { commandJob } from "./command.js";
import { feedbackRoundJob, pollVotesJob } from "./poll.js";
import { refineJob } from "./refine.js";

export const feedbackJobs: readonly Job<unknown>[] = [
  feedbackRoundJob,
  pollVotesJob,
  closingJob,
  commandJob,
  refineJob,
];
