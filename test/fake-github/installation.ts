import { randomBytes } from "node:crypto";
import type { FakeGitHub } from "./github.js";
import type { Token } from "./http.js";
import { Meter, type Limits } from "./limits.js";
import { completeAs } from "./openapi.js";
import type { Permissions, User } from "./records.js";
import type { Repository } from "./repository.js";
import { installationView, userView } from "./views.js";

export class Installation {
  readonly id: number;
  readonly createdAt: string;
  readonly limits: Limits;
  readonly meter: Meter;
  /** What the owner has accepted, which can lag behind what the App asks for. */
  permissions: Permissions;
  suspendedAt: string | null = null;
  /** Absent: all of the account's repositories. */
  selected?: Set<Repository>;

  constructor(
    readonly github: FakeGitHub,
    readonly account: User,
    selected?: Repository[],
  ) {
    this.id = github.nextId();
    this.createdAt = github.timestamp();
    this.limits = { ...github.limits };
    this.meter = new Meter(github, this.limits);
    this.permissions = { ...github.app.permissions };
    this.selected = selected && new Set(selected);
  }

  get used(): Limits {
    return this.meter.used;
  }

  get repositories(): Repository[] {
    return [...this.github.repositories.values()].filter((repository) => repository.installation === this);
  }

  token(narrowed: Partial<Pick<Token, "permissions" | "repositoryIds">> = {}): string {
    const secret = `ghs_${this.github.app.id}_${randomBytes(300).toString("base64url")}`;
    this.github.tokens.set(secret, {
      installation: this,
      permissions: { metadata: "read", ...(narrowed.permissions ?? this.permissions) },
      repositoryIds: narrowed.repositoryIds,
      expiresAt: this.github.now() + 3_600_000,
    });
    return secret;
  }

  async add(repository: Repository): Promise<void> {
    this.selected?.add(repository);
    await this.announceRepositories("added", repository);
  }

  async remove(repository: Repository): Promise<void> {
    this.selected ??= new Set(this.repositories);
    this.selected.delete(repository);
    await this.announceRepositories("removed", repository);
  }

  async suspend(): Promise<void> {
    this.suspendedAt = this.github.timestamp();
    await this.announce("suspend");
  }

  async unsuspend(): Promise<void> {
    this.suspendedAt = null;
    await this.announce("unsuspend");
  }

  async acceptPermissions(): Promise<void> {
    this.permissions = { ...this.github.app.permissions };
    await this.announce("new_permissions_accepted");
  }

  async uninstall(): Promise<void> {
    const { repositories } = this;
    this.github.installations.splice(this.github.installations.indexOf(this), 1);
    await this.announce("deleted", repositories);
  }

  async renameAccount(login: string): Promise<void> {
    const { github, account } = this;
    const changes = { login: { from: account.login } };
    github.users.delete(account.login);
    github.users.set(login, Object.assign(account, { login }));
    for (const repository of github.repositories.values()) repository.registerName();
    await this.emit("installation_target", {
      action: "renamed",
      account: userView(account),
      changes,
      target_type: account.type,
    });
  }

  /** Sends an event that names this installation by id alone, as most do. */
  async emit(event: string, payload: object, sender = this.github.user("maintainer")): Promise<void> {
    const { app, webhooks } = this.github;
    if (this.suspendedAt || !(app.events.includes(event) || event.startsWith("check_"))) return;
    await webhooks.send(event, {
      ...payload,
      installation: { id: this.id, node_id: `I_${this.id}` },
      sender: userView(sender),
    });
  }

  async announce(action: string, repositories = this.repositories): Promise<void> {
    await this.github.webhooks.send("installation", { action, ...this.whole(), repositories: repositories.map(brief) });
  }

  private async announceRepositories(action: "added" | "removed", repository: Repository): Promise<void> {
    await this.github.webhooks.send("installation_repositories", {
      action,
      ...this.whole(),
      repository_selection: this.selected ? "selected" : "all",
      repositories_added: action === "added" ? [brief(repository)] : [],
      repositories_removed: action === "removed" ? [brief(repository)] : [],
    });
  }

  private whole() {
    return {
      installation: completeAs("installation", installationView(this)),
      sender: userView(this.github.user("maintainer")),
    };
  }
}

function brief({ id, name, fullName, private: isPrivate }: Repository) {
  return { id, node_id: `R_${id}`, name, full_name: fullName, private: isPrivate };
}
