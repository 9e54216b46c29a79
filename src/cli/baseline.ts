/** A baseline lists the findings that a project has accepted for now, by fingerprint, so that only new ones show. */

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { withFile } from "./errors.js";
import type { Report } from "./report.js";
import { checkOutputPath, replaceFile } from "./writing.js";

const Baseline = z.object({
  version: z.literal(1),
  findings: z.array(z.object({ path: z.string(), rule: z.string(), fingerprint: z.string() })),
});
type Baseline = z.infer<typeof Baseline>;

/** Fails on a wrong path before the review begins, and gives what to do with its report. */
export function openBaseline(options: { baseline?: string; writeBaseline?: string }): (report: Report) => void {
  const { writeBaseline: path } = options;
  if (path === undefined) {
    const baseline = readBaseline(options.baseline!);
    return (report) => applyBaseline(report, baseline);
  }
  checkOutputPath(path, "a baseline", () => parse(readFileSync(path)) !== undefined);
  return (report) => applyBaseline(report, writeBaseline(path, report));
}

function readBaseline(path: string): Baseline {
  const baseline = parse(withFile(path, () => readFileSync(path)));
  if (!baseline) throw new Error(`${path} is not a baseline: write one with --write-baseline`);
  return baseline;
}

/** Accepts all the report's findings. */
function writeBaseline(path: string, { findings }: Report): Baseline {
  const baseline: Baseline = {
    version: 1,
    findings: findings.map(({ file, rule, fingerprint }) => ({ path: file.projectPath, rule, fingerprint })),
  };
  replaceFile(path, `${JSON.stringify(baseline, undefined, 2)}\n`);
  return baseline;
}

/**
 * Each entry hides one finding, so a pasted copy of an old fault is new. It hides one in another file only if its own
 * file is gone, and so was probably renamed.
 */
function applyBaseline(report: Report, baseline: Baseline): void {
  const unused = new Map<string, string[]>();
  for (const { fingerprint, path } of baseline.findings)
    unused.set(fingerprint, [...(unused.get(fingerprint) ?? []), path]);

  const fresh = report.findings
    .filter(({ fingerprint, file }) => !take(unused.get(fingerprint), (path) => path === file.projectPath))
    .filter(({ fingerprint, file }) => !take(unused.get(fingerprint), (path) => !existsSync(join(file.root, path))));
  report.withheld.baseline = report.findings.length - fresh.length;
  report.findings = fresh;
}

function take(paths: string[] | undefined, fits: (path: string) => boolean): boolean {
  const index = paths?.findIndex(fits) ?? -1;
  if (index >= 0) paths!.splice(index, 1);
  return index >= 0;
}

function parse(content: Uint8Array): Baseline | undefined {
  try {
    return Baseline.parse(JSON.parse(new TextDecoder().decode(content)));
  } catch {
    return undefined;
  }
}
