import type { Files, Git } from "./git.js";
import type { FakeGitHub } from "./github.js";
import type { Installation } from "./installation.js";
import { completeAs } from "./openapi.js";
import { PullRequest, type PullRequestOptions } from "./pull-request.js";
import type { CheckRun, Role, User } from "./records.js";
import { checkRunView, pullReferences, repositoryView, userView } from "./views.js";

const noCommit = "0".repeat(40);

export class Repository {
  readonly id: number;
  owner: User;
  name: string;
  private: boolean;
  archived = false;
  isFork = false;
  defaultBranch = "main";
  pushedAt: string;
  readonly branches = new Map<string, string>();
  readonly pulls: PullRequest[] = [];
  readonly checkRuns: CheckRun[] = [];
  private readonly roles = new Map<string, Role>([["maintainer", "write"]]);

  constructor(
    readonly github: FakeGitHub,
    fullName: string,
    readonly git: Git,
    isPrivate: boolean,
  ) {
    const [owner = "", name = ""] = fullName.split("/");
    this.id = github.nextId();
    this.owner = github.user(owner, "Organization");
    this.name = name;
    this.private = isPrivate;
    this.pushedAt = github.timestamp();
    github.repositories.set(this.id, this);
    this.registerName();
  }

  get fullName(): string {
    return `${this.owner.login}/${this.name}`;
  }

  get installation(): Installation | undefined {
    return this.github.installations.find(
      ({ account, selected }) => account === this.owner && (selected?.has(this) ?? true),
    );
  }

  head(branch = this.defaultBranch): string {
    const sha = this.branches.get(branch);
    if (!sha) throw new Error(`${this.fullName} has no branch ${branch}`);
    return sha;
  }

  /** The commit that a branch, `HEAD`, a pull request's ref or a sha stands for. */
  async resolve(ref: string): Promise<string | undefined> {
    const pull = /^(?:refs\/)?pull\/(\d+)\/head$/.exec(ref);
    if (pull) return this.pulls[Number(pull[1]) - 1]?.head;
    const branch = ref === "HEAD" || ref === "" ? this.defaultBranch : ref.replace(/^(refs\/)?heads\//, "");
    return this.branches.get(branch) ?? (await this.git.findCommit(ref))?.sha;
  }

  async read(path: string, ref = "HEAD"): Promise<string | undefined> {
    const entry = await this.git.entry((await this.resolve(ref)) ?? ref, path);
    return entry && (await this.git.read(entry.sha, "blob"))?.toString();
  }

  /** Makes a commit that no branch has yet. */
  commit(files: Files, parent = this.branches.get(this.defaultBranch), message = "Change files"): Promise<string> {
    return this.git.writeCommit(files, parent ? [parent] : [], message);
  }

  /** A new branch starts from the default one. */
  async push(files: Files, { branch = this.defaultBranch, message = "Change files" } = {}): Promise<string> {
    const sha = await this.commit(files, this.branches.get(branch), message);
    await this.pushCommit(sha, branch);
    return sha;
  }

  /** Moves a branch to any commit, by force if need be. */
  async pushCommit(after: string, branch = this.defaultBranch): Promise<void> {
    const before = this.branches.get(branch);
    this.branches.set(branch, after);
    this.pushedAt = this.github.timestamp();
    if (!this.installation) return;
    const shas = before ? await this.git.commitsBetween(before, after) : [after];
    const commits = await Promise.all(shas.slice(0, 2048).map((sha) => this.describeCommit(sha)));
    await this.emit("push", {
      ref: `refs/heads/${branch}`,
      before: before ?? noCommit,
      after,
      created: !before,
      deleted: false,
      forced: before !== undefined && (await this.git.mergeBase(before, after)) !== before,
      commits,
      head_commit: await this.describeCommit(after),
    });
  }

  async deleteBranch(branch: string): Promise<void> {
    const before = this.head(branch);
    this.branches.delete(branch);
    const flags = { created: false, deleted: true, forced: false };
    await this.emit("push", {
      ref: `refs/heads/${branch}`,
      before,
      after: noCommit,
      ...flags,
      commits: [],
      head_commit: null,
    });
  }

  openPullRequest(options: PullRequestOptions): Promise<PullRequest> {
    return PullRequest.open(this, options);
  }

  async fork(fullName: string): Promise<Repository> {
    const fork = new Repository(this.github, fullName, this.git, this.private);
    Object.assign(fork, { isFork: true, defaultBranch: this.defaultBranch });
    fork.branches.set(this.defaultBranch, this.head());
    await fork.announce();
    return fork;
  }

  grant(login: string, role: Role): void {
    this.roles.set(this.github.user(login).login, role);
  }

  /** What was granted, leaving aside that anyone can read a public repository. */
  roleOf(login: string): Role {
    return this.roles.get(login) ?? "none";
  }

  async rename(name: string): Promise<void> {
    const changes = { repository: { name: { from: this.name } } };
    this.name = name;
    this.registerName();
    await this.emit("repository", { action: "renamed", changes });
  }

  /** Only the new owner's installation hears of it. */
  async transfer(owner: string): Promise<void> {
    const changes = { owner: { from: { organization: userView(this.owner) } } };
    this.installation?.selected?.delete(this);
    this.owner = this.github.user(owner, "Organization");
    this.registerName();
    await this.emit("repository", { action: "transferred", changes });
  }

  async setPrivate(isPrivate: boolean): Promise<void> {
    this.private = isPrivate;
    await this.emit("repository", { action: isPrivate ? "privatized" : "publicized" });
  }

  async setDefaultBranch(branch: string): Promise<void> {
    const changes = { default_branch: { from: this.defaultBranch } };
    if (!this.branches.has(branch)) this.branches.set(branch, this.head());
    this.defaultBranch = branch;
    await this.emit("repository", { action: "edited", changes });
  }

  async archive(): Promise<void> {
    this.archived = true;
    await this.emit("repository", { action: "archived" });
  }

  /** GitHub says that Apps are not told; `notify` sends the event all the same. */
  async delete({ notify = false } = {}): Promise<void> {
    this.github.repositories.delete(this.id);
    if (notify) await this.emit("repository", { action: "deleted" });
  }

  async rerun(run: CheckRun): Promise<void> {
    await this.emit("check_run", { action: "rerequested", check_run: completeAs("check-run", checkRunView(run)) });
  }

  /** Presses one of the check run's own buttons. */
  async requestAction(run: CheckRun, identifier: string): Promise<void> {
    const details = { check_run: completeAs("check-run", checkRunView(run)), requested_action: { identifier } };
    await this.emit("check_run", { action: "requested_action", ...details });
  }

  async rerunSuite(sha: string): Promise<void> {
    const suite = {
      id: this.id,
      head_sha: sha,
      app: { id: this.github.app.id },
      pull_requests: pullReferences(this, sha),
    };
    await this.emit("check_suite", { action: "rerequested", check_suite: suite });
  }

  async emit(event: string, payload: object, sender?: User): Promise<void> {
    await this.installation?.emit(
      event,
      { ...payload, repository: completeAs("repository", repositoryView(this)) },
      sender,
    );
  }

  async announce(): Promise<void> {
    await this.installation?.add(this);
    await this.emit("repository", { action: "created" });
  }

  registerName(): void {
    this.github.repositoryNames.set(this.fullName.toLowerCase(), this);
  }

  private async describeCommit(sha: string) {
    const { tree, message, parents } = await this.git.commit(sha);
    const files = parents[0] ? await this.git.diff(parents[0], sha) : [];
    const paths = (...statuses: string[]) =>
      files.filter((file) => statuses.includes(file.status)).map((file) => file.filename);
    const removed = [...paths("removed"), ...files.flatMap((file) => file.previous_filename ?? [])];
    return {
      id: sha,
      tree_id: tree,
      message,
      added: paths("added", "renamed"),
      removed,
      modified: paths("modified", "changed"),
    };
  }
}
