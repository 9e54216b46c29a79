/** The findings that the simulation streams: a sample of the corpus's at a low threshold, and the real bugs. */

import { createHash } from "node:crypto";
import { z } from "zod";
import type { Finding } from "../../src/core/finding.js";
import { checkProject, listProjects, type Run } from "../corpus/projects.js";
import { readRows } from "../labels.js";
import { readCases } from "../recall/cases.js";
import { runCases } from "../recall/run.js";

export const LOWERED_CONFIDENCE = 0.1;

/** The share of lines whose findings are judged. Which lines depends on nothing but their place. */
const SAMPLED_SHARE = 1;

const Verdict = z.object({
  project: z.string(),
  path: z.string(),
  line: z.int(),
  rule: z.string(),
  useful: z.boolean(),
});

const verdicts = new Map(
  readRows("feedback-verdicts.jsonl", Verdict).map((row) => [keyOf(row.project, row), row.useful]),
);

export interface Pool {
  corpus: { project: string; finding: Finding; useful: boolean }[];
  bugs: Finding[];
  /** Sampled findings that have no verdict, and are left out. */
  unjudged: number;
}

export async function loadPool(allowsStale: boolean): Promise<Pool> {
  const sample = sampleCorpus().flatMap(({ project, findings }) =>
    findings.map((finding) => ({ project: project.name, finding, useful: verdictOn(project.name, finding) })),
  );
  const corpus = sample.flatMap(({ useful, ...rest }) => (useful === undefined ? [] : [{ ...rest, useful }]));
  const { outcomes } = await runCases(readCases(), LOWERED_CONFIDENCE, allowsStale);
  const bugs = outcomes.flatMap(({ hit }) => (hit && hit.namesFault !== false ? [hit.finding] : []));
  return { corpus, bugs, unjudged: sample.length - corpus.length };
}

export function sampleCorpus(): Run[] {
  return listProjects(false)
    .filter(({ part }) => part === "tuning")
    .map((project) => checkProject(project, ["--confidence", String(LOWERED_CONFIDENCE)]))
    .map((run) => ({ ...run, findings: run.findings.filter((finding) => isSampled(run.project.name, finding)) }));
}

export function verdictOn(project: string, finding: Finding): boolean | undefined {
  return verdicts.get(keyOf(project, finding));
}

function isSampled(project: string, { path, line }: Finding): boolean {
  return drawFor(`${project} ${path}:${line}`) < SAMPLED_SHARE;
}

/** A number from 0 to 1 that is random, but the same for the same text. */
export function drawFor(text: string): number {
  return createHash("sha1").update(text).digest().readUInt32BE() / 2 ** 32;
}

function keyOf(project: string, { path, line, rule }: Pick<Finding, "path" | "line" | "rule">): string {
  return `${project} ${path}:${line} ${rule}`;
}
