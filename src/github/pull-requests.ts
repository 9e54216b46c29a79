/** Reads pull requests. All of it comes from the base repository, which also holds a fork's commits. */

import type { RestEndpointMethodTypes } from "@octokit/rest";
import type { Octokit, RepositoryName } from "./client.js";
import { unlessMissing } from "./errors.js";

/** What a list of pull requests tells of each. */
export interface PullRequestSummary {
  number: number;
  title: string;
  labels: string[];
  isOpen: boolean;
  isDraft: boolean;
  headSha: string;
  baseRef: string;
  /** A tip of the base branch, which is not the merge base. */
  baseSha: string;
  /** As it is now, whatever webhooks have been missed. */
  repository: RepositoryName & { id: number; isPrivate: boolean; url: string };
}

export interface PullRequest extends PullRequestSummary {
  isMerged: boolean;
  changedFiles: number;
  changedLines: number;
  reviewComments: number;
}

type Pulls = RestEndpointMethodTypes["pulls"];
export type FileEntry = Pulls["listFiles"]["response"]["data"][number];

export async function readPullRequest(
  octokit: Octokit,
  { owner, repo }: RepositoryName,
  number: number,
): Promise<PullRequest | undefined> {
  const response = await unlessMissing(octokit.rest.pulls.get({ owner, repo, pull_number: number }));
  if (!response) return undefined;
  const { data } = response;
  return {
    ...summarise(data),
    isMerged: data.merged,
    changedFiles: data.changed_files,
    changedLines: data.additions + data.deletions,
    reviewComments: data.review_comments,
  };
}

export async function listOpenPullRequests(
  octokit: Octokit,
  { owner, repo }: RepositoryName,
  updatedSince: Date,
): Promise<PullRequestSummary[]> {
  const query = { owner, repo, state: "open", sort: "updated", direction: "desc", per_page: 100 } as const;
  return octokit.paginate(octokit.rest.pulls.list, query, ({ data }, stop) => {
    const recent = data.filter((pull) => new Date(pull.updated_at) >= updatedSince);
    if (recent.length < data.length) stop();
    return recent.map(summarise);
  });
}

/** The first 3,000 files of whatever the head is by now; read the pull request again to be sure that it is the same. */
export function listFiles(octokit: Octokit, pull: PullRequest): Promise<FileEntry[]> {
  return octokit.paginate(octokit.rest.pulls.listFiles, { ...addressOf(pull), per_page: 100 });
}

export async function findMergeBase(octokit: Octokit, pull: PullRequest): Promise<string> {
  const { owner, repo } = pull.repository;
  const basehead = `${pull.baseSha}...${pull.headSha}`;
  const { data } = await octokit.rest.repos.compareCommitsWithBasehead({ owner, repo, basehead, per_page: 1 });
  return data.merge_base_commit.sha;
}

export function addressOf({ repository, number }: PullRequestSummary): RepositoryName & { pull_number: number } {
  return { owner: repository.owner, repo: repository.repo, pull_number: number };
}

function summarise(
  pull: Pulls["list"]["response"]["data"][number] | Pulls["get"]["response"]["data"],
): PullRequestSummary {
  const { repo } = pull.base;
  return {
    number: pull.number,
    title: pull.title,
    labels: pull.labels.map((label) => label.name),
    isOpen: pull.state === "open",
    isDraft: pull.draft ?? false,
    headSha: pull.head.sha,
    baseRef: pull.base.ref,
    baseSha: pull.base.sha,
    repository: { id: repo.id, owner: repo.owner.login, repo: repo.name, isPrivate: repo.private, url: repo.html_url },
  };
}
