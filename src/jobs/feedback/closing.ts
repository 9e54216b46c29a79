/** After a pull request closes or reopens: takes note of what its merge showed, and has its comments polled again. */

import { readClosing } from "../../github/reactions.js";
import { hasFindings, saveClosing } from "../../store/comment-polls.js";
import { saveMergeEvidence } from "../../store/votes.js";
import type { Job } from "../job.js";
import { ensureRepository, type RepositoryJobData } from "../repositories.js";

export const closingJob: Job<RepositoryJobData & { number: number }> = {
  name: "note-closing",
  lane: "chores",
  key: ({ repositoryId, number }) => `${repositoryId}-${number}`,
  async run({ installationId, repositoryId, number }, context) {
    const { database, github } = context;
    const key = { repositoryId, number };
    const repository = await ensureRepository(context, { installationId, repositoryId });
    if (!repository || !(await hasFindings(database, key))) return;
    const name = { owner: repository.owner, repo: repository.name };
    const closing = await readClosing(github.installation(installationId), name, number);
    if (closing?.repositoryId !== repositoryId) return;
    if (closing.mergedSha) await saveMergeEvidence(database, { ...key, headSha: closing.mergedSha }, context.now());
    await saveClosing(database, key, closing.isClosed ? context.now() : null);
  },
};
