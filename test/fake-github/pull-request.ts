import { applyPatch, createPatch } from "diff";
import { followLine, type ChangedFile } from "./diff.js";
import type { Files } from "./git.js";
import { completeAs } from "./openapi.js";
import type { Anchor, CheckRun, Review, ReviewComment, User } from "./records.js";
import type { Repository } from "./repository.js";
import { commentView, fullPullView, pullView } from "./views.js";

export interface PullRequestOptions {
  /** Committed on top of the base branch; or give `head`, an existing commit. */
  files?: Files;
  head?: string;
  title?: string;
  body?: string;
  draft?: boolean;
  base?: string;
  fork?: boolean;
  author?: string;
}

export class PullRequest {
  readonly id: number;
  readonly number: number;
  readonly author: User;
  readonly createdAt: string;
  title: string;
  body: string | null;
  draft: boolean;
  base: string;
  /** A tip of the base branch, which need not be the merge base. */
  baseSha: string;
  labels: string[] = [];
  state: "open" | "closed" = "open";
  updatedAt: string;
  closedAt: string | null = null;
  mergeCommit: string | null = null;
  readonly reviews: Review[] = [];
  readonly comments: ReviewComment[] = [];
  private readonly heads = new Set<string>();

  private constructor(
    readonly repository: Repository,
    /** Null once the fork is deleted. */
    public headRepository: Repository | null,
    public head: string,
    options: PullRequestOptions,
  ) {
    this.id = this.github.nextId();
    this.number = repository.pulls.push(this);
    this.author = this.github.user(options.author ?? "contributor");
    this.title = options.title ?? "Change files";
    this.body = options.body ?? null;
    this.draft = options.draft ?? false;
    this.base = options.base ?? repository.defaultBranch;
    this.baseSha = repository.head(this.base);
    this.createdAt = this.updatedAt = this.github.timestamp();
    this.heads.add(head);
  }

  static async open(repository: Repository, options: PullRequestOptions): Promise<PullRequest> {
    const { github } = repository;
    const head = options.head ?? (await repository.commit(options.files ?? {}, repository.head(options.base)));
    const forkName = `${github.user(options.author ?? "contributor").login}/${repository.name}-${repository.id}`;
    const source = options.fork ? (github.findRepository(forkName) ?? (await repository.fork(forkName))) : repository;
    const pull = new PullRequest(repository, source, head, options);
    await source.pushCommit(head, pull.branch);
    await pull.emit("opened");
    return pull;
  }

  get github() {
    return this.repository.github;
  }

  get branch(): string {
    return `change-${this.number}`;
  }

  /** On every commit that has been the head. */
  get checkRuns(): CheckRun[] {
    return this.repository.checkRuns.filter((run) => this.heads.has(run.headSha));
  }

  get checkRun(): CheckRun | undefined {
    return this.repository.checkRuns.findLast((run) => run.headSha === this.head);
  }

  async mergeBase(commit = this.head): Promise<string> {
    return (await this.repository.git.mergeBase(this.baseSha, commit))!;
  }

  async files(commit = this.head): Promise<ChangedFile[]> {
    return this.repository.git.diff(await this.mergeBase(commit), commit);
  }

  async push(files: Files): Promise<string> {
    return this.pushCommit(await this.repository.commit(files, this.head));
  }

  /** Replaces all of its commits by one on the base branch's present tip. */
  async forcePush(files: Files): Promise<string> {
    return this.pushCommit(await this.repository.commit(files, this.repository.head(this.base)));
  }

  async pushCommit(after: string): Promise<string> {
    const before = this.head;
    await this.moveComments(this.comments, before, after);
    this.heads.add((this.head = after));
    this.baseSha = this.repository.head(this.base);
    await this.headRepository?.pushCommit(after, this.branch);
    await this.emit("synchronize", { before, after });
    return after;
  }

  async edit(edits: { title?: string; body?: string; base?: string }): Promise<void> {
    const changes = {
      ...(edits.title !== undefined && { title: { from: this.title } }),
      ...(edits.body !== undefined && { body: { from: this.body } }),
      ...(edits.base && { base: { ref: { from: this.base }, sha: { from: this.baseSha } } }),
    };
    Object.assign(this, edits, edits.base && { baseSha: this.repository.head(edits.base) });
    await this.emit("edited", { changes });
  }

  async label(name: string): Promise<void> {
    this.labels.push(name);
    await this.emit("labeled", { label: { name } });
  }

  async unlabel(name: string): Promise<void> {
    this.labels = this.labels.filter((other) => other !== name);
    await this.emit("unlabeled", { label: { name } });
  }

  async markReady(): Promise<void> {
    this.draft = false;
    await this.emit("ready_for_review");
  }

  async close(): Promise<void> {
    Object.assign(this, { state: "closed", closedAt: this.github.timestamp() });
    await this.emit("closed");
  }

  async reopen(): Promise<void> {
    Object.assign(this, { state: "open", closedAt: null });
    await this.emit("reopened");
  }

  async merge(): Promise<string> {
    this.mergeCommit = await this.commitMerge();
    await Promise.all([this.repository.pushCommit(this.mergeCommit, this.base), this.close()]);
    return this.mergeCommit;
  }

  /** Puts it in the merge queue, and gives the commit that needs a check. */
  async enqueue(): Promise<string> {
    const [sha, baseSha] = [await this.commitMerge(), this.repository.head(this.base)];
    const branch = `gh-readonly-queue/${this.base}/pr-${this.number}-${baseSha}`;
    await this.repository.pushCommit(sha, branch);
    const group = {
      head_sha: sha,
      head_ref: `refs/heads/${branch}`,
      base_sha: baseSha,
      base_ref: `refs/heads/${this.base}`,
    };
    await this.repository.emit("merge_group", {
      action: "checks_requested",
      merge_group: { ...group, head_commit: { id: sha } },
    });
    return sha;
  }

  async deleteFork(): Promise<void> {
    if (this.headRepository === this.repository) throw new Error("This pull request is not from a fork");
    await this.headRepository?.delete();
    this.headRepository = null;
  }

  /** Commits a comment's suggestion, as the button does. */
  async applySuggestion({ body, path, line, startLine }: ReviewComment): Promise<string> {
    const suggestion = /^(`{3,})suggestion\r?\n(.*?)\r?\n\1`*$/ms.exec(body)?.[2];
    if (suggestion === undefined || line === null) throw new Error("The comment has no suggestion, or is outdated");
    const text = (await this.repository.read(path, this.head))!;
    const lines = text.split("\n");
    const replacement = suggestion
      .split(/\r?\n/)
      .map((added) => (lines[line - 1]!.endsWith("\r") ? `${added}\r` : added));
    const first = startLine ?? line;
    const changed = lines.toSpliced(first - 1, line - first + 1, ...replacement).join("\n");
    if (changed === text) throw new Error("The suggestion changes nothing");
    return this.push({ [path]: changed });
  }

  /** No webhook tells of a reaction. A null login is a deleted account. */
  react(comment: ReviewComment, login: string | null, content: string): void {
    const { github } = this;
    const user = login === null ? null : github.user(login);
    if (user && comment.reactions.some((reaction) => reaction.user === user && reaction.content === content)) return;
    comment.reactions.push({ id: github.nextId(), user, content, createdAt: github.timestamp() });
  }

  unreact(comment: ReviewComment, login: string, content: string): void {
    comment.reactions = comment.reactions.filter(
      (reaction) => reaction.user?.login !== login || reaction.content !== content,
    );
  }

  async comment(login: string, comment: Anchor & { body: string }, inReplyTo?: number): Promise<ReviewComment> {
    const created = this.addComment(this.addReview(this.github.user(login), ""), comment, inReplyTo);
    await this.emitComment("created", created);
    return created;
  }

  reply({ id, path, originalLine, inReplyTo }: ReviewComment, login: string, body: string): Promise<ReviewComment> {
    return this.comment(login, { path, line: originalLine, body }, inReplyTo ?? id);
  }

  async resolve(comment: ReviewComment, login = "maintainer"): Promise<void> {
    comment.resolved = true;
    const comments = this.comments.filter(({ id, inReplyTo }) => (inReplyTo ?? id) === comment.id).map(commentView);
    const thread = { node_id: `PRRT_${comment.id}`, comments };
    const payload = { action: "resolved", thread, pull_request: completeAs("pull-request-simple", pullView(this)) };
    await this.repository.emit("pull_request_review_thread", payload, this.github.user(login));
  }

  async deleteComment(comment: ReviewComment): Promise<void> {
    this.comments.splice(this.comments.indexOf(comment), 1);
    this.github.comments.delete(comment.id);
    if (comment.review.state !== "PENDING") await this.emitComment("deleted", comment);
  }

  addReview(user: User, body: string, commitId = this.head, state: Review["state"] = "COMMENTED"): Review {
    const review = { id: this.github.nextId(), user, body, commitId, state, submittedAt: this.github.timestamp() };
    this.reviews.push(review);
    this.updatedAt = review.submittedAt;
    return review;
  }

  addComment(
    review: Review,
    { path, line, startLine = null, side = "RIGHT", body }: Anchor & { body: string },
    inReplyTo?: number,
  ): ReviewComment {
    const [id, { user, commitId, submittedAt }] = [this.github.nextId(), review];
    const comment: ReviewComment = {
      id,
      nodeId: `PRRC_${id}`,
      pull: this,
      review,
      user,
      body,
      originalBody: body,
      path,
      side,
      line,
      startLine,
      originalLine: line,
      commitId,
      originalCommitId: commitId,
      inReplyTo,
      resolved: false,
      reactions: [],
      createdAt: submittedAt,
      updatedAt: submittedAt,
    };
    // Keeps the whole fake out of a failed assertion's output.
    Object.defineProperty(comment, "pull", { enumerable: false });
    this.comments.push(comment);
    this.github.comments.set(id, comment);
    return comment;
  }

  /** Carries comments over to a new head; one whose lines changed becomes outdated. */
  async moveComments(comments: ReviewComment[], before: string, after: string): Promise<void> {
    const changes = comments.length > 0 ? await this.repository.git.diff(before, after) : [];
    for (const comment of comments) {
      if (comment.line === null) continue;
      const file = changes.find((changed) => (changed.previous_filename ?? changed.filename) === comment.path);
      const [start, end] = [followLine(file, comment.startLine ?? comment.line), followLine(file, comment.line)];
      if (start === null || end === null) Object.assign(comment, { line: null, startLine: null });
      else Object.assign(comment, { line: end, startLine: comment.startLine && start, commitId: after });
    }
  }

  async emitComment(action: string, comment: ReviewComment): Promise<void> {
    const payload = {
      action,
      comment: completeAs("pull-request-review-comment", commentView(comment)),
      pull_request: completeAs("pull-request-simple", pullView(this)),
    };
    await this.repository.emit("pull_request_review_comment", payload, comment.user);
  }

  private async emit(action: string, more: object = {}): Promise<void> {
    this.updatedAt = this.github.timestamp();
    const pull = completeAs("pull-request", await fullPullView(this));
    await this.repository.emit(
      "pull_request",
      { action, number: this.number, pull_request: pull, ...more },
      this.author,
    );
  }

  private async commitMerge(): Promise<string> {
    const { git } = this.repository;
    const tip = this.repository.head(this.base);
    const ancestor = (await git.mergeBase(tip, this.head))!;
    const bytes = async (commit: string, path: string) => git.read((await git.entry(commit, path))?.sha ?? "", "blob");
    const files: Files = {};
    for (const { filename, previous_filename: previous = filename } of await git.diff(ancestor, this.head)) {
      const [old, ours, theirs] = [
        await bytes(ancestor, previous),
        await bytes(tip, previous),
        await bytes(this.head, filename),
      ];
      const bothChanged = old && ours && theirs && !old.equals(ours) && !ours.equals(theirs);
      const merged = bothChanged ? applyPatch(String(ours), createPatch("", String(old), String(theirs))) : theirs;
      if (merged === false) throw new Error(`Pull request ${this.number} conflicts in ${filename}`);
      files[previous] ??= null;
      files[filename] = merged ?? null;
    }
    return git.writeCommit(files, [tip, this.head], `Merge pull request #${this.number}`);
  }
}
