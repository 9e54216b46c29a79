/** Reads what a pull request changes and has the engine judge it. Writes nothing. */

import type { Verdict } from "../../core/change.js";
import { parseSettings } from "../../core/settings-file.js";
import { dialectOf } from "../../core/source/dialect.js";
import { createExclusions } from "../../core/source/exclusions.js";
import { type ChangedFile, readChanges } from "../../github/changes.js";
import type { Octokit } from "../../github/client.js";
import { gitattributesAbove, readTexts, settingsPath } from "../../github/configuration.js";
import { type FileEntry, listFiles, type PullRequest } from "../../github/pull-requests.js";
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
  const { gitattributes, proposed } = await readConfiguration(octokit, pull, grounds, entries);
  const exclusions = { gitattributes, ignore: settings.ignore };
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
    proposedProblems:
      proposed === undefined || proposed.length > mostProposedCharacters
        ? []
        : parseSettings(await loadParser(), proposed).problems,
  };
}

/** Anyone can open a pull request, and YAML is read on the thread that answers webhooks. */
const mostProposedCharacters = 32 * 1024;

/**
 * The `.gitattributes` at the base branch's tip, which training has usually read already. And the settings that the pull
 * request proposes: they take effect only once merged, but this is the time to hear of a mistake in them.
 */
async function readConfiguration(
  octokit: Octokit,
  { repository, baseRef, baseSha, headSha }: PullRequest,
  { training }: Grounds,
  entries: readonly FileEntry[],
): Promise<{ gitattributes: Map<string, string>; proposed?: string }> {
  const learnt = training?.commitSha === baseSha ? training.basis?.gitattributes : undefined;
  const sources = entries.flatMap((entry) => [entry.filename, entry.previous_filename ?? ""]).filter(dialectOf);
  const wanted = gitattributesAbove(learnt ? [] : sources).map((path) => ({ ...repository, ref: baseRef, path }));
  const isProposing = entries.some((entry) => entry.filename === settingsPath);
  if (isProposing) wanted.push({ ...repository, ref: headSha, path: settingsPath });
  const files = await readTexts(octokit, wanted);
  const proposed = isProposing ? files.pop()?.text : undefined;
  const read = files.flatMap((file, index) => (file ? [[wanted[index]!.path, file.text] as const] : []));
  return { gitattributes: new Map([...Object.entries(learnt ?? {}), ...read]), proposed };
}
