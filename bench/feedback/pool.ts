/** The findings that the simulation streams: the corpus's at a low threshold, and the real bugs. */

import { z } from "zod";
import type { Finding } from "../../src/core/finding.js";
import { checkProject, type JudgedFinding, listProjects, type Run } from "../corpus/projects.js";
import { type Part, partOf, readRows } from "../labels.js";
import { projectOf, readCases } from "../recall/cases.js";
import { runCases } from "../recall/run.js";

const Verdict = z.object({ project: z.string(), path: z.string(), line: z.int(), useful: z.boolean() });

/** By line alone, so that a verdict outlives a change in which rule speaks first. */
const verdicts = new Map(
  readRows("feedback-verdicts.jsonl", Verdict).map((row) => [keyOf(row.project, row), row.useful]),
);

export interface Pool {
  corpus: { project: string; finding: Finding; useful: boolean }[];
  bugs: Finding[];
  /** Findings in the corpus that have no verdict, and are left out. */
  unjudged: Finding[];
}

export async function loadPool(parts: Part[], confidence: number, allowsStale: boolean): Promise<Pool> {
  const pool: Pool = { corpus: [], bugs: [], unjudged: [] };
  for (const { project, findings } of checkCorpus(parts, confidence)) {
    for (const finding of findings) {
      const useful = verdictOn(project.name, finding);
      if (useful === undefined) pool.unjudged.push(finding);
      else pool.corpus.push({ project: project.name, finding, useful });
    }
  }
  const cases = readCases().filter((bug) => parts.includes(partOf(projectOf(bug))));
  const { outcomes } = await runCases(cases, confidence, allowsStale);
  return { ...pool, bugs: outcomes.flatMap(({ hit }) => (hit && hit.namesFault !== false ? [hit.finding] : [])) };
}

export function checkCorpus(parts: Part[], confidence: number): Run[] {
  return listProjects(false)
    .filter(({ part }) => parts.includes(part))
    .map((project) => checkProject(project, ["--confidence", String(confidence)]));
}

/** The corpus benchmark's own, where it has one. */
export function verdictOn(project: string, finding: JudgedFinding): boolean | undefined {
  return finding.verdict?.useful ?? verdicts.get(keyOf(project, finding));
}

function keyOf(project: string, { path, line }: Pick<Finding, "path" | "line">): string {
  return `${project} ${path}:${line}`;
}
