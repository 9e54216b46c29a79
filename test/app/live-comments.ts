import type { PullRequest } from "../fake-github/pull-request.js";
import type { Harness } from "./harness.js";

/** Comments of iffy's, without the reviews that it would take to post so many. Their ages are spread over `days`. */
export async function addLiveComments({ app, github }: Harness, pull: PullRequest, count: number, days = 0) {
  const review = pull.addReview(github.bot, "");
  const comments = Array.from({ length: count }, () => pull.addComment(review, { path: "a.c", line: 1, body: "" }));
  const finding = { rule: "rule", path: "a.c", pattern: "", names: [], confidence: 1 };
  await app.database.query(
    `INSERT INTO findings (repository_id, pull_number, fingerprint, data, commit_sha, threshold, created_at,
       comment_node_id, commented_at)
     SELECT $1, $2, node, $6, '', 1, $3, node, $3::timestamptz - rank * $5::float * interval '1 day'
     FROM unnest($4::text[]) WITH ORDINALITY AS comment (node, rank)`,
    [pull.repository.id, pull.number, app.context.now(), comments.map(({ nodeId }) => nodeId), days / count, finding],
  );
  return comments;
}
