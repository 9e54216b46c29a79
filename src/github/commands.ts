/** Commands in replies to iffy's comments, and iffy's answers to them. */

import type { Octokit, RepositoryName } from "./client.js";
import { unlessMissing } from "./errors.js";

export interface Command {
  name: string;
  argument: string;
}

const longestArgument = 500;

/** A command begins its reply, so that quoting one or writing about one does nothing. */
export function parseCommand(body: string): Command | undefined {
  const [command, name = "", argument = ""] = /^\s*\/iffy(?:\s+(\w*)|$)[\s:,.?!]*(.*)/is.exec(body) ?? [];
  if (command === undefined) return undefined;
  return { name: name.toLowerCase(), argument: argument.replaceAll("\0", "").trim().slice(0, longestArgument) };
}

export interface Reply {
  /** The first comment of its thread. */
  threadId: number;
  author: { id: number; login: string };
  command: Command;
}

/** Undefined unless it is, as it reads now, a person's reply with a command. */
export async function readCommandReply(
  octokit: Octokit,
  repository: RepositoryName,
  id: number,
): Promise<Reply | undefined> {
  const reply = (await unlessMissing(octokit.rest.pulls.getReviewComment({ ...repository, comment_id: id })))?.data;
  const command = reply && parseCommand(reply.body);
  if (!command || !reply.in_reply_to_id || reply.user?.type !== "User") return undefined;
  return { threadId: reply.in_reply_to_id, author: { id: Number(reply.user.id), login: reply.user.login }, command };
}

/** Reads back first, since GitHub can fail a write that it has carried out. `login` is the App's own. */
export async function answerOnce(
  octokit: Octokit,
  pull: RepositoryName & { pull_number: number },
  answer: { threadId: number; replyId: number; login: string; text: string },
): Promise<void> {
  const marker = `<!-- iffy:answer ${answer.replyId} -->\n`;
  const body = marker + answer.text;
  const comments = await octokit.paginate(octokit.rest.pulls.listReviewComments, { ...pull, per_page: 100 });
  const given = comments.find((comment) => comment.user?.login === answer.login && comment.body.startsWith(marker));
  if (!given) {
    await unlessMissing(octokit.rest.pulls.createReplyForReviewComment({ ...pull, comment_id: answer.threadId, body }));
  } else if (given.body !== body) {
    const { owner, repo } = pull;
    await unlessMissing(octokit.rest.pulls.updateReviewComment({ owner, repo, comment_id: Number(given.id), body }));
  }
}
