/** A GitHub on loopback, as strict as the real one. README.md in this folder shows how to drive it. */
import { generateKeyPairSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { checked, Faults } from "./faults.js";
import { Git, type Files } from "./git.js";
import type { Token } from "./http.js";
import { Installation } from "./installation.js";
import { defaultLimits } from "./limits.js";
import type { CheckRun, Permissions, ReviewComment, User } from "./records.js";
import { Repository } from "./repository.js";
import { serve } from "./server.js";
import { Webhooks } from "./webhooks.js";

const keys = generateKeyPairSync("rsa", { modulusLength: 2048 });

interface RepositoryOptions {
  /** The first commit. Without it, or `adopt`, the repository is empty. */
  files?: Files;
  private?: boolean;
  /** Starts the default branch at a commit of an existing git directory, all of whose commits can then be used. */
  adopt?: { gitDirectory: string; commit: string };
}

export class FakeGitHub {
  url = "";
  /** Tarballs come from another origin, as on GitHub, so a redirect there drops the token. */
  downloadUrl = "";
  webhookUrl = "";
  /** A recursive listing is truncated past this many entries. */
  largestTree = 100_000;
  readonly app = {
    id: 4242,
    slug: "iffy",
    owner: "acme",
    publicKey: keys.publicKey,
    privateKey: keys.privateKey.export({ type: "pkcs1", format: "pem" }).toString(),
    webhookSecret: randomBytes(20).toString("hex"),
    clientId: "Iv23liFake",
    clientSecret: randomBytes(20).toString("hex"),
    permissions: {
      metadata: "read",
      contents: "read",
      pull_requests: "write",
      checks: "write",
      merge_queues: "read",
    } as Permissions,
    events:
      "pull_request pull_request_review_comment pull_request_review_thread push repository installation_target merge_group".split(
        " ",
      ),
    callbackUrls: [] as string[],
    setupUrl: undefined as string | undefined,
    public: false,
  };
  /** What each new installation starts with. */
  readonly limits = { ...defaultLimits };
  readonly faults = new Faults();
  readonly webhooks = new Webhooks(this);

  /** Calls that GitHub's descriptions do not allow. `close` throws while there are any. */
  readonly violations: string[] = [];
  /** Why each refused review was refused. */
  readonly rejectedReviews: string[] = [];
  /** Every body sent to a repository, accepted or not. */
  readonly posted: { route: string; repository: Repository; body: unknown }[] = [];
  readonly callCounts = new Map<string, number>();

  readonly installations: Installation[] = [];
  readonly repositories = new Map<number, Repository>();
  /** Present and former names, in lower case. */
  readonly repositoryNames = new Map<string, Repository>();
  readonly users = new Map<string, User>();
  readonly comments = new Map<number, ReviewComment>();
  readonly checkRuns = new Map<number, CheckRun>();
  readonly tokens = new Map<string, Token>();
  readonly userTokens = new Map<string, { user: User; expiresAt: number }>();
  /** What each one-time code or download link stands for. */
  readonly codes = new Map<string, { expiresAt: number; value: unknown }>();

  private readonly directory = mkdtempSync(join(tmpdir(), "fake-github-"));
  private readonly stores: Git[] = [];
  private readonly servers: Server[] = [];
  private clockOffsetMs = 0;
  /** Real comment ids no longer fit 32 bits. */
  lastId = 2 ** 32;
  private lastUserId = 1000;

  static async start(): Promise<FakeGitHub> {
    const github = new FakeGitHub();
    github.url = await github.listen();
    github.downloadUrl = await github.listen();
    return github;
  }

  get apiUrl(): string {
    return `${this.url}/api/v3`;
  }

  /** The App's environment. */
  get env() {
    return {
      APP_ID: String(this.app.id),
      PRIVATE_KEY: this.app.privateKey,
      WEBHOOK_SECRET: this.app.webhookSecret,
      GITHUB_CLIENT_ID: this.app.clientId,
      GITHUB_CLIENT_SECRET: this.app.clientSecret,
      GITHUB_API_URL: this.apiUrl,
    };
  }

  get bot(): User {
    return this.user(`${this.app.slug}[bot]`);
  }

  async createRepository(fullName: string, options: RepositoryOptions = {}): Promise<Repository> {
    const git = new Git(join(this.directory, String(this.stores.length)), options.adopt?.gitDirectory);
    this.stores.push(git);
    const repository = new Repository(this, fullName, git, options.private ?? false);
    let head = options.adopt && (await git.run("rev-parse", `${options.adopt.commit}^{commit}`));
    if (options.files) head = await git.writeCommit(options.files, head ? [head] : [], "Start");
    if (head) repository.branches.set(repository.defaultBranch, head);
    await repository.announce();
    return repository;
  }

  /** Without `repositories`, on all that the account has or will have. */
  async install(account: string, options: { repositories?: Repository[] } = {}): Promise<Installation> {
    const installation = new Installation(this, this.user(account, "Organization"), options.repositories);
    this.installations.push(installation);
    await installation.announce("created");
    return installation;
  }

  findRepository(fullName: string): Repository | undefined {
    const repository = this.repositoryNames.get(fullName.toLowerCase());
    return repository && this.repositories.get(repository.id);
  }

  /** Accounts exist from their first mention. */
  user(login: string, type: User["type"] = login.endsWith("[bot]") ? "Bot" : "User"): User {
    if (!this.users.has(login)) this.users.set(login, { id: ++this.lastUserId, login, type });
    return this.users.get(login)!;
  }

  /** The user takes back their sign-in. */
  async revoke(login: string): Promise<void> {
    for (const [token, { user }] of this.userTokens) if (user.login === login) this.userTokens.delete(token);
    await this.webhooks.send("github_app_authorization", { action: "revoked", sender: this.user(login) });
  }

  issueCode(value: unknown, lifetimeMs: number): string {
    const code = randomBytes(16).toString("hex");
    this.codes.set(code, { value, expiresAt: this.now() + lifetimeMs });
    return code;
  }

  readCode<T>(code: string, { consume = true } = {}): T | undefined {
    const entry = this.codes.get(code);
    if (consume) this.codes.delete(code);
    return entry && entry.expiresAt > this.now() ? (entry.value as T) : undefined;
  }

  calls(route = "*"): number {
    if (checked(route) !== "*") return this.callCounts.get(route) ?? 0;
    return [...this.callCounts.values()].reduce((sum, count) => sum + count, 0);
  }

  /** The App's comments that were posted with the same words as an earlier one in the same file and pull request. */
  duplicateComments(): ReviewComment[] {
    const seen = new Set<string>();
    return [...this.comments.values()].filter(({ user, pull, path, inReplyTo, originalBody }) => {
      const key = JSON.stringify([pull.id, path, inReplyTo, originalBody]);
      return user === this.bot && seen.size === seen.add(key).size;
    });
  }

  /** Resolves with the condition's first truthy value. */
  async until<T>(condition: () => T | Promise<T>, timeoutMs = 60_000): Promise<NonNullable<T>> {
    for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(20)) {
      const value = await condition();
      if (value) return value;
      this.throwOnViolations();
    }
    throw new Error(`Timed out waiting for ${condition.toString()}`);
  }

  /** For installations yet to be made, when months of work are to pass in minutes. */
  liftLimits(): void {
    Object.assign(this.limits, { core: 1e9, contentPerMinute: 1e9, contentPerHour: 1e9 });
  }

  /** Ages tokens, links and rate-limit windows. */
  advanceClock(ms: number): void {
    this.clockOffsetMs += ms;
  }

  now(): number {
    return Date.now() + this.clockOffsetMs;
  }

  /** GitHub's times are in whole seconds. */
  timestamp(time = this.now()): string {
    return new Date(time).toISOString().replace(/\.\d+/, "");
  }

  nextId(): number {
    return ++this.lastId;
  }

  async close(): Promise<void> {
    for (const server of this.servers) server.close().closeAllConnections();
    const violations = this.violations.splice(0);
    for (const git of this.stores) git.close();
    await rm(this.directory, { recursive: true, force: true });
    this.throwOnViolations(violations);
  }

  private async listen(): Promise<string> {
    // A loaded machine must not turn an idle connection's time-out into a fault that no test asked for.
    const server = createServer(
      { keepAliveTimeout: 120_000 },
      (request, response) => void serve(this, request, response),
    );
    this.servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  private throwOnViolations(violations = this.violations): void {
    if (violations.length > 0) throw new Error(`The fake GitHub was misused:\n${violations.slice(0, 5).join("\n")}`);
  }
}
