/** Runs queries against a part of GitHub's own schema (spec/schema.graphql). */
import { readFileSync } from "node:fs";
import { buildSchema, graphql, GraphQLError, type GraphQLSchema } from "graphql";
import { allows, covers } from "../access.js";
import type { Request, Route } from "../http.js";
import type { Reaction, ReviewComment, User } from "../records.js";
import type { Repository } from "../repository.js";
import { longestBody } from "./reviews.js";

const contents = { "+1": "THUMBS_UP", "-1": "THUMBS_DOWN" };
let schema: GraphQLSchema | undefined;

export const graphqlRoute: Route = {
  access: "metadata=read",
  async handle(request) {
    const { github, body, token } = request;
    schema ??= buildSchema(readFileSync(new URL("../spec/schema.graphql", import.meta.url), "utf8"));
    const cost = { connections: 0 };
    const result = await graphql({
      schema,
      source: body.query,
      variableValues: body.variables,
      rootValue: root(request, cost),
    });
    token.installation.used.graphql += Math.max(1, Math.round(cost.connections / 100)) - 1;
    const errors = result.errors?.map(({ message, path, extensions }) => ({ type: extensions.type, path, message }));
    for (const { type, message } of errors ?? []) if (!type) github.violations.push(`graphql: ${message}`);
    return { json: { data: result.data, errors } };
  },
};

function root({ github, token }: Request, cost: { connections: number }) {
  function find(id: string): ReviewComment {
    const comment = github.comments.get(Number(/^PRRC_(\d+)$/.exec(id)?.[1]));
    const repository = comment && github.repositories.get(comment.pull.repository.id);
    if (comment && repository && (covers(token, repository) || !repository.private)) return comment;
    throw failure("NOT_FOUND", `Could not resolve to a node with the global id of '${id}'`);
  }
  const node = async ({ id }: { id: string }) => commentNode(find(id), cost);
  return {
    node,
    nodes({ ids }: { ids: string[] }) {
      if (ids.length > 100)
        throw failure("ARGUMENT_LIMIT", `You may not provide more than 100 node ids; you provided ${ids.length}.`);
      return ids.map((id) => node({ id }));
    },
    repository({ owner, name }: { owner: string; name: string }) {
      const repository = github.findRepository(`${owner}/${name}`);
      if (!repository || (repository.private && !covers(token, repository)))
        throw failure("NOT_FOUND", `Could not resolve to a Repository with the name '${owner}/${name}'.`);
      async function object({ expression }: { expression: string }) {
        if (covers(token, repository!) && !allows(token.permissions.contents, "read")) throw forbidden();
        return objectNode(repository!, expression);
      }
      return { isPrivate: repository.private, object };
    },
    updatePullRequestReviewComment({ input }) {
      const comment = find(input.pullRequestReviewCommentId);
      const { repository } = comment.pull;
      const mayWrite = covers(token, repository) && allows(token.permissions.pull_requests, "write");
      if (!mayWrite || repository.archived) throw forbidden();
      if (input.body === "" || input.body.length > longestBody)
        throw failure("UNPROCESSABLE", "Body is blank or too long");
      github.posted.push({ route: "graphql/updatePullRequestReviewComment", repository, body: input });
      Object.assign(comment, { body: input.body, updatedAt: github.timestamp() });
      void comment.pull.emitComment("edited", comment);
      return { pullRequestReviewComment: commentNode(comment, cost) };
    },
  };
}

const mostTextBytes = 512_000;

async function objectNode(repository: Repository, expression: string) {
  const [, ref = "", path = ""] = /^([^:]*):(.*)$/s.exec(expression) ?? [];
  const commit = await repository.resolve(ref);
  const entry = commit && (await repository.git.entry(commit, path));
  if (!entry) return null;
  const bytes = await repository.git.read(entry.sha, "blob");
  if (!bytes) return { __typename: "Tree", oid: entry.sha };
  const text = bytes.includes(0) ? null : bytes.toString("utf8", 0, mostTextBytes);
  return { __typename: "Blob", oid: entry.sha, text, isTruncated: bytes.length > mostTextBytes };
}

function commentNode(comment: ReviewComment, cost: { connections: number }) {
  const { pull } = comment;
  return {
    __typename: "PullRequestReviewComment",
    id: comment.nodeId,
    // `databaseId` is a 32-bit Int, which newer comments overflow.
    fullDatabaseId: String(comment.id),
    author: actor(comment.user),
    pullRequest: {
      id: `PR_${pull.id}`,
      number: pull.number,
      closed: pull.state === "closed",
      merged: pull.mergeCommit !== null,
    },
    body: comment.body,
    outdated: comment.line === null,
    reactions({ first, after = "0", content }: { first?: number; after?: string; content?: string }) {
      if (!first || first > 100) throw failure("EXCESSIVE_PAGINATION", "`first` must be between 1 and 100.");
      cost.connections++;
      const all = comment.reactions
        .map(reactionNode)
        .filter((reaction) => (content ?? reaction.content) === reaction.content);
      const [start, end] = [Number(after), Number(after) + first];
      const pageInfo = {
        hasNextPage: end < all.length,
        hasPreviousPage: start > 0,
        endCursor: all.length > 0 ? String(end) : null,
      };
      return { nodes: all.slice(start, end), totalCount: all.length, pageInfo };
    },
  };
}

function reactionNode({ id, user, content, createdAt }: Reaction) {
  return {
    id: `REA_${id}`,
    content: contents[content] ?? content.toUpperCase(),
    createdAt,
    user: user?.type === "User" ? actor(user) : null,
  };
}

function actor({ id, login, type }: User) {
  return { __typename: type, id: `U_${id}`, databaseId: id, login: login.replace("[bot]", "") };
}

function forbidden(): GraphQLError {
  return failure("FORBIDDEN", "Resource not accessible by integration");
}

function failure(type: string, message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { type } });
}
