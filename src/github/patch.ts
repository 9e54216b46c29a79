/** Reads the `patch` that GitHub gives for a changed file: bare unified-diff hunks. Never throws. */

import type { StructuredPatchHunk } from "diff";
import { parsePatch } from "diff/lib/patch/parse.js";

export type Hunk = StructuredPatchHunk;

/** Undefined if the patch is cut short or malformed. */
export function parseHunks(patch: string): Hunk[] | undefined {
  try {
    const hunks = parsePatch(patch).flatMap((file) => file.hunks);
    return hunks.length > 0 && hunks.every((hunk) => Number.isInteger(hunk.newStart)) ? hunks : undefined;
  } catch {
    return undefined;
  }
}

/** The new file's added lines, and those on either side of a deletion: dropping a line changes its condition too. */
export function touchedLines(hunks: readonly Hunk[]): Set<number> {
  const touched = new Set<number>();
  for (const hunk of hunks) {
    const signs = hunk.lines.map((text) => text[0]).filter((sign) => sign !== "\\");
    let line = hunk.newStart;
    for (const [index, sign] of signs.entries()) {
      if (sign === "+") touched.add(line);
      if (sign !== "-") line++;
      else if (signs[index + 1] !== "-" && signs[index + 1] !== "+") touched.add(Math.max(1, line - 1)).add(line);
    }
  }
  return touched;
}

/** GitHub takes a comment only on lines that one hunk shows. */
export function isShown(hunks: readonly Hunk[], firstLine: number, lastLine: number): boolean {
  return hunks.some((hunk) => hunk.newStart <= firstLine && lastLine < hunk.newStart + hunk.newLines);
}

/** The text before the change, give or take its final newline. Undefined if the hunks do not describe `text`. */
export function undo(hunks: readonly Hunk[], text: string): string | undefined {
  const lines = text.split("\n");
  const before: string[] = [];
  let next = 0;
  for (const hunk of hunks) {
    if (hunk.newStart - 1 < next || hunk.newStart - 1 > lines.length) return undefined;
    while (next < hunk.newStart - 1) before.push(lines[next++] ?? "");
    for (const line of hunk.lines) {
      if (line.startsWith("\\")) continue;
      if (!line.startsWith("-") && lines[next++] !== line.slice(1)) return undefined;
      if (!line.startsWith("+")) before.push(line.slice(1));
    }
  }
  return before.concat(lines.slice(next)).join("\n");
}
