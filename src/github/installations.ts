/** What GitHub says is installed. Callers delete what these leave out, so a doubtful answer is an error. */

import type { GitHub } from "./client.js";
import { unlessMissing } from "./errors.js";

export interface InstallationState {
  id: number;
  account: string;
  suspended: boolean;
  createdAt: Date;
}

export interface RepositoryState {
  id: number;
  owner: string;
  name: string;
  isPrivate: boolean;
  defaultBranch: string;
  archived: boolean;
  pushedAt: Date | null;
  openIssues: number;
}

export async function listInstallationIds({ app }: GitHub): Promise<number[]> {
  return (await app.paginate(app.rest.apps.listInstallations, { per_page: 100 })).map(({ id }) => id);
}

/** Undefined once the App is uninstalled. */
export async function readInstallation(github: GitHub, id: number): Promise<InstallationState | undefined> {
  const response = await unlessMissing(github.app.rest.apps.getInstallation({ installation_id: id }));
  if (!response) {
    // A wrong API address gives 404 too, and must not pass for an uninstall.
    await github.app.rest.apps.getAuthenticated();
    return undefined;
  }
  const { account, suspended_at, created_at } = response.data;
  return {
    id,
    account: accountName(account),
    suspended: !!suspended_at,
    createdAt: new Date(created_at),
  };
}

/** An enterprise has a slug where users and organisations have a login. */
export function accountName(account: { login: string } | { slug: string } | null): string {
  return account && "login" in account ? account.login : (account?.slug ?? "");
}

export async function readRepositories(github: GitHub, installationId: number): Promise<RepositoryState[]> {
  const { apps } = github.installation(installationId).rest;
  const found = new Map<number, RepositoryState>();
  for (let page = 1, total; ; page++) {
    const { data } = await apps.listReposAccessibleToInstallation({ per_page: 100, page });
    for (const repository of data.repositories) found.set(repository.id, repositoryState(repository));
    total ??= data.total_count;
    // Pages shift when the list changes, and a repository can fall between two of them.
    if (total !== data.total_count) throw new Error("the installation's repositories changed while being listed");
    if (found.size >= total) return [...found.values()];
    if (data.repositories.length === 0) throw new Error("GitHub listed fewer repositories than it counted");
  }
}

/** Undefined if that name no longer leads to the repository with that id. */
export async function readRepository(
  github: GitHub,
  stored: { id: number; installationId: number; owner: string; name: string },
): Promise<RepositoryState | undefined> {
  const { octokit, name } = github.reach(stored);
  const response = await unlessMissing(octokit.rest.repos.get({ ...name }));
  return response?.data.id === stored.id ? repositoryState(response.data) : undefined;
}

function repositoryState(repository: {
  id: number;
  owner: { login: string };
  name: string;
  private: boolean;
  visibility?: string;
  default_branch: string;
  archived: boolean;
  pushed_at: string | null;
  open_issues_count: number;
}): RepositoryState {
  return {
    id: repository.id,
    owner: repository.owner.login,
    name: repository.name,
    isPrivate: repository.private || repository.visibility === "internal",
    defaultBranch: repository.default_branch,
    archived: repository.archived,
    pushedAt: repository.pushed_at ? new Date(repository.pushed_at) : null,
    openIssues: repository.open_issues_count,
  };
}
