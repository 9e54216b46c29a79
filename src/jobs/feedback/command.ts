/** Obeys a maintainer's reply to a finding as it reads now, so editing or deleting `/iffy ignore` takes it back. */

import { answerOnce, readCommandReply } from "../../github/commands.js";
import { helpAnswer, whyAnswer } from "../../github/feedback-text.js";
import { isMaintainer } from "../../github/reactions.js";
import { deleteReplyVote, findCommentedFinding } from "../../store/votes.js";
import type { Job } from "../job.js";
import { ensureRepository, type RepositoryJobData } from "../repositories.js";
import { castVote } from "./actions.js";
import { lessonsAbout } from "./lessons.js";
import { refineJob } from "./refine.js";

export const commandJob: Job<RepositoryJobData & { replyId: number }> = {
  name: "obey-command",
  lane: "chores",
  key: ({ replyId }) => String(replyId),
  async run({ installationId, repositoryId, replyId }, context) {
    const { database, github } = context;
    const repository = await ensureRepository(context, { installationId, repositoryId });
    if (!repository || repository.archived) return;
    const { octokit, name } = github.reach(repository);
    const reply = await readCommandReply(octokit, name, replyId);
    if (reply?.command.name !== "ignore") {
      await deleteReplyVote(database, repositoryId, replyId);
      await context.queue.add(refineJob, { installationId });
    }
    const subject = reply && (await findCommentedFinding(database, repositoryId, reply.threadId));
    if (!reply || !subject || !(await isMaintainer(octokit, name, reply.author.login))) return;

    const { command, author, threadId } = reply;
    if (command.name === "ignore") {
      const ballot = {
        findingId: subject.id,
        account: author,
        reply: { id: replyId, reason: command.argument || undefined },
      };
      return castVote(context, installationId, { ...ballot, source: "reply", useful: false });
    }
    const { finding, threshold, pullNumber } = subject;
    const text =
      command.name === "why"
        ? whyAnswer(finding, threshold, await lessonsAbout(context, repository, finding))
        : helpAnswer;
    const login = await github.login();
    await answerOnce(octokit, { ...name, pull_number: pullNumber }, { threadId, replyId, login, text });
  },
};
