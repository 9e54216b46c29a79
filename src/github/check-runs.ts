/** iffy's check run. It is created complete, in one call, so none can stay "in progress" or gain an annotation twice. */

import type { Octokit, RepositoryName } from "./client.js";

export interface CheckResult {
  conclusion: "success" | "neutral" | "failure" | "skipped";
  title: string;
  summary: string;
  text?: string;
  annotations?: Annotation[];
}

export interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  annotation_level: "warning" | "failure";
  title: string;
  message: string;
}

export interface CheckTarget {
  repository: RepositoryName;
  headSha: string;
  /** Tells this check run from others on the commit. */
  externalId: string;
}

const name = "iffy";

/** GitHub offers its own Re-run only after a failure, and iffy's checks seldom fail. */
const reviewAction = { label: "Review now", description: "Review this commit", identifier: "review" };

export async function postCheckRun(octokit: Octokit, target: CheckTarget, result: CheckResult): Promise<void> {
  const { conclusion, ...output } = result;
  await octokit.rest.checks.create({
    owner: target.repository.owner,
    repo: target.repository.repo,
    name,
    head_sha: target.headSha,
    external_id: target.externalId,
    status: "completed",
    conclusion,
    output,
    ...(pullNumberOf(target.externalId) !== undefined && { actions: [reviewAction] }),
  });
}

export async function hasCheckRun(octokit: Octokit, target: CheckTarget, appId: number): Promise<boolean> {
  const { owner, repo } = target.repository;
  const query = {
    owner,
    repo,
    ref: target.headSha,
    check_name: name,
    app_id: appId,
    filter: "all",
    per_page: 100,
  } as const;
  const runs = await octokit.paginate(octokit.rest.checks.listForRef, query);
  return runs.some((run) => run.external_id === target.externalId);
}

/** The events of a fork's check run name no pull request, so the id does. */
export function externalIdOf(pullNumber: number, run: string): string {
  return `${pullNumber}/${run}`;
}

export function pullNumberOf(externalId: string): number | undefined {
  const digits = /^(\d+)\//.exec(externalId)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
