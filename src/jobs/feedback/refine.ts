/** Brings the heuristics, and then the comments and check runs, into line with the votes. */

import { foldNote } from "../../github/feedback-text.js";
import { editComments } from "../../github/reviews.js";
import { listNewDismissals, markFoldShown, nextPendingFold, saveFold, saveUnfolds } from "../../store/folds.js";
import type { OutdatedPull, PendingFold } from "../../store/folds.js";
import { refineGenerations } from "../../store/generations.js";
import { findRepository } from "../../store/installations.js";
import type { Context, Job } from "../job.js";
import { reviewJob } from "../review/review-job.js";
import { lessonsAbout } from "./lessons.js";

export const refineJob: Job<{ installationId: number }> = {
  name: "refine",
  lane: "chores",
  // The next poll tries again.
  attempts: 3,
  key: ({ installationId }) => String(installationId),
  async run({ installationId }, context) {
    await refineGenerations(context.database, installationId, context.now());
    await planFolds(context, installationId);
    await showFolds(context, installationId);
  },
};

async function planFolds(context: Context, installationId: number): Promise<void> {
  const { database } = context;
  await saveUnfolds(database, installationId);
  for (const { findingId, repositoryId, finding, source } of await listNewDismissals(database, installationId)) {
    const repository = await findRepository(database, repositoryId);
    if (repository)
      await saveFold(database, findingId, foldNote(source, await lessonsAbout(context, repository, finding)));
  }
}

/** Their pull requests are then reviewed again, so that no check run lists, or fails for, what was voted down. */
async function showFolds(context: Context, installationId: number): Promise<void> {
  const { database, queue } = context;
  const outdated: OutdatedPull[] = [];
  try {
    for (let fold; (fold = await nextPendingFold(database, installationId));) {
      await showFold(context, installationId, fold);
      outdated.push(...(await markFoldShown(database, fold.findingId)));
    }
  } finally {
    for (const pull of outdated) await queue.add(reviewJob, { installationId, ...pull });
  }
}

async function showFold({ github, log }: Context, installationId: number, fold: PendingFold): Promise<void> {
  const { nodeId, findingId } = fold;
  if (nodeId === null) return;
  // One locked conversation must not keep the other comments waiting.
  const isEdited = await editComments(github.installation(installationId), [{ ...fold, nodeId }]);
  if (!isEdited) log.warn({ findingId }, "GitHub refused to fold or unfold a comment");
}
