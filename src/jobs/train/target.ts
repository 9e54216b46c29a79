/** What a repository should be learnt at: the head of its default branch, under its present settings and visibility. */

import { FACTS_VERSION } from "../../core/knowledge/keys.js";
import { parseSettings } from "../../core/settings-file.js";
import type { Octokit, RepositoryName } from "../../github/client.js";
import { readSettingsFiles } from "../../github/configuration.js";
import { readRepository } from "../../github/installations.js";
import { readHead } from "../../github/snapshots.js";
import { loadParser } from "../../runtime/parser.js";
import { findRepositoryNamed, saveRepository, type Repository } from "../../store/installations.js";
import type { Basis, Circumstances } from "../../store/knowledge/trainings.js";
import { Postponed, type Context } from "../job.js";
import { ensureRepository, type RepositoryJobData } from "../repositories.js";

export interface Target {
  octokit: Octokit;
  name: RepositoryName;
  /** Absent for an empty repository. */
  commitSha?: string;
  basis: Omit<Basis, "gitattributes">;
  /** From before the head was read, so that any later change shows as a difference. */
  circumstances: Circumstances;
}

/** Undefined if the repository has left the installation. */
export async function readTarget(context: Context, data: RepositoryJobData): Promise<Target | undefined> {
  const { database, github } = context;
  const stored = await ensureRepository(context, data);
  if (!stored) return undefined;
  const circumstances = await readCircumstances(context, stored);
  const { octokit, name } = github.reach(stored);
  const commitSha = await readHead(octokit, name, stored.defaultBranch);

  // After the head, so that a commit is never learnt as public unless it was public.
  const state = await readRepository(github, stored);
  if (!state) throw new Error("the repository was deleted, renamed or removed");
  if (state.isPrivate !== stored.isPrivate || state.defaultBranch !== stored.defaultBranch) {
    await saveRepository(database, { ...stored, ...state });
    throw new Postponed(0);
  }
  const files = commitSha ? await readSettingsFiles(octokit, { ...name, isPrivate: state.isPrivate }, commitSha) : {};
  const { ignore } = parseSettings(await loadParser(), files.repository, files.organisation).settings;
  const basis = { factsVersion: FACTS_VERSION, isPublic: !state.isPrivate, ignore };
  return { octokit, name, commitSha, basis, circumstances };
}

/** GitHub's times are in whole seconds, so a recent one may yet stand for a second push. */
const settledMs = 5000;

export async function readCircumstances(
  { database, now }: Context,
  repository: Repository,
  failedAt?: Date,
): Promise<Circumstances> {
  const settingsHome = await findRepositoryNamed(database, repository.installationId, ".github");
  const isRecent = [repository, settingsHome].some((one) => now().getTime() - Number(one?.pushedAt) < settledMs);
  const stamp = stampOf(repository, settingsHome, failedAt);
  return { pushedAt: repository.pushedAt, stamp: isRecent && !failedAt ? `${stamp}?` : stamp };
}

/** Changes with all that can outdate a training, beside a push. A failed one is tried again each hour. */
export function stampOf(repository: Repository, settingsHome: Repository | undefined, failedAt?: Date): string {
  const { isPrivate, defaultBranch } = repository;
  const hour = failedAt?.toISOString().slice(0, 13);
  return JSON.stringify([
    FACTS_VERSION,
    isPrivate,
    defaultBranch,
    settingsHome?.pushedAt,
    settingsHome?.isPrivate,
    hour,
  ]);
}
