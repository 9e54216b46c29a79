/** `--fix`: applies the rewrites that are proved to keep the behaviour, and changes no other byte. */

import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import type { Fix } from "../core/finding.js";
import { withFile } from "./errors.js";
import type { Report, ReportedFinding } from "./report.js";
import { replaceFile } from "./writing.js";

/** The fixed findings leave the report. */
export function applyFixes(report: Report): void {
  const byPath = new Map<string, ReportedFinding[]>();
  for (const finding of report.findings.filter(({ fix }) => fix?.equivalent)) {
    byPath.set(finding.path, [...(byPath.get(finding.path) ?? []), finding]);
  }
  const fixed = new Set([...byPath].flatMap(([path, findings]) => fixFile(path, findings)));
  report.findings = report.findings.filter((finding) => !fixed.has(finding));
  report.withheld.fixed = fixed.size;
}

function fixFile(path: string, findings: ReportedFinding[]): ReportedFinding[] {
  const bytes = withFile(path, () => readFileSync(path));
  // Text that is not UTF-8 would not be written back as it was; nor would an edit made during the review.
  if (!isUtf8(bytes) || !bytes.equals(findings[0]!.file.bytes)) return [];
  let text = bytes.toString();
  const lineStarts = [text.startsWith("\uFEFF") ? 1 : 0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const lineBreak = text.includes("\r\n") ? "\r\n" : "\n";
  const startOf = (fix: Fix): number => lineStarts[fix.line - 1]! + fix.column - 1;

  const fixed: ReportedFinding[] = [];
  let untouchedUpTo = text.length;
  for (const finding of findings.toSorted((a, b) => startOf(b.fix!) - startOf(a.fix!))) {
    const fix = finding.fix!;
    const end = lineStarts[fix.endLine - 1]! + fix.endColumn - 1;
    // A condition around one that was just rewritten waits for the next run.
    if (end > untouchedUpTo) continue;
    untouchedUpTo = startOf(fix);
    text = text.slice(0, untouchedUpTo) + fix.text.replace(/\r?\n/g, lineBreak) + text.slice(end);
    fixed.push(finding);
  }
  replaceFile(path, text);
  return fixed;
}
