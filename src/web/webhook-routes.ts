/** Which event leads to which job. Handlers only enqueue. */

import type { Probot } from "probot";
import { claimsRefactoring } from "../core/equivalence/rewrites/rewrite.js";
import { pullNumberOf } from "../github/check-runs.js";
import { parseCommand } from "../github/commands.js";
import { closingJob } from "../jobs/feedback/closing.js";
import { commandJob } from "../jobs/feedback/command.js";
import { syncInstallationJob } from "../jobs/installations.js";
import type { JobQueue } from "../jobs/job.js";
import { mergeGroupJob } from "../jobs/review/merge-group-job.js";
import { requestJob } from "../jobs/review/request-job.js";
import { reviewJob } from "../jobs/review/review-job.js";
import { pushJob } from "../jobs/train/jobs.js";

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

const changes = ["opened", "reopened", "synchronize", "ready_for_review"];

function routeReviews(on: Probot["on"], queue: JobQueue): void {
  on("pull_request", async ({ payload }) => {
    const { installation, repository, pull_request: pull } = payload;
    const isRetargeted = payload.action === "edited" && payload.changes.base;
    // Being called a refactoring, or no longer, changes what a review says.
    const titles = payload.action === "edited" && payload.changes.title ? [payload.changes.title.from, pull.title] : [];
    const labels = "label" in payload && payload.label ? [payload.label.name] : [];
    const isRedescribed =
      titles.some((title) => claimsRefactoring({ title, labels })) || claimsRefactoring({ title: "", labels });
    if (!installation || !(changes.includes(payload.action) || isRetargeted || isRedescribed)) return;
    const place = { installationId: installation.id, repositoryId: repository.id };
    const event = { at: Date.now(), isPush: payload.action === "synchronize" };
    await queue.add(reviewJob, { ...place, number: pull.number, lastKnownSha: pull.head.sha, event });
  });

  on(["check_run.rerequested", "check_run.requested_action", "check_suite.rerequested"], async ({ payload }) => {
    if (!payload.installation) return;
    const place = { installationId: payload.installation.id, repositoryId: payload.repository.id };
    if ("check_suite" in payload) return queue.add(requestJob, { ...place, headSha: payload.check_suite.head_sha });
    const { head_sha: headSha, external_id: externalId } = payload.check_run;
    await queue.add(requestJob, { ...place, headSha, number: pullNumberOf(externalId) });
  });

  on("merge_group.checks_requested", async ({ payload: { installation, repository, merge_group: group } }) => {
    if (!installation || !repository) return;
    const place = { installationId: installation.id, repositoryId: repository.id };
    await queue.add(mergeGroupJob, { ...place, headSha: group.head_sha });
  });
}

/** Reactions have no event, and are polled. */
function routeFeedback(on: Probot["on"], queue: JobQueue): void {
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
