/** Workflow commands, which GitHub Actions turns into annotations on the pull request. */

import type { Report, ReportedFinding } from "../report.js";
import { leftOut, summary } from "./text.js";

/** What was left out is a notice, since a file's name in a plain line could be taken for a command. */
export function formatGitHub(report: Report, isVerbose: boolean): string {
  const notes = leftOut(report, isVerbose).join("\n");
  const notice = notes && `::notice title=iffy%3A not checked::${escape(notes, /[%\r\n]/g)}\n`;
  return `${report.findings.map(annotation).join("")}${notice}${summary(report)}\n`;
}

function annotation(finding: ReportedFinding): string {
  const { file, line, endLine, column, endColumn, rule, message, evidence, suggestion } = finding;
  const properties = {
    file: file.projectPath,
    line,
    endLine,
    // GitHub takes columns only within one line.
    ...(line === endLine && { col: column, endColumn }),
    title: `iffy: ${rule}`,
  };
  const list = Object.entries(properties).map(([name, value]) => `${name}=${escape(String(value), /[%\r\n:,]/g)}`);
  // Past ten warnings only the log has them, and it shows none of the properties.
  const place = `At ${file.projectPath}:${line}`;
  const text = [message, evidence, suggestion && `Suggestion:\n${suggestion}`, place].filter(Boolean).join("\n");
  return `::warning ${list.join(",")}::${escape(text, /[%\r\n]/g)}\n`;
}

function escape(text: string, special: RegExp): string {
  return text.replace(special, (character) => encodeURIComponent(character));
}
