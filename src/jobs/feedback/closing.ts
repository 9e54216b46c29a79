/** After a pull request closes or reopens: takes note of what its merge showed, and has its comments polled again. */

import { readPullRequest } from "../../github/pull-requests.js";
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
    const { octokit, name } = github.reach(repository);
    const pull = await readPullRequest(octokit, name, number);
    if (pull?.repository.id !== repositoryId) return;
    if (pull.isMerged) await saveMergeEvidence(database, { ...key, headSha: pull.headSha }, context.now());
    await saveClosing(database, key, pull.isOpen ? null : context.now());
  },
};
