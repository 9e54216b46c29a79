/** Reviews a pull request as it is now: read, examine, plan, send. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Settings } from "../../core/settings.js";
import { failedResult, waitingResult } from "../../github/check-result.js";
import { statusOf } from "../../github/errors.js";
import { type PullRequest, readPullRequest } from "../../github/pull-requests.js";
import { listFindings } from "../../store/findings.js";
import { findTraining } from "../../store/knowledge/trainings.js";
import { findProgress, noProgress, type Progress } from "../../store/pull-requests.js";
import { type Context, type Job, Postponed } from "../job.js";
import { ensureRepository, type RepositoryJobData } from "../repositories.js";
import { examine } from "./examine.js";
import { groundsFor } from "./grounds.js";
import { planReview } from "./plan.js";
import { hasFailed, isUpToDate, runOf, stopped } from "./run.js";
import { type Attempt, ensureUnchanged, ownComments, send, sendCheckRunAlone } from "./send.js";

export interface ReviewJobData extends RepositoryJobData {
  number: number;
  /** The head when the job was added. It may have moved since. */
  lastKnownSha: string;
  /** The pull request's event that added the job, if one did. */
  event?: { at: number; isPush: boolean };
}

export const reviewJob: Job<ReviewJobData> = {
  name: "review",
  lane: "reviews",
  key: ({ repositoryId, number }) => `${repositoryId}-${number}`,
  async run(data, context) {
    const endTurn = context.github.takeTurn(data.installationId);
    // Spread out, or all that wait would come back at once.
    if (!endTurn) throw new Postponed(Math.ceil((2 + 4 * Math.random()) * context.github.writeGapMs));
    await reviewPullRequest(data, context).finally(endTurn);
  },
  onFinalFailure: reportFailure,
};

/** GitHub gives up on a request after 10 s, so by then a review whose sender has died is either there or not. */
const longestSendMs = 12_000;

async function reviewPullRequest(data: ReviewJobData, context: Context): Promise<void> {
  const startedAt = performance.now();
  const { database, github } = context;
  const { installationId, repositoryId, number } = data;
  const repository = await ensureRepository(context, data);
  if (!repository || repository.archived) return;
  if (await shouldAwaitTraining(context, data)) throw new Postponed(github.writeGapMs);

  // Read before anything on GitHub, so that `startSending` notices any review that this attempt has not seen.
  const progress = await progressOf(context, data);
  const waitMs = (progress.sendingSince?.getTime() ?? 0) + longestSendMs - context.now().getTime();
  if (waitMs > 0) throw new Postponed(waitMs);

  const { octokit, name } = github.reach(repository);
  let pull = await readPullRequest(octokit, name, number);
  // The API can lag behind its own webhook.
  if (!pull || (pull.headSha === progress.headSha && pull.headSha !== data.lastKnownSha)) {
    await sleep(2 * github.writeGapMs);
    pull = await readPullRequest(octokit, name, number);
  }
  // After a rename that we have not heard of, the old name may belong to another repository.
  if (pull?.repository.id !== repositoryId || isUpToDate(pull, progress)) return;

  const key = { repositoryId, number };
  const stored = await listFindings(database, key);
  const open = stored.filter((row) => row.state === "open");
  // A closed pull request gets no comments, but its last push may have fixed some.
  if (!pull.isOpen && open.length === 0) return;

  const run = pull.isOpen ? runOf(pull, progress) : stopped(runOf(pull, progress), "closed");
  const attempt: Attempt = { context, octokit, key, repository: pull.repository, headSha: pull.headSha, run, progress };
  const grounds = await groundsFor(context, { ...pull.repository, installationId }, pull.baseRef);
  const stop = progress.requestedSha !== pull.headSha && reasonToWait(pull, grounds.settings);
  if (stop) return sendCheckRunAlone({ ...attempt, run: stopped(runOf(pull, progress), stop) }, waitingResult(stop));

  const [examination, posted] = await Promise.all([
    examine(octokit, context.judge, pull, grounds, stored),
    pull.reviewComments > 0 || progress.sends > 0 ? ownComments(attempt, pull) : [],
  ]);
  const situation = { pull, grounds, examination, stored, posted };
  const plan = planReview(situation);

  // One push is often followed by another, and only the last of them should get a review.
  const wasPushedTo = data.event?.isPush || (progress.headSha ?? data.lastKnownSha) !== pull.headSha;
  if (wasPushedTo && plan.comments.length > 0) await sleep(2 * github.writeGapMs);
  await ensureUnchanged(octokit, pull);
  await send(attempt, situation, plan);

  context.metrics.reviewSeconds.observe((performance.now() - startedAt) / 1000);
  const counts = {
    files: examination.stats.files,
    findings: examination.findings.length,
    comments: plan.comments.length,
  };
  context.log.info({ repositoryId, number, ...counts }, "pull request reviewed");
}

function reasonToWait({ isDraft }: PullRequest, { review, drafts }: Settings): "on-demand" | "draft" | undefined {
  if (review === "on-demand") return review;
  return isDraft && !drafts ? "draft" : undefined;
}

/** Most repositories are learnt in seconds, so a review waits ten of them rather than miss the conventions. */
async function shouldAwaitTraining({ database, github }: Context, data: ReviewJobData): Promise<boolean> {
  if (Math.abs(Date.now() - (data.event?.at ?? 0)) >= 10 * github.writeGapMs) return false;
  const training = await findTraining(database, data.repositoryId);
  return !training || (training.state === "training" && !training.finishedAt);
}

async function reportFailure(data: ReviewJobData, context: Context, error: unknown): Promise<void> {
  const { repositoryId, number } = data;
  const stored = await ensureRepository(context, data);
  if (!stored) return;
  const { octokit, name: repository } = context.github.reach(stored);
  const progress = await progressOf(context, data);
  // That it cannot be read may be the very failure.
  const pull = await readPullRequest(octokit, repository, number).catch(() => undefined);
  const headSha = pull?.headSha ?? data.lastKnownSha;
  if (pull && (isUpToDate(pull, progress) || hasFailed(pull, progress))) return;

  const run = stopped(pull ? runOf(pull, progress) : headSha, "failed");
  const attempt = { context, octokit, key: { repositoryId, number }, repository, headSha, run, progress };
  await sendCheckRunAlone(attempt, failedResult(statusOf(error)));
}

async function progressOf({ database }: Context, { repositoryId, number }: ReviewJobData): Promise<Progress> {
  return (await findProgress(database, repositoryId, [number])).get(number) ?? noProgress;
}
