/** Carries out a plan. It can die after any step, and the next attempt posts only what is missing. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Report } from "../../github/check-result.js";
import { reviewedResult, reviewSummary } from "../../github/check-result.js";
import { type CheckResult, externalIdOf, hasCheckRun, postCheckRun } from "../../github/check-runs.js";
import type { Octokit, RepositoryName } from "../../github/client.js";
import { type DraftComment, markedState } from "../../github/comment.js";
import { isPermissionError, statusOf } from "../../github/errors.js";
import { type PullRequest, readPullRequest } from "../../github/pull-requests.js";
import { editComments, listOwnComments, type PostedComment, postReview, settleReviews } from "../../github/reviews.js";
import { attachComments, closeFindings, listFindings, markReported, saveFindings } from "../../store/findings.js";
import { finishRun, finishSending, type Progress, type PullRequestKey } from "../../store/pull-requests.js";
import { startRun, startSending } from "../../store/pull-requests.js";
import { type Context, Postponed } from "../job.js";
import { commentedFingerprints, type Plan, type Situation } from "./plan.js";

/** One attempt at one run. */
export interface Attempt {
  context: Context;
  octokit: Octokit;
  key: PullRequestKey;
  repository: RepositoryName;
  headSha: string;
  run: string;
  /** As it was when the attempt began. */
  progress: Progress;
}

export async function send(attempt: Attempt, situation: Situation, plan: Plan): Promise<void> {
  const { context, key, run } = attempt;
  const { database } = context;
  const { pull, grounds, examination } = situation;
  const { findings } = examination;
  const seen = { commit: pull.headSha, threshold: grounds.settings.confidence, at: context.now() };

  await startRun(database, key, run, pull.headSha);
  await saveFindings(database, key, findings, seen);
  await closeFindings(database, plan.closures, seen);

  let { posted } = situation;
  let isRefused = false;
  if (plan.comments.length > 0) {
    isRefused = !(await sendReview(attempt, situation, plan.comments));
    posted = await ownComments(attempt, pull);
  }
  await attachComments(database, key, posted, seen.at);
  await updateComments(attempt, posted);

  const commented = commentedFingerprints({ ...situation, posted });
  const report: Report = {
    ...examination,
    pull,
    uncommented: findings.filter((finding) => !commented.has(finding.fingerprint)),
    problems: grounds.problems,
    isTrained: grounds.training?.commitSha != null,
    hasNoDiff: findings.some(({ path }) => !examination.files.get(path)?.hunks),
    isRefused,
    failOnFindings: grounds.settings.failOnFindings,
  };
  await sendCheckRun(attempt, reviewedResult(report));

  const reported = new Set(situation.stored.filter((row) => row.isReported).map((row) => row.finding.fingerprint));
  await database.transaction(async (transaction) => {
    if (findings.length > 0) await markReported(transaction, key, seen.at);
    await finishRun(transaction, key, run);
  });
  for (const { rule, fingerprint } of findings) if (!reported.has(fingerprint)) context.metrics.findings.inc({ rule });
}

/** Ends a run without a review. */
export async function sendCheckRunAlone(attempt: Attempt, result: CheckResult): Promise<void> {
  const { context, key, run, headSha } = attempt;
  await startRun(context.database, key, run, headSha);
  await sendCheckRun(attempt, result);
  await finishRun(context.database, key, run);
}

/** False if GitHub will not take it, as in a locked conversation. */
async function sendReview(
  attempt: Attempt,
  { pull, examination, ...known }: Situation,
  comments: DraftComment[],
): Promise<boolean> {
  const { context, octokit, key, run, progress } = attempt;
  const login = await context.github.login();
  if (progress.startedRun === run && (await settleReviews(octokit, pull, login, run))) return true;

  const commented = commentedFingerprints(known);
  const rest = examination.findings.filter((finding) => !commented.has(finding.fingerprint)).length - comments.length;
  const review = { run, comments, summary: reviewSummary(comments.length, rest) };
  if (!(await startSending(context.database, key, progress.sends, context.now()))) throw new Postponed(0);
  try {
    // A 422 may mean that a pending review was in the way, which `settleReviews` clears, so it earns a second try.
    for (let tries = 0; tries < 2; tries++) {
      try {
        await postReview(octokit, pull, review);
        return true;
      } catch (error) {
        if ((statusOf(error) ?? 0) >= 500) {
          // GitHub may still be at work on a review that it has answered with an error.
          await sleep(5 * context.github.writeGapMs);
          if (await settleReviews(octokit, pull, login, run)) return true;
        }
        if (statusOf(error) !== 422 && !isPermissionError(error)) throw error;
        context.log.warn({ status: statusOf(error) }, "review refused");
        if (await settleReviews(octokit, pull, login, run)) return true;
        // So does a force-push, after which these findings are of no use.
        await ensureUnchanged(octokit, pull);
      }
    }
    return false;
  } finally {
    await finishSending(context.database, key);
  }
}

/** Starts the job again if what was reviewed, or who can read the review, has changed since `pull` was read. */
export async function ensureUnchanged(octokit: Octokit, pull: PullRequest): Promise<void> {
  const now = await readPullRequest(octokit, pull.repository, pull.number);
  const isSame =
    now?.headSha === pull.headSha &&
    now.baseRef === pull.baseRef &&
    now.isOpen === pull.isOpen &&
    now.repository.isPrivate === pull.repository.isPrivate;
  if (!isSame) throw new Postponed(0);
}

export async function ownComments({ context, octokit }: Attempt, pull: PullRequest): Promise<PostedComment[]> {
  return listOwnComments(octokit, pull, await context.github.login());
}

/** Makes each comment say what the database says of its finding. */
async function updateComments({ context, octokit, key }: Attempt, posted: PostedComment[]): Promise<void> {
  if (posted.length === 0) return;
  const rows = new Map((await listFindings(context.database, key)).map((row) => [row.commentId, row]));
  const edits = posted.flatMap((comment) => {
    const row = rows.get(comment.id);
    if (!row || markedState(row) === comment.state) return [];
    return [{ ...comment, ...row, text: row.commentText ?? comment.text }];
  });
  // A locked conversation must not cost the push its check run.
  if (!(await editComments(octokit, edits))) context.log.warn("GitHub refused to edit a comment");
}

async function sendCheckRun(attempt: Attempt, result: CheckResult): Promise<void> {
  const { context, octokit, key, repository, headSha, run, progress } = attempt;
  const target = { repository, headSha, externalId: externalIdOf(key.number, run) };
  const isPosted = progress.startedRun === run && (await hasCheckRun(octokit, target, context.credentials.appId));
  if (!isPosted) await postCheckRun(octokit, target, result);
}
