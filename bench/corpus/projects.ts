/** The projects on which noise is measured, and the built `iffy check` run on one of them. */

import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import type { Finding, Stats } from "../../src/core/finding.js";
import { packagePath } from "../../src/runtime/package.js";
import { corpusPath } from "../corpora.js";
import { type Part, partOf, readData, readRows } from "../labels.js";

const PaperRow = z.object({ anomalies: z.int(), expressions: z.int(), top20FalsePositivePercent: z.number() });
const Corpus = z.array(z.object({ name: z.string(), paper: PaperRow.nullable() }));

const Verdict = z.object({
  project: z.string(),
  path: z.string(),
  line: z.int(),
  rule: z.string(),
  useful: z.boolean(),
  bug: z.boolean(),
  note: z.string(),
});
type Verdict = z.infer<typeof Verdict>;

export interface Project {
  name: string;
  part: Part;
  /** Its row in Table 1 of the MP-CodeCheck paper. */
  paper: z.infer<typeof PaperRow> | null;
}

export interface JudgedFinding extends Finding {
  verdict: Verdict | undefined;
}

export interface Run {
  project: Project;
  stats: Stats;
  /** Most confident first. */
  findings: JudgedFinding[];
}

const verdicts = new Map(readRows("verdicts.jsonl", Verdict).map((row) => [verdictKey(row.project, row), row]));

export function listProjects(withFresh: boolean): Project[] {
  const corpus = Corpus.parse(JSON.parse(readData("corpus.json")));
  const fresh = withFresh ? readdirSync(corpusPath("fresh")) : [];
  return [
    ...corpus.map(({ name, paper }) => ({ name, part: partOf(name), paper })),
    ...fresh.map((name): Project => ({ name, part: "fresh", paper: null })),
  ];
}

export function folderOf({ name, part }: Project): string {
  return corpusPath(part === "fresh" ? "fresh" : "projects", name);
}

export function checkProject(project: Project, flags: string[]): Run {
  const output = iffy(folderOf(project), ["check", "--format", "json", ...flags]);
  const { findings, stats } = JSON.parse(output) as { findings: Finding[]; stats: Stats };
  const judged = findings.map((finding) => ({ ...finding, verdict: verdicts.get(verdictKey(project.name, finding)) }));
  return { project, stats, findings: judged.sort((a, b) => b.confidence - a.confidence) };
}

/** Lends `work` a model that has learnt nothing. */
export function withEmptyModel<Result>(work: (path: string) => Result): Result {
  const folder = mkdtempSync(join(tmpdir(), "iffy-"));
  try {
    writeFileSync(join(folder, "empty.c"), "\n");
    iffy(folder, ["train", ".", "--out", "empty.model"]);
    return work(join(folder, "empty.model"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function iffy(cwd: string, command: string[]): string {
  const main = packagePath("dist/cli/main.js");
  const run = spawnSync(process.execPath, [main, ...command], { cwd, encoding: "utf8", maxBuffer: Infinity });
  // Status 1 means findings, but it is also how Node ends after a crash.
  if (run.status === 0 || (run.status === 1 && run.stdout !== "")) return run.stdout;
  throw new Error(`iffy ${command.join(" ")} failed in ${cwd}:\n${run.stderr}`, { cause: run.error });
}

function verdictKey(project: string, { path, line, rule }: Pick<Finding, "path" | "line" | "rule">): string {
  return `${project} ${path}:${line} ${rule}`;
}
