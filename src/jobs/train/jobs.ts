/**
 * Keeps the pattern table equal to what each default branch teaches. A push is applied from the files that it changed;
 * whatever that cannot settle goes to a whole pass, which has a lane of its own since it can take minutes.
 */

import { isDeepStrictEqual } from "node:util";
import { statusOf } from "../../github/errors.js";
import { listRepositories } from "../../store/installations.js";
import { beginPass, findTraining, finishPass, listTrainings } from "../../store/knowledge/trainings.js";
import { markChecked, markFailed, markOutdated, Superseded, type Training } from "../../store/knowledge/trainings.js";
import { Postponed, type Context, type Job } from "../job.js";
import { ensureRepository, type RepositoryJobData } from "../repositories.js";
import { planPush, planWholePass } from "./plan.js";
import { teach } from "./teach.js";
import { readCircumstances, readTarget, stampOf, type Target } from "./target.js";

export const pushJob: Job<RepositoryJobData> = {
  name: "push",
  lane: "pushes",
  key: ({ repositoryId }) => String(repositoryId),
  run: (data, context) => yieldingToLaterPass(applyPush(data, context)),
  onFinalFailure: (data, { queue }) => queue.add(trainJob, data),
};

export const trainJob: Job<RepositoryJobData> = {
  name: "train",
  lane: "training",
  key: ({ repositoryId }) => String(repositoryId),
  run: (data, context) => yieldingToLaterPass(train(data, context)),
  async onFinalFailure(data, context, error) {
    const repository = await ensureRepository(context, data);
    if (!repository) return;
    const status = statusOf(error);
    const cause = status ? `GitHub answered ${status}` : "the server's log has the cause";
    await markFailed(context.database, repository.id, cause);
    await markChecked(context.database, repository.id, await readCircumstances(context, repository, context.now()));
  },
};

/** Queues each repository that is not known to be up to date, going by what is stored. */
export async function trainOutdated({ database, queue, now }: Context, installationId: number): Promise<void> {
  const repositories = await listRepositories(database, installationId);
  const trainings = await listTrainings(database, installationId);
  const settingsHome = repositories.find(({ name }) => name === ".github");
  for (const repository of repositories) {
    const training = trainings.get(repository.id);
    const isChecked =
      training?.state !== "training" &&
      isDeepStrictEqual(training?.checkedPush, repository.pushedAt) &&
      training?.checkedStamp === stampOf(repository, settingsHome, training?.state === "failed" ? now() : undefined);
    if (isChecked) continue;
    await queue.add(isSettled(training) ? pushJob : trainJob, { installationId, repositoryId: repository.id });
  }
}

async function applyPush(data: RepositoryJobData, context: Context): Promise<void> {
  const { database, queue } = context;
  const training = await findTraining(database, data.repositoryId);
  if (!isSettled(training)) return queue.add(trainJob, data);
  const target = await readTarget(context, data);
  if (!target) return;
  if (!isAt(training, target)) {
    const plan = await planPush(target, training);
    if (!plan) {
      await markOutdated(database, training);
      return queue.add(trainJob, data);
    }
    const pass = await beginPass(database, { ...data, isPublic: target.basis.isPublic }, training.pass);
    await teach(context, target, pass, plan);
    await finishPass(database, pass, { commitSha: target.commitSha, basis: plan.basis, now: context.now() });
  }
  await markChecked(database, data.repositoryId, target.circumstances);
}

async function train(data: RepositoryJobData, context: Context): Promise<void> {
  const { database } = context;
  const training = await findTraining(database, data.repositoryId);
  const target = await readTarget(context, data);
  if (!target) return;
  if (!isSettled(training) || !isAt(training, target)) {
    // The stored files are read only once no other pass can change them.
    const pass = await beginPass(database, { ...data, isPublic: target.basis.isPublic });
    const plan = await planWholePass(database, target, pass);
    await teach(context, target, pass, plan);
    await finishPass(database, pass, { commitSha: target.commitSha, basis: plan.basis, now: context.now() });
    const { files, lines } = (await findTraining(database, data.repositoryId)) ?? {};
    context.log.info({ repositoryId: data.repositoryId, files, lines }, "repository learnt");
  }
  await markChecked(database, data.repositoryId, target.circumstances);
}

/** Its stored files are exactly those of one commit. */
function isSettled(training: Training | undefined): training is Training {
  return training?.state === "ready" || training?.state === "empty";
}

function isAt({ commitSha, basis }: Training, target: Target): boolean {
  return (commitSha ?? undefined) === target.commitSha && isDeepStrictEqual(basis, { ...basis, ...target.basis });
}

async function yieldingToLaterPass(work: Promise<void>): Promise<void> {
  try {
    await work;
  } catch (error) {
    // The other pass may have read an older head, so this job looks again.
    throw error instanceof Superseded ? new Postponed(1000) : error;
  }
}
