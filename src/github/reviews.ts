/** Posts a review, and reads back what iffy has posted. A marker is believed only where iffy's own bot wrote it. */

import type { Octokit } from "./client.js";
import { commentBody, type CommentContent, type DraftComment, parseCommentBody } from "./comment.js";
import { isPermissionError, unlessMissing } from "./errors.js";
import { graphqlEach } from "./graphql.js";
import { addressOf, type PullRequest } from "./pull-requests.js";

export interface PostedComment {
  id: number;
  nodeId: string;
  fingerprint: string;
  /** As its marker has it. */
  state: string;
  text: string;
}

export async function postReview(
  octokit: Octokit,
  pull: PullRequest,
  review: { run: string; summary: string; comments: readonly DraftComment[] },
): Promise<void> {
  await octokit.rest.pulls.createReview({
    ...addressOf(pull),
    // Without it GitHub would apply our line numbers to whatever has been pushed meanwhile.
    commit_id: pull.headSha,
    event: "COMMENT",
    body: `${markerOf(review.run)}\n${review.summary}`,
    comments: review.comments.map(({ fingerprint, path, startLine, line, text }) => ({
      path,
      line,
      side: "RIGHT",
      ...(startLine < line && { start_line: startLine, start_side: "RIGHT" }),
      body: commentBody({ fingerprint, text, state: "open" }),
    })),
  });
}

/** Whether the run's review went through. Deletes any that a failure left pending, which would block all later ones. */
export async function settleReviews(octokit: Octokit, pull: PullRequest, login: string, run: string): Promise<boolean> {
  const reviews = await octokit.paginate(octokit.rest.pulls.listReviews, { ...addressOf(pull), per_page: 100 });
  const own = reviews.filter((review) => review.user?.login === login);
  for (const { id } of own.filter((review) => review.state === "PENDING")) {
    await unlessMissing(octokit.rest.pulls.deletePendingReview({ ...addressOf(pull), review_id: id }));
  }
  return own.some((review) => review.state !== "PENDING" && review.body.startsWith(markerOf(run)));
}

export async function listOwnComments(octokit: Octokit, pull: PullRequest, login: string): Promise<PostedComment[]> {
  const comments = await octokit.paginate(octokit.rest.pulls.listReviewComments, { ...addressOf(pull), per_page: 100 });
  return comments.flatMap((comment) => {
    const content = comment.user?.login === login && !comment.in_reply_to_id && parseCommentBody(comment.body);
    return content ? [{ id: Number(comment.id), nodeId: comment.node_id, ...content }] : [];
  });
}

const editField = {
  operation: "mutation",
  types: { input: "UpdatePullRequestReviewCommentInput!" },
  text: "updatePullRequestReviewComment(input: $input) { clientMutationId }",
} as const;

/**
 * Comments are edited and never deleted, because they hold votes and replies. One that is gone is left so. False if
 * GitHub refuses, as in a locked conversation.
 */
export async function editComments(
  octokit: Octokit,
  edits: readonly (CommentContent & { nodeId: string })[],
): Promise<boolean> {
  const inputs = edits.map((edit) => ({ input: { pullRequestReviewCommentId: edit.nodeId, body: commentBody(edit) } }));
  try {
    await graphqlEach(octokit, editField, inputs);
    return true;
  } catch (error) {
    if (isPermissionError(error)) return false;
    throw error;
  }
}

function markerOf(run: string): string {
  return `<!-- iffy:review ${run} -->`;
}
