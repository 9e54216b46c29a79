/** The events that bear on votes. Reactions have none, and are polled. */

import type { Probot } from "probot";
import { parseCommand } from "../github/commands.js";
import { closingJob } from "../jobs/feedback/closing.js";
import { commandJob } from "../jobs/feedback/command.js";
import type { JobQueue } from "../jobs/job.js";

export function routeFeedback(on: Probot["on"], queue: JobQueue): void {
  on(["pull_request.closed", "pull_request.reopened"], async ({ payload: { installation, repository, number } }) => {
    if (installation)
      await queue.add(closingJob, { installationId: installation.id, repositoryId: repository.id, number });
  });
  on("pull_request_review_comment", async ({ payload }) => {
    const { installation, repository, comment } = payload;
    const bodies = [comment.body, "changes" in payload ? payload.changes.body?.from : undefined];
    if (!installation || !comment.in_reply_to_id || !bodies.some((body) => body && parseCommand(body))) return;
    await queue.add(commandJob, { installationId: installation.id, repositoryId: repository.id, replyId: comment.id });
  });
}
