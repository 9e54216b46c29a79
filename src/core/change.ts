/** Reviews a pull request's files, and tells what the pull request itself keeps from being reported. */

import type { Both } from "./equivalence/rewrites/regions.js";
import { claimsRefactoring, type Rewrite } from "./equivalence/rewrites/rewrite.js";
import { compareRewrites, findRewrites } from "./equivalence/rewrites/rewrites.js";
import type { Solver } from "./equivalence/terms/smt.js";
import { addExcerpts } from "./excerpt.js";
import type { Finding, Place, Skipped } from "./finding.js";
import type { Heuristics } from "./heuristics/heuristics.js";
import { linesOf } from "./judging/selection.js";
import { combineKnowledge, type Fetched, type Knowledge, withFetchedKnowledge } from "./knowledge/knowledge.js";
import { revisedBy } from "./knowledge/revised.js";
import { review, type Review } from "./review.js";
import { behaviourChange } from "./rules/proofs/behaviour-change.js";
import type { Settings } from "./settings.js";
import { createExclusions, type ExclusionSources } from "./source/exclusions.js";
import { isSkipped, openSource, type SourceFile } from "./source/source-file.js";
import type { Condition } from "./syntax/locate.js";
import type { Parser } from "./syntax/parser.js";

/** Plain data, so that it can be sent to another thread. */
export interface Change {
  files: FileVersions[];
  exclusions: ExclusionSources;
  settings: Settings;
  heuristics: Heuristics;
  /** Without it, every condition of every file is reviewed. */
  pullRequest?: {
    title: string;
    labels: string[];
    /** The conditions of its earlier findings. */
    watched: string[];
  };
}

export interface FileVersions {
  path: string;
  /** Absent if the file is deleted. */
  bytes?: Uint8Array;
  /** At the merge base. Absent if the file is new. */
  before?: { path: string; bytes: Uint8Array };
  /** Without them, conditions are compared across the whole file. */
  touchedLines?: Set<number>;
}

export interface Verdict extends Review {
  /** How many more findings there were than a pull request is told of. */
  omitted: number;
  silences: Silence[];
  rewrites: Rewrite[];
  /** Those of `watched` that the pull request still adds, once for each place. */
  remaining: string[];
}

export interface Silence extends Place {
  by: "comment" | "banner" | "move";
  finding?: Finding;
}

export type FetchTallies = (keys: string[]) => Promise<Fetched>;

/** All that follows the engine runs on the thread that answers webhooks, so its work must have a bound. */
const mostFindings = 1000;

export async function judgeChange(
  change: Change,
  parser: Parser,
  base: Knowledge,
  fetchNow: (keys: string[]) => Fetched,
  solver: Solver,
): Promise<Verdict> {
  const { settings, heuristics, pullRequest } = change;
  const { files, before, versions, addedLines, skipped, silences } = openChange(change, parser);
  const revise = revisedBy(before, files);
  const rewritten =
    pullRequest && settings.rules[behaviourChange.name] !== "off" ? findRewrites(versions, addedLines) : [];
  const isRefactoring = pullRequest !== undefined && claimsRefactoring(pullRequest);
  let rewrites: Map<Condition, Rewrite> | undefined;
  function reviewWith(stored: Knowledge, isIncomplete: () => boolean): Review {
    rewrites ??= compareRewrites(rewritten, {
      changed: [before, files],
      knowledge: stored,
      isIncomplete,
      target: settings.target,
      solver,
      isRefactoring,
    });
    return review({
      files,
      knowledge: combineKnowledge(pullRequest ? revise(stored) : stored, base),
      settings,
      heuristics,
      change: pullRequest && { before, addedLines },
      rewrites: isRefactoring ? rewrites : undefined,
    });
  }
  const result = await withFetchedKnowledge(fetchNow, reviewWith, fetchNow);
  const findings = pullRequest ? result.findings.slice(0, mostFindings) : result.findings;
  const silenced = result.silenced.slice(0, mostFindings);
  addExcerpts(findings, files);
  const watched = new Set(pullRequest?.watched);
  const added = watched.size > 0 ? files.flatMap((file) => conditionsOn(file, addedLines)) : [];
  return {
    findings,
    omitted: result.findings.length - findings.length,
    silenced,
    skipped: [...skipped, ...result.skipped],
    stats: result.stats,
    silences: withHidden(silenced, silences),
    rewrites: [...rewrites!.values()],
    remaining: added.filter((condition) => watched.has(condition)),
  };
}

interface OpenChange {
  files: SourceFile[];
  before: SourceFile[];
  /** Of each file that is reviewed and was there before. */
  versions: Both<SourceFile>[];
  addedLines: Map<string, Set<number>>;
  skipped: Skipped[];
  silences: Silence[];
}

function openChange(change: Change, parser: Parser): OpenChange {
  const exclusionOf = createExclusions(change.exclusions);
  const open: OpenChange = { files: [], before: [], versions: [], addedLines: new Map(), skipped: [], silences: [] };
  for (const { path, bytes, touchedLines, before } of change.files) {
    const earlier = before && openSource(parser, before.path, before.bytes);
    const old = earlier && !isSkipped(earlier) ? earlier : undefined;
    if (old) open.before.push(old);
    if (!bytes) continue;

    const file = openSource(parser, path, bytes);
    if (isSkipped(file)) {
      open.skipped.push(file);
      continue;
    }
    const reason = exclusionOf(path, file.generated);
    if (reason) {
      open.skipped.push({ path, reason });
      if (!old?.generated) open.silences.push({ path, line: 1, by: "banner" });
      continue;
    }
    open.files.push(file);
    if (old) open.versions.push([old, file]);
    open.addedLines.set(path, touchedLines ?? new Set(Array.from({ length: file.lineCount }, (_, index) => index + 1)));
    for (const line of newIgnoreLines(file, old)) open.silences.push({ path, line, by: "comment" });
  }
  return open;
}

/** As in `Finding.condition`. */
function conditionsOn(file: SourceFile, addedLines: OpenChange["addedLines"]): string[] {
  const lines = addedLines.get(file.path);
  return file.conditions.flatMap((condition) => {
    for (let [line, endLine] = linesOf(file, condition); line <= endLine; line++) {
      if (lines?.has(line)) return condition.tokens.spell(condition.first, condition.last);
    }
    return [];
  });
}

/** A comment that hides a finding is listed as that finding. Others are on conditions that are sound, or unchanged. */
function withHidden(hidden: readonly Finding[], silences: readonly Silence[]): Silence[] {
  const explained = new Set<string>();
  for (const { path, line, endLine } of hidden) {
    for (let near = line - 1; near <= endLine; near++) explained.add(`${near} ${path}`);
  }
  return [
    ...hidden.map((finding): Silence => ({ path: finding.path, line: finding.line, by: "comment", finding })),
    ...silences.filter(({ path, line }) => !explained.has(`${line} ${path}`)),
  ];
}

function newIgnoreLines(file: SourceFile, old: SourceFile | undefined): number[] {
  const known = new Map<string, number>();
  for (const { text } of old ? ignoreLines(old) : []) known.set(text, (known.get(text) ?? 0) + 1);
  return ignoreLines(file).flatMap(({ line, text }) => {
    const left = known.get(text) ?? 0;
    known.set(text, left - 1);
    return left > 0 ? [] : line;
  });
}

function ignoreLines(file: SourceFile): { line: number; text: string }[] {
  if (!file.text.includes("iffy-ignore")) return [];
  const lines = file.text.split("\n").map((text, index) => ({ line: index + 1, text: text.trim() }));
  return lines.filter(({ text }) => text.includes("iffy-ignore"));
}
