import { readFileSync } from "node:fs";
import { join } from "node:path";
import { excerpt } from "../excerpt.js";
import { countAndShare, groupBy, percent, printTable, type Row, sum } from "../tables.js";
import { folderOf, type JudgedFinding, type Run } from "./projects.js";

const TOP = 20;

export function printNoise(runs: Run[]): void {
  const header = [
    "",
    "conditions",
    "unparsed",
    "parsed",
    "findings",
    "per 1,000",
    "unjudged",
    "bugs",
    "noise",
    "top 20 noise",
  ];
  const paperHeader = ["paper: conditions", "findings", "per 1,000", "top 20 noise"];
  const parts = groupBy(runs, ({ project }) => project.part);
  const rows = parts.flatMap(([part, group]) => [
    ...group.map((run) => row(run.project.name, [run])),
    row(`**${part}**`, group),
  ]);
  if (parts.length > 1) rows.push(row("**all**", runs));
  printTable("iffy beside Table 1 of the MP-CodeCheck paper", [...header, ...paperHeader], rows);
  console.log("\nNoise is the judged findings that are not worth acting on. The paper's pooled top 20 is a mean.");

  const findings = runs.flatMap((run) => run.findings);
  const byBand = groupBy(
    findings.toSorted((a, b) => b.confidence - a.confidence),
    bandOf,
  );
  const byRule = groupBy(findings, ({ rule }) => rule).sort(([, a], [, b]) => b.length - a.length);
  const verdictHeader = ["findings", "unjudged", "mean confidence", "worth acting on", "bugs"];
  printTable("Calibration", ["confidence", ...verdictHeader], byBand.map(verdictRow));
  printTable("By rule", ["rule", ...verdictHeader], byRule.map(verdictRow));
}

export function printBugs(runs: Run[]): void {
  for (const { project, findings } of runs) {
    const bugs = findings.filter(({ verdict }) => verdict?.bug && verdict.useful).toSorted((a, b) => a.line - b.line);
    const rows = groupBy(bugs, ({ path, rule }) => `${path} ${rule}`).map(([, same]): Row => {
      const { path, rule } = same[0]!;
      return [`\`${path}\``, same.map(({ line }) => line).join(", "), rule];
    });
    if (rows.length > 0)
      printTable(
        `## ${project.name}`,
        ["File", "Lines", "Rule"],
        rows.toSorted((a, b) => (a[0]! < b[0]! ? -1 : 1)),
      );
  }
}

function row(name: string, runs: Run[]): Row {
  const conditions = sum(runs, ({ stats }) => stats.conditions);
  const unparsed = sum(runs, ({ stats }) => stats.unparsed);
  const findings = runs.flatMap((run) => run.findings);
  const all = countVerdicts(findings);
  const top = countVerdicts(runs.flatMap((run) => run.findings.slice(0, TOP)));
  return [
    name,
    conditions,
    unparsed,
    percent(conditions - unparsed, conditions, 2),
    findings.length,
    perThousand(findings.length, conditions),
    findings.length - all.judged,
    all.bugs,
    countAndShare(all.judged - all.useful, all.judged),
    countAndShare(top.judged - top.useful, top.judged),
    ...paperCells(runs),
  ];
}

function paperCells(runs: Run[]): Row {
  const rows = runs.flatMap(({ project }) => project.paper ?? []);
  if (rows.length === 0) return ["-", "-", "-", "-"];
  const conditions = sum(rows, ({ expressions }) => expressions);
  const findings = sum(rows, ({ anomalies }) => anomalies);
  const noise = sum(rows, ({ top20FalsePositivePercent }) => top20FalsePositivePercent / 100);
  return [conditions, findings, perThousand(findings, conditions), percent(noise, rows.length)];
}

function verdictRow([name, findings]: [string, JudgedFinding[]]): Row {
  const { judged, useful, bugs } = countVerdicts(findings);
  const meanConfidence = sum(findings, ({ confidence }) => confidence) / findings.length;
  return [
    name,
    findings.length,
    findings.length - judged,
    meanConfidence.toFixed(2),
    countAndShare(useful, judged),
    bugs,
  ];
}

function countVerdicts(findings: JudgedFinding[]): { judged: number; useful: number; bugs: number } {
  const verdicts = findings.flatMap(({ verdict }) => verdict ?? []);
  return {
    judged: verdicts.length,
    useful: verdicts.filter(({ useful }) => useful).length,
    bugs: verdicts.filter(({ bug }) => bug).length,
  };
}

function bandOf({ confidence }: JudgedFinding): string {
  const twentieths = Math.min(19, Math.floor(confidence * 20));
  return `${(twentieths / 20).toFixed(2)} to ${((twentieths + 1) / 20).toFixed(2)}`;
}

function perThousand(findings: number, conditions: number): string {
  return conditions === 0 ? "-" : ((1000 * findings) / conditions).toFixed(2);
}

/** Each finding under the first fields of its verdict. Neither the text nor the order gives its confidence away. */
export function printFindings({ project, findings }: Run, contextLines: number): void {
  const inFileOrder = findings.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
  for (const { path, line, endLine, rule, message, evidence } of inFileOrder) {
    console.log(`\n${JSON.stringify({ project: project.name, path, line, rule })}`);
    console.log(evidence ? `${message} (${evidence})` : message);
    console.log(excerpt(readFileSync(join(folderOf(project), path), "utf8"), { line, endLine }, ">", contextLines));
  }
}
