/** The lines round a finding, kept with it so that it can be shown without its file. */

import type { Finding } from "./finding.js";
import type { SourceFile } from "./source/source-file.js";

const contextLines = 3;
const mostLines = 24;
const longestLine = 400;

export function addExcerpts(findings: Finding[], files: SourceFile[]): void {
  const byPath = new Map(files.map((file) => [file.path, file]));
  for (const finding of findings) finding.excerpt = excerptOf(finding, byPath.get(finding.path)!);
}

function excerptOf(finding: Finding, file: SourceFile): Finding["excerpt"] {
  const line = Math.max(1, finding.line - contextLines);
  const last = Math.min(file.lineCount, finding.endLine + contextLines, line + mostLines - 1);
  const lines = Array.from({ length: last - line + 1 }, (_, index) => {
    const { start, end } = file.lineRange(line + index);
    return end - start > longestLine ? `${file.text.slice(start, start + longestLine)}…` : file.text.slice(start, end);
  });
  return { line, lines };
}
