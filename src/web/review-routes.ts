/** The events that ask for a review. */

import type { Probot } from "probot";
import { claimsRefactoring } from "../core/equivalence/rewrites/rewrite.js";
import { pullNumberOf } from "../github/check-runs.js";
import type { JobQueue } from "../jobs/job.js";
import { mergeGroupJob } from "../jobs/review/merge-group-job.js";
import { requestJob } from "../jobs/review/request-job.js";
import { reviewJob } from "../jobs/review/review-job.js";

const changes = ["opened", "reopened", "synchronize", "ready_for_review"];

export function routeReviews(on: Probot["on"], queue: JobQueue): void {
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
