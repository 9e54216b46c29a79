/** Findings as a compiler prints them, for people and for editors that follow `path:line:column`. */

import type { Finding, Skipped } from "../../core/finding.js";
import { counted, grouped } from "../../core/numbers.js";
import type { Report } from "../report.js";
import { codeFrame } from "./code-frame.js";
import { colours, printable } from "./terminal.js";

const SKIPS_LISTED = 10;

/** The findings, what was not checked, and a one-line summary. */
export function formatText(report: Report, isVerbose: boolean): string {
  const linesOf = new Map<Uint8Array, string[]>();
  const findings = report.findings.map((finding) => {
    const { bytes } = finding.file;
    if (!linesOf.has(bytes)) linesOf.set(bytes, new TextDecoder().decode(bytes).split(/\r?\n/));
    return `${formatFinding(finding, linesOf.get(bytes)!)}\n`;
  });
  return `${[...findings, ...leftOut(report, isVerbose), summary(report)].join("\n")}\n`;
}

export function formatFinding(finding: Finding, sourceLines: string[]): string {
  const { path, line, column, rule, message, evidence, example, confidence } = finding;
  const place = colours.bold(`${printable(path)}:${line}:${column}:`);
  const notes = [
    evidence,
    example && `typical use at ${example.path}:${example.line}`,
    `confidence ${confidence.toFixed(2)}`,
  ].filter(Boolean);
  return [
    `${place} ${colours.bold(colours.yellow("warning:"))} ${printable(message)} ${colours.dim(`[${rule}]`)}`,
    ...codeFrame(finding, sourceLines),
    colours.dim(`      = ${printable(notes.join("; "))}`),
  ].join("\n");
}

export function leftOut({ skipped, excluded }: Report, isVerbose: boolean): string[] {
  if (isVerbose) return [...skipped, ...excluded].map(describeSkip);
  // Whole files first: they matter more than single conditions.
  const lines = skipped
    .toSorted((a, b) => Number("line" in a) - Number("line" in b))
    .slice(0, SKIPS_LISTED)
    .map(describeSkip);
  const counts = new Map<string, number>();
  for (const { reason } of excluded) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const rest = [...counts].map(([reason, count]) => `${counted(count, "file")} (${reason})`);
  if (skipped.length > SKIPS_LISTED) rest.unshift(`${grouped(skipped.length - SKIPS_LISTED)} more`);
  return rest.length > 0 ? [...lines, `Skipped ${rest.join(", ")}; --verbose lists them.`] : lines;
}

function describeSkip({ path, line, reason }: Skipped): string {
  return printable(`${path}${line ? `:${line}` : ""}: skipped: ${reason}`);
}

export function summary({ findings, stats, withheld }: Report): string {
  const fixable = findings.filter(({ fix }) => fix?.equivalent).length;
  const extras: [number, string][] = [
    [withheld.fixed, "fixed"],
    [withheld.fixed > 0 ? 0 : fixable, "fixable with --fix"],
    [withheld.baseline, "in the baseline"],
    [withheld.silenced, "silenced by iffy-ignore"],
    [stats.unparsed, "not parsed"],
  ];
  const details = extras.filter(([count]) => count > 0).map(([count, what]) => `; ${grouped(count)} ${what}`);
  if (stats.files === 0) return "No C or C++ files to check.";
  const found = findings.length > 0 ? counted(findings.length, "finding") : "No findings";
  const checked = `${counted(stats.conditions, "condition")} in ${counted(stats.files, "file")}`;
  return `${colours.bold(found)}. Checked ${checked}${details.join("")}.`;
}
