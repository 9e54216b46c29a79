import type { Report } from "../report.js";

export function formatJson({ findings, stats, skipped, excluded, withheld }: Report): string {
  const plain = findings.map(({ file: _file, ...finding }) => finding);
  return `${JSON.stringify({ findings: plain, stats, skipped, excluded, withheld }, undefined, 2)}\n`;
}
