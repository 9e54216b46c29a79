/** Reads the thumbs on review comments, for which GitHub sends no webhook, and who may cast them. */

import { z } from "zod";
import type { Octokit, RepositoryName } from "./client.js";
import { unlessMissing } from "./errors.js";
import { graphql } from "./graphql.js";

/** The most ids that one query takes. It costs one point of the hourly GraphQL limit. */
export const COMMENTS_PER_QUERY = 100;

export interface Thumb {
  account: { id: number; login: string };
  isUp: boolean;
}

interface CommentPoll {
  thumbs: Thumb[];
  isPullRequestClosed: boolean;
}

const QUERY = `query ($ids: [ID!]!, $after: String) {
  nodes(ids: $ids) {
    ... on PullRequestReviewComment {
      pullRequest { closed }
      reactions(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { content user { login databaseId } }
      }
    }
  }
}`;

/** A bot's or a deleted account's has no user. */
const Reaction = z.object({
  content: z.string(),
  user: z.object({ login: z.string(), databaseId: z.number() }).nullable(),
});

const Comment = z.object({
  pullRequest: z.object({ closed: z.boolean() }),
  reactions: z.object({
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
    nodes: z.array(Reaction.nullable()),
  }),
});
type Comment = z.infer<typeof Comment>;

const Reply = z.object({ nodes: z.array(Comment.nullable()) });

/** One state for each id, in order; undefined for a comment that is gone. */
export async function readComments(octokit: Octokit, nodeIds: string[]): Promise<(CommentPoll | undefined)[]> {
  const states: (CommentPoll | undefined)[] = [];
  for (const [index, first] of (await query(octokit, nodeIds)).entries()) {
    const reactions = [...(first?.reactions.nodes ?? [])];
    let page: Comment | null | undefined = first;
    while (page?.reactions.pageInfo.hasNextPage) {
      [page] = await query(octokit, nodeIds.slice(index, index + 1), page.reactions.pageInfo.endCursor);
      reactions.push(...(page?.reactions.nodes ?? []));
    }
    const thumbs = reactions
      .filter((reaction) => reaction !== null)
      .flatMap(({ content, user }) =>
        user && (content === "THUMBS_UP" || content === "THUMBS_DOWN")
          ? [{ account: { id: user.databaseId, login: user.login }, isUp: content === "THUMBS_UP" }]
          : [],
      );
    states.push(page ? { thumbs, isPullRequestClosed: page.pullRequest.closed } : undefined);
  }
  return states;
}

async function query(octokit: Octokit, ids: string[], after: string | null = null): Promise<(Comment | null)[]> {
  return Reply.parse(await graphql(octokit, QUERY, { ids, after })).nodes;
}

/** Whether a person has write access. GitHub reports the maintain role as write, and gives 404 for some bots. */
export async function isMaintainer(octokit: Octokit, repository: RepositoryName, login: string): Promise<boolean> {
  if (login.endsWith("[bot]")) return false;
  const reply = await unlessMissing(
    octokit.rest.repos.getCollaboratorPermissionLevel({ ...repository, username: login }),
  );
  return reply?.data.permission === "admin" || reply?.data.permission === "write";
}
