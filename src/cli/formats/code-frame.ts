/** The flagged lines with the fault underlined, and the same lines as suggested. */

import { eastAsianWidth } from "get-east-asian-width";
import type { Finding } from "../../core/finding.js";
import { colours, printable } from "./terminal.js";

const MOST_LINES = 6;
const MOST_COLUMNS = 200;
const LEAD_COLUMNS = 40;

export function codeFrame(finding: Finding, sourceLines: string[]): string[] {
  const { line, column, endLine, endColumn, suggestion } = finding;
  const rows = sourceLines.slice(line - 1, endLine).map((text, index) => {
    const start = index === 0 ? column - 1 : Math.max(text.search(/\S/), 0);
    const end = line + index === endLine ? endColumn - 1 : text.length;
    const from = windowStart(text, start);
    const underline =
      blank(text.slice(from, start)) + colours.red(marks(text.slice(start, Math.min(end, from + MOST_COLUMNS))));
    return `${gutter(line + index)}${visible(text, from)}\n${gutter("")}${underline}`;
  });
  const suggested = (suggestion?.split(/\r?\n/) ?? []).map(
    (text, index) =>
      gutter(index === 0 ? "try" : "") + colours.green(visible(text, windowStart(text, index === 0 ? column - 1 : 0))),
  );
  return [...shortened(rows), ...shortened(suggested)];
}

function gutter(label: number | string): string {
  return colours.dim(`${String(label).padStart(5)} | `);
}

function windowStart(text: string, start: number): number {
  return text.length > MOST_COLUMNS ? Math.max(start - LEAD_COLUMNS, 0) : 0;
}

function visible(text: string, from: number): string {
  return printable(text.slice(from, from + MOST_COLUMNS)) + (text.length > from + MOST_COLUMNS ? "…" : "");
}

function shortened(rows: string[]): string[] {
  return rows.length > MOST_LINES ? [...rows.slice(0, MOST_LINES - 1), gutter("…"), rows.at(-1)!] : rows;
}

/** As wide on a terminal as the text is: tabs stay, and East Asian characters take two columns. */
function blank(text: string): string {
  return text.replace(/\p{Mn}/gu, "").replace(/[^\t]/gu, (each) => " ".repeat(eastAsianWidth(each.codePointAt(0)!)));
}

function marks(text: string): string {
  return blank(text).replaceAll(" ", "^") || "^";
}
