/** Turns reactions into votes. Each complete answer for a comment replaces its votes; a failed one changes nothing. */

import { COMMENTS_PER_QUERY, isMaintainer, readComments, type Thumb } from "../../github/reactions.js";
import { listDueComments, savePolls, type DueComment } from "../../store/comment-polls.js";
import { listInstallations, listRepositories } from "../../store/installations.js";
import type { Account } from "../../store/votes.js";
import type { Context, Job } from "../job.js";
import { castVote } from "./actions.js";
import { closingJob } from "./closing.js";
import { refineJob } from "./refine.js";

/** 180 queries an hour, of the 5,000 that GitHub allows. Comments beyond that wait their turn. */
const SECONDS_PER_QUERY = 20;

export const feedbackRoundJob: Job = {
  name: "feedback-round",
  lane: "chores",
  key: () => "all",
  everySeconds: (config) => config.pollSeconds,
  async run(_, { database, queue }) {
    for (const { id, suspended } of await listInstallations(database)) {
      if (!suspended) await queue.add(pollVotesJob, { installationId: id });
    }
  },
};

export const pollVotesJob: Job<{ installationId: number }> = {
  name: "poll-votes",
  lane: "chores",
  // The next round tries again.
  attempts: 2,
  key: ({ installationId }) => String(installationId),
  async run({ installationId }, context) {
    const leastSeconds = context.config.pollSeconds;
    const limit = COMMENTS_PER_QUERY * Math.max(1, Math.floor(leastSeconds / SECONDS_PER_QUERY));
    try {
      const due = await listDueComments(context.database, installationId, { now: context.now(), leastSeconds, limit });
      const mayVote = await voterCheck(context, installationId);
      for (let start = 0; start < due.length; start += COMMENTS_PER_QUERY) {
        await pollBatch(context, installationId, due.slice(start, start + COMMENTS_PER_QUERY), mayVote);
      }
    } finally {
      // Also when nothing was voted: a repository may have been removed, or an earlier refinement have failed.
      await context.queue.add(refineJob, { installationId });
    }
  },
};

type VoterCheck = (repositoryId: number, account: Account) => Promise<boolean>;

/** Asks GitHub once for each account and repository. */
async function voterCheck({ database, github }: Context, installationId: number): Promise<VoterCheck> {
  const repositories = await listRepositories(database, installationId);
  const answers = new Map<string, boolean>();
  return async (repositoryId, { id, login }) => {
    const repository = repositories.find((candidate) => candidate.id === repositoryId);
    if (!repository) return false;
    const { octokit, name } = github.reach(repository);
    const key = `${repositoryId} ${id}`;
    const answer = answers.get(key) ?? (await isMaintainer(octokit, name, login));
    answers.set(key, answer);
    return answer;
  };
}

async function pollBatch(
  context: Context,
  installationId: number,
  comments: DueComment[],
  mayVote: VoterCheck,
): Promise<void> {
  const nodeIds = comments.map((comment) => comment.nodeId);
  const states = await readComments(context.github.installation(installationId), nodeIds);
  const polls = [];
  for (const [index, comment] of comments.entries()) {
    const { findingId, repositoryId, pullNumber } = comment;
    const state = states[index];
    // Deleting a comment does not take its votes back.
    const outsiders = state ? await countThumbs(context, installationId, comment, state.thumbs, mayVote) : [];
    polls.push({ findingId, isDeleted: !state, outsiders });
    if (state && state.isPullRequestClosed !== comment.isClosed) {
      await context.queue.add(closingJob, { installationId, repositoryId, number: pullNumber });
    }
  }
  await savePolls(context.database, polls, context.now());
}

/** Returns the accounts that may not vote. Access is judged once, when a reaction is first seen. */
async function countThumbs(
  context: Context,
  installationId: number,
  { findingId, repositoryId, votes, outsiders }: DueComment,
  thumbs: Thumb[],
  mayVote: VoterCheck,
): Promise<number[]> {
  const refused: number[] = [];
  const accounts = new Map([...votes, ...thumbs.map((thumb) => thumb.account)].map((account) => [account.id, account]));
  for (const account of accounts.values()) {
    const own = thumbs.filter((thumb) => thumb.account.id === account.id);
    // Both thumbs at once say nothing.
    const useful = own.length === 1 ? own[0]?.isUp : undefined;
    if (useful === votes.find((vote) => vote.id === account.id)?.useful) continue;
    if (useful !== undefined && (outsiders.includes(account.id) || !(await mayVote(repositoryId, account)))) {
      refused.push(account.id);
    }
    const ballot = { findingId, account, useful: refused.includes(account.id) ? undefined : useful };
    await castVote(context, installationId, { ...ballot, source: "reaction" });
  }
  return refused;
}
