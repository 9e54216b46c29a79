/** A run is one review of one state of a pull request. However often its job runs, it posts at most one review. */

import { createHash } from "node:crypto";
import { claimsRefactoring } from "../../core/equivalence/rewrites/rewrite.js";
import type { PullRequestSummary } from "../../github/pull-requests.js";
import type { Progress } from "../../store/pull-requests.js";

/** Whatever goes in here starts a new run when it changes. */
export function runOf(pull: PullRequestSummary, progress: Progress): string {
  const state = [pull.headSha, pull.baseRef, progress.requests, claimsRefactoring(pull)];
  return createHash("sha256").update(JSON.stringify(state)).digest("hex").slice(0, 16);
}

export type Stop = "draft" | "on-demand" | "closed" | "failed";

/** Names a run that could post no review, so that another follows once the cause has gone. */
export function stopped(run: string, stop: Stop): string {
  return `${run}-${stop}`;
}

export function isUpToDate(pull: PullRequestSummary, progress: Progress): boolean {
  const run = runOf(pull, progress);
  const endings = [run, stopped(run, "on-demand")];
  if (pull.isDraft) endings.push(stopped(run, "draft"));
  if (!pull.isOpen) endings.push(stopped(run, "closed"));
  return endings.some((ending) => ending === progress.finishedRun);
}

export function hasFailed(pull: PullRequestSummary, progress: Progress): boolean {
  return progress.finishedRun === stopped(runOf(pull, progress), "failed");
}
