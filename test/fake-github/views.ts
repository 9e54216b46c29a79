/** The fake's state in GitHub's JSON. Fields without meaning here are left to `complete` in openapi.ts. */
import type { FakeGitHub } from "./github.js";
import type { Installation } from "./installation.js";
import type { PullRequest } from "./pull-request.js";
import type { CheckRun, Reaction, Review, ReviewComment, User } from "./records.js";
import type { Repository } from "./repository.js";

/** What GitHub says even of an organisation's private members, so that relying on it fails. */
const author_association = "CONTRIBUTOR";

export function userView({ id, login, type }: User) {
  return { id, node_id: `U_${id}`, login, type };
}

export function appView({ app, url, installations, ...github }: FakeGitHub) {
  const { id, slug, permissions, events } = app;
  const owner = userView(github.users.get(app.owner) ?? { id: 1, login: app.owner, type: "Organization" });
  const html_url = `${url}/apps/${slug}`;
  return {
    id,
    slug,
    name: slug,
    client_id: app.clientId,
    owner,
    html_url,
    permissions,
    events,
    installations_count: installations.length,
  };
}

export function installationView({ id, github, account, selected, permissions, createdAt, suspendedAt }: Installation) {
  return {
    id,
    account: userView(account),
    app_id: github.app.id,
    app_slug: github.app.slug,
    target_id: account.id,
    target_type: account.type,
    html_url: `${github.url}/settings/installations/${id}`,
    repository_selection: selected ? "selected" : "all",
    permissions,
    events: github.app.events,
    created_at: createdAt,
    updated_at: createdAt,
    suspended_at: suspendedAt,
  };
}

export function repositoryView(repository: Repository) {
  const { id, name, fullName, github } = repository;
  return {
    id,
    node_id: `R_${id}`,
    name,
    full_name: fullName,
    owner: userView(repository.owner),
    private: repository.private,
    visibility: repository.private ? "private" : "public",
    fork: repository.isFork,
    archived: repository.archived,
    default_branch: repository.defaultBranch,
    pushed_at: repository.pushedAt,
    open_issues_count: repository.pulls.filter((pull) => pull.state === "open").length,
    url: `${github.apiUrl}/repos/${fullName}`,
    html_url: `${github.url}/${fullName}`,
  };
}

export function pullView(pull: PullRequest) {
  const { id, number, state, title, body, draft, repository, headRepository } = pull;
  return {
    id,
    node_id: `PR_${id}`,
    number,
    state,
    title,
    body,
    draft,
    labels: pull.labels.map((name) => ({ name })),
    html_url: pullUrl(pull),
    user: userView(pull.author),
    author_association,
    created_at: pull.createdAt,
    updated_at: pull.updatedAt,
    closed_at: pull.closedAt,
    merged_at: pull.mergeCommit && pull.closedAt,
    head: { ref: pull.branch, sha: pull.head, repo: headRepository && repositoryView(headRepository) },
    base: { ref: pull.base, sha: pull.baseSha, repo: repositoryView(repository) },
  };
}

export async function fullPullView(pull: PullRequest) {
  const view = pullView(pull);
  const files = await pull.files();
  const total = (kind: "additions" | "deletions") => files.reduce((sum, file) => sum + file[kind], 0);
  return {
    ...view,
    merged: pull.mergeCommit !== null,
    review_comments: pull.comments.length,
    changed_files: files.length,
    additions: total("additions"),
    deletions: total("deletions"),
  };
}

export function reviewView(pull: PullRequest, { id, user, body, state, commitId, submittedAt }: Review) {
  return {
    id,
    node_id: `PRR_${id}`,
    user: userView(user),
    body,
    state,
    commit_id: commitId,
    author_association,
    html_url: `${pullUrl(pull)}#pullrequestreview-${id}`,
    submitted_at: state === "PENDING" ? undefined : submittedAt,
  };
}

export function commentView(comment: ReviewComment) {
  const { id, pull, body, path, side, reactions } = comment;
  const count = (content: string) => reactions.filter((reaction) => reaction.content === content).length;
  return {
    id,
    node_id: comment.nodeId,
    pull_request_review_id: comment.review.id,
    user: userView(comment.user),
    author_association,
    body,
    path,
    side,
    line: comment.line ?? undefined,
    start_line: comment.startLine,
    original_line: comment.originalLine,
    commit_id: comment.commitId,
    original_commit_id: comment.originalCommitId,
    in_reply_to_id: comment.inReplyTo,
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
    html_url: `${pullUrl(pull)}#discussion_r${id}`,
    pull_request_url: `${pull.github.apiUrl}/repos/${pull.repository.fullName}/pulls/${pull.number}`,
    reactions: { total_count: reactions.length, "+1": count("+1"), "-1": count("-1") },
  };
}

export function reactionView({ id, user, content, createdAt }: Reaction) {
  return { id, node_id: `REA_${id}`, user: user && userView(user), content, created_at: createdAt };
}

export function checkRunView(run: CheckRun) {
  const { id, repository, name, status, conclusion } = run;
  return {
    id,
    node_id: `CR_${id}`,
    name,
    head_sha: run.headSha,
    external_id: run.externalId,
    status,
    conclusion,
    html_url: `${repository.github.url}/${repository.fullName}/runs/${id}`,
    started_at: run.startedAt,
    completed_at: run.completedAt,
    output: { ...run.output, annotations_count: run.annotations.length },
    check_suite: { id: repository.id },
    app: appView(repository.github),
    pull_requests: pullReferences(repository, run.headSha),
  };
}

/** The pull requests that GitHub ties to a check: never one from a fork. */
export function pullReferences(repository: Repository, sha: string) {
  const repo = { id: repository.id, name: repository.name };
  return repository.pulls
    .filter((pull) => pull.head === sha && pull.state === "open" && pull.headRepository === repository)
    .map(({ id, number, branch, base, baseSha }) => ({
      id,
      number,
      head: { ref: branch, sha, repo },
      base: { ref: base, sha: baseSha, repo },
    }));
}

function pullUrl({ github, repository, number }: PullRequest): string {
  return `${github.url}/${repository.fullName}/pull/${number}`;
}
