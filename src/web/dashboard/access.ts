/** What a signed-in person may see and change. GitHub decides, by repository; pages reach data only through this. */

import { LRUCache } from "lru-cache";
import { readGrants, type Grant } from "../../github/users.js";
import type { Context } from "../../jobs/job.js";
import { syncInstallationJob } from "../../jobs/installations.js";
import { listRepositories, type Repository } from "../../store/installations.js";

export interface VisibleRepository extends Repository {
  canWrite: boolean;
}

export interface Account {
  installationId: number;
  name: string;
  suspended: boolean;
  repositories: VisibleRepository[];
  /** No private repository of the installation is closed to this person. */
  seesAll: boolean;
  /** Nor is any public one. */
  isWhole: boolean;
  /** GitHub names repositories that iffy has not stored yet. */
  isArriving: boolean;
}

/** How long access that GitHub took away can linger, for reading. Changes always ask anew. */
const longestMs = 60_000;

export class Access {
  private readonly known: LRUCache<string, Promise<Grant[]>>;
  private readonly refreshing = new WeakSet<Promise<Grant[]>>();

  constructor(private readonly context: Context) {
    const perf = { now: () => context.now().getTime() };
    this.known = new LRUCache({ max: 1000, ttl: longestMs, ttlResolution: 0, perf });
  }

  async grantsOf(token: string): Promise<Grant[]> {
    const known = this.known.get(token);
    if (!known) return this.refresh(token);
    if (this.known.getRemainingTTL(token) < longestMs / 2) this.refreshBehind(token, known);
    return known;
  }

  refresh(token: string): Promise<Grant[]> {
    const grants = readGrants(this.context.credentials.apiUrl, token);
    this.known.set(token, grants);
    grants.catch(() => this.forget(token));
    return grants;
  }

  forget(token: string): void {
    this.known.delete(token);
  }

  async open({ installationId, account: name, suspended, repositories: granted }: Grant): Promise<Account> {
    const stored = await listRepositories(this.context.database, installationId);
    const repositories = stored.flatMap((each) =>
      granted.has(each.id) ? { ...each, canWrite: !!granted.get(each.id) } : [],
    );
    const isArriving = repositories.length < granted.size;
    // The webhook may be late, or off.
    if (isArriving) await this.context.queue.add(syncInstallationJob, { installationId });
    const seesAll = stored.every(({ id, isPrivate }) => !isPrivate || granted.has(id));
    return {
      installationId,
      name,
      suspended,
      repositories,
      seesAll,
      isWhole: repositories.length === stored.length,
      isArriving,
    };
  }

  /** Someone who keeps reading should never wait for GitHub. */
  private refreshBehind(token: string, known: Promise<Grant[]>): void {
    if (this.refreshing.has(known)) return;
    this.refreshing.add(known);
    const isCurrent = (): boolean => this.known.peek(token) === known;
    readGrants(this.context.credentials.apiUrl, token).then(
      (grants) => isCurrent() && this.known.set(token, Promise.resolve(grants)),
      () => isCurrent() && this.forget(token),
    );
  }
}
