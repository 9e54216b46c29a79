/** All that a run of `iffy check` found, and all that it left unchecked. Paths open from the working directory. */

import type { Finding, Skipped, Stats } from "../core/finding.js";
import { noStats } from "./project/learning.js";

export interface ReportedFinding extends Finding {
  file: ReviewedFile;
}

interface ReviewedFile {
  /** From the root of its project, as GitHub wants it. */
  projectPath: string;
  root: string;
  /** As it was reviewed. */
  bytes: Uint8Array;
}

export interface Report {
  findings: ReportedFinding[];
  skipped: Skipped[];
  /** Left out on purpose: vendored, generated, or ignored in the settings. */
  excluded: Skipped[];
  stats: Stats;
  /** Findings that are not in `findings`, by cause. */
  withheld: { silenced: number; baseline: number; fixed: number };
}

export function emptyReport(): Report {
  return {
    findings: [],
    skipped: [],
    excluded: [],
    stats: noStats(),
    withheld: { silenced: 0, baseline: 0, fixed: 0 },
  };
}

export function sortReport({ findings, skipped, excluded }: Report): void {
  for (const list of [findings, skipped, excluded]) list.sort(byPlace);
}

function byPlace(a: Finding | Skipped, b: Finding | Skipped): number {
  if (a.path !== b.path) return a.path < b.path ? -1 : 1;
  return (a.line ?? 0) - (b.line ?? 0) || ("column" in a && "column" in b ? a.column - b.column : 0);
}
