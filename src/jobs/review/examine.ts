/** Reads what a pull request changes and has the engine judge it. Writes nothing. */

import type { Verdict } from "../../core/change.js";
import { parseSettings } from "../../core/settings-file.js";
import { dialectOf } from "../../core/source/dialect.js";
import { createExclusions } from "../../core/source/exclusions.js";
import { type ChangedFile, readChanges } from "../../github/changes.js";
import type { Octokit } from "../../github/client.js";
import { readGitattributes, settingsPath } from "../../github/configuration.js";
import { readFile } from "../../github/contents.js";
import { type FileEntry, listFiles, type PullRequest } from "../../github/pull-requests.js";
import { readHead } from "../../github/snapshots.js";
import type { Judge } from "../../runtime/judge.js";
import { loadParser } from "../../runtime/parser.js";
import type { StoredFinding } from "../../store/findings.js";
import type { Grounds } from "./grounds.js";
import { recognise } from "./recognise.js";

export interface Examination extends Verdict {
  files: Map<string, ChangedFile>;
  /** How many changed files GitHub did not list. */
  unlisted: number;
  /** Mistakes in the settings as the pull request would leave them. */
  proposedProblems: string[];
}

export async function examine(
  octokit: Octokit,
  judge: Judge,
  pull: PullRequest,
  grounds: Grounds,
  stored: readonly StoredFinding[],
): Promise<Examination> {
  const { settings, heuristics } = grounds;
  const entries = await listFiles(octokit, pull);
  const exclusions = { gitattributes: await gitattributesOf(octokit, pull, grounds, entries), ignore: settings.ignore };
  const changes = await readChanges(octokit, pull, entries, createExclusions(exclusions));

  const files = changes.files.map(({ path, bytes, before, touchedLines }) => ({ path, bytes, before, touchedLines }));
  const watched = stored.filter((row) => row.state === "open").map((row) => row.finding.condition);
  const pullRequest = { title: pull.title, labels: pull.labels, watched };
  const verdict = await judge.review({ files, exclusions, settings, heuristics, pullRequest }, grounds.fetchTallies);
  return {
    ...verdict,
    ...recognise(verdict, stored),
    skipped: [...changes.skipped, ...verdict.skipped],
    silences: [...verdict.silences, ...changes.silences],
    files: new Map(changes.files.map((file) => [file.path, file])),
    unlisted: Math.max(0, pull.changedFiles - entries.length),
    proposedProblems: await checkProposedSettings(octokit, pull, entries),
  };
}

/** As on the base branch's tip, where training has usually read them already. */
async function gitattributesOf(
  octokit: Octokit,
  pull: PullRequest,
  { training }: Grounds,
  entries: readonly FileEntry[],
): Promise<Map<string, string>> {
  const paths = entries.flatMap((entry) => [entry.filename, entry.previous_filename ?? ""]).filter(dialectOf);
  if (paths.length === 0) return new Map();
  const { owner, repo } = pull.repository;
  // `baseSha` stays behind when the branch moves on.
  const isCurrent = training?.commitSha === pull.baseSha;
  const tip = (isCurrent ? undefined : await readHead(octokit, { owner, repo }, pull.baseRef)) ?? pull.baseSha;
  if (training?.basis && training.commitSha === tip) return new Map(Object.entries(training.basis.gitattributes));
  return readGitattributes(octokit, pull.repository, tip, paths);
}

/** Anyone can open a pull request, and YAML is read on the thread that answers webhooks. */
const mostProposedBytes = 32 * 1024;

/** They take effect only once merged, but this is the time to hear of a mistake in them. */
async function checkProposedSettings(octokit: Octokit, pull: PullRequest, entries: FileEntry[]): Promise<string[]> {
  if (!entries.some((entry) => entry.filename === settingsPath)) return [];
  const bytes = await readFile(octokit, pull.repository, settingsPath, pull.headSha, mostProposedBytes);
  if (!bytes || bytes.length > mostProposedBytes) return [];
  return parseSettings(await loadParser(), new TextDecoder().decode(bytes)).problems;
}
