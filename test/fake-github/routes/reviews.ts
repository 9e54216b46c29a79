/** Reviews, their comments, and reactions to those. */
import { anchorProblem } from "../diff.js";
import { found, paged, Refusal, type Answer, type Request, type Routes } from "../http.js";
import type { PullRequest } from "../pull-request.js";
import type { Anchor, Review, ReviewComment } from "../records.js";
import { commentView, reactionView, reviewView } from "../views.js";
import { pullOf } from "./pulls.js";

const [read, write] = ["pull_requests=read", "pull_requests=write"] as const;
const states = { COMMENT: "COMMENTED", APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED" };
export const longestBody = 65_536;

export const reviewRoutes: Routes = {
  "pulls/create-review": {
    access: write,
    async handle(request) {
      const { github, body } = request;
      const pull = pullOf(request);
      const { commit_id: commit = pull.head } = body;
      const comments = (body.comments ?? []).map((comment) => ({ ...comment, startLine: comment.start_line }));
      const problem = await reviewProblem(pull, commit, body, comments);
      if (problem) throw reject(request, problem);
      const review = pull.addReview(github.bot, body.body ?? "", commit, states[body.event] ?? "PENDING");
      const created = comments.map((comment) => pull.addComment(review, comment));
      if (commit !== pull.head) await pull.moveComments(created, commit, pull.head);
      if (review.state !== "PENDING") for (const comment of created) void pull.emitComment("created", comment);
      return { json: reviewView(pull, review) };
    },
  },
  "pulls/list-reviews": {
    access: read,
    handle: (request) => paged(request, pullOf(request).reviews, (review) => reviewView(pullOf(request), review)),
  },
  "pulls/update-review": {
    access: write,
    handle: (request) => ({
      json: reviewView(pullOf(request), Object.assign(reviewOf(request), { body: checkedBody(request) })),
    }),
  },
  "pulls/submit-review": {
    access: write,
    handle(request) {
      const review = pendingReviewOf(request);
      Object.assign(review, { state: states[request.body.event], body: request.body.body ?? review.body });
      return { json: reviewView(pullOf(request), review) };
    },
  },
  "pulls/delete-pending-review": {
    access: write,
    async handle(request) {
      const [pull, review] = [pullOf(request), pendingReviewOf(request)];
      pull.reviews.splice(pull.reviews.indexOf(review), 1);
      for (const comment of pull.comments.filter((candidate) => candidate.review === review))
        await pull.deleteComment(comment);
      return { json: reviewView(pull, review) };
    },
  },
  "pulls/list-comments-for-review": {
    access: read,
    handle(request) {
      const review = reviewOf(request);
      return paged(
        request,
        pullOf(request).comments.filter((comment) => comment.review === review),
        commentView,
      );
    },
  },
  "pulls/list-review-comments": { access: read, handle: (request) => listComments(request, pullOf(request).comments) },
  "pulls/list-review-comments-for-repo": {
    access: read,
    handle: (request) =>
      listComments(
        request,
        request.repository.pulls.flatMap((pull) => pull.comments),
      ),
  },
  "pulls/get-review-comment": { access: read, handle: (request) => ({ json: commentView(commentOf(request)) }) },
  "pulls/update-review-comment": {
    access: write,
    handle(request) {
      const comment = Object.assign(commentOf(request), {
        body: checkedBody(request),
        updatedAt: request.github.timestamp(),
      });
      void comment.pull.emitComment("edited", comment);
      return { json: commentView(comment) };
    },
  },
  "pulls/delete-review-comment": {
    access: write,
    handle(request) {
      const comment = commentOf(request);
      void comment.pull.deleteComment(comment);
      return { status: 204 };
    },
  },
  "pulls/create-reply-for-review-comment": {
    access: write,
    handle(request) {
      const [pull, { id, path, originalLine: line, inReplyTo, pull: parentPull }] = [
        pullOf(request),
        commentOf(request),
      ];
      found(pull === parentPull);
      if (inReplyTo) throw new Refusal(422, "Validation Failed", { errors: ["Replies to replies are not supported"] });
      const body = checkedBody(request);
      const reply = pull.addComment(pull.addReview(request.github.bot, ""), { path, line, body }, id);
      void pull.emitComment("created", reply);
      return { status: 201, json: commentView(reply) };
    },
  },
  "reactions/list-for-pull-request-review-comment": {
    access: read,
    handle(request) {
      const content = request.url.searchParams.get("content");
      return paged(
        request,
        commentOf(request).reactions.filter((reaction) => (content ?? reaction.content) === reaction.content),
        reactionView,
      );
    },
  },
  "reactions/create-for-pull-request-review-comment": {
    access: write,
    handle(request) {
      const [comment, { bot }, { content }] = [commentOf(request), request.github, request.body];
      const before = comment.reactions.length;
      comment.pull.react(comment, bot.login, content);
      const reaction = comment.reactions.find((candidate) => candidate.user === bot && candidate.content === content)!;
      return { status: comment.reactions.length > before ? 201 : 200, json: reactionView(reaction) };
    },
  },
};

type Draft = Anchor & { body: string; start_side?: string };

async function reviewProblem(
  pull: PullRequest,
  commit: string,
  review: { event?: string; body?: string },
  comments: Draft[],
) {
  if (pull.reviews.some(({ state, user }) => state === "PENDING" && user === pull.github.bot))
    return "User can only have one pending review per pull request";
  if (review.event && review.event !== "APPROVE" && !review.body) return "Body is required for this event";
  if ([review, ...comments].some(({ body = "" }) => body.length > longestBody))
    return `Body is too long (maximum is ${longestBody} characters)`;
  if (commit !== pull.head && !(await pull.repository.git.commitsBetween(pull.baseSha, pull.head)).includes(commit))
    return `${commit} is not part of the pull request`;
  if (comments.some((comment) => comment.startLine && !comment.start_side)) return "A range needs start_side";
  const files = (await pull.files(commit)).slice(0, 3000);
  return comments.map((comment) => anchorProblem(files, comment)).find(Boolean);
}

/** GitHub words this refusal in several ways, none of which says which comment was wrong. */
function reject({ github }: Request, problem: string): Refusal {
  const turn = github.rejectedReviews.push(problem) % 3;
  const wording = turn === 2 && problem.includes("thread") ? "Line could not be resolved" : problem;
  const error = turn === 0 ? { resource: "PullRequestReview", code: "custom", message: wording } : wording;
  return new Refusal(422, turn === 0 ? "Validation Failed" : "Unprocessable Entity", { errors: [error] });
}

function checkedBody({ body: { body } }: Request): string {
  if (body !== "" && body.length <= longestBody) return body;
  throw new Refusal(422, "Validation Failed", {
    errors: [{ field: "body", code: "custom", message: "Body is blank or too long" }],
  });
}

function listComments(request: Request, comments: ReviewComment[]): Answer {
  const { since = 0, sort, direction } = Object.fromEntries(request.url.searchParams);
  const shown = comments.filter(
    ({ review, updatedAt }) => review.state !== "PENDING" && new Date(updatedAt) >= new Date(since),
  );
  shown.sort((a, b) => (sort === "updated" ? Date.parse(a.updatedAt) - Date.parse(b.updatedAt) : a.id - b.id));
  return paged(request, sort && direction === "desc" ? shown.reverse() : shown, commentView);
}

function reviewOf(request: Request): Review {
  return found(pullOf(request).reviews.find(({ id }) => id === Number(request.params.review_id)));
}

function pendingReviewOf(request: Request): Review {
  const review = reviewOf(request);
  if (review.state !== "PENDING")
    throw new Refusal(422, "Unprocessable Entity", { errors: ["The review is not pending"] });
  return review;
}

function commentOf({ github, repository, params }: Request): ReviewComment {
  const comment = github.comments.get(Number(params.comment_id));
  return found(comment?.pull.repository === repository && comment);
}
