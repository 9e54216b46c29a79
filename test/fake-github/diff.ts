/** Reads git's diffs as GitHub shows them, and answers which lines can take a comment. */
import type { Anchor } from "./records.js";

export interface ChangedFile {
  sha: string;
  filename: string;
  previous_filename?: string;
  status: string;
  additions: number;
  deletions: number;
  changes: number;
  patch?: string;
}

const statuses = { A: "added", D: "removed", M: "modified", R: "renamed", T: "changed" };
/** GitHub has been seen to leave out the patch of 4,288 changed lines, well under its documented limits. */
const largestPatch = { changes: 4000, bytes: 500_000 };

/** Takes the output of `git diff-tree -z --raw --patch`: NUL-separated records, an empty one, then the patches. */
export function parseDiff(output: string): ChangedFile[] {
  if (output === "") return [];
  const end = output.indexOf("\0\0");
  const records = output.slice(0, end).split("\0");
  const patches = `\n${output.slice(end + 2, -1)}`.split("\ndiff --git ").slice(1);
  const files: ChangedFile[] = [];
  for (let record = 0, section = 0; record < records.length;) {
    const [, , oldSha, newSha, [letter] = ""] = records[record++]!.split(" ");
    const renamed = letter === "R" ? { previous_filename: records[record++]! } : {};
    const text = patches[section++] ?? "";
    // A file that became a symlink is printed as a removal and an addition.
    if (letter === "T") section++;
    const patch = letter !== "T" && text.includes("\n@@ ") ? text.slice(text.indexOf("\n@@ ") + 1) : "";
    const [additions, deletions] = [patch.split("\n+").length - 1, patch.split("\n-").length - 1];
    const changes = additions + deletions;
    const isShown = patch !== "" && changes <= largestPatch.changes && patch.length <= largestPatch.bytes;
    files.push({
      sha: letter === "D" ? oldSha! : newSha!,
      filename: records[record++]!,
      status: statuses[letter as keyof typeof statuses],
      ...renamed,
      additions,
      deletions,
      changes,
      ...(isShown && { patch }),
    });
  }
  return files;
}

/** Why GitHub would refuse a comment there. */
export function anchorProblem(files: ChangedFile[], anchor: Anchor): string | undefined {
  const file = files.find(({ filename }) => filename === anchor.path);
  if (!file) return "Path could not be resolved";
  const hunks = hunksOf(file, anchor.side ?? "RIGHT");
  const hunkOf = (line: number) => hunks.find(({ start, count }) => line >= start && line < start + count);
  if (!hunkOf(anchor.line)) return "Pull request review thread line must be part of the diff";
  if (anchor.startLine == null) return undefined;
  if (anchor.startLine >= anchor.line) return "Pull request review thread start line must precede the end line";
  if (hunkOf(anchor.startLine) !== hunkOf(anchor.line))
    return "Pull request review thread start line must be part of the same hunk as the line";
  return undefined;
}

/** Where a line is after the change, or null if the change touched it. */
export function followLine(file: ChangedFile | undefined, line: number): number | null {
  if (!file) return line;
  if (!file.patch || file.status !== "modified") return null;
  let [oldLine, shift] = [0, 0];
  for (const text of file.patch.split("\n")) {
    if (text.startsWith("@@")) oldLine = Number(/\d+/.exec(text)![0]);
    if (oldLine > line) break;
    if (text.startsWith("+")) shift++;
    if (text.startsWith("-") && oldLine === line) return null;
    if (text.startsWith("-")) shift--;
    if (/^[- ]/.test(text)) oldLine++;
  }
  return line + shift;
}

function hunksOf(file: ChangedFile, side: "LEFT" | "RIGHT") {
  const headers = `\n${file.patch ?? ""}`.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g);
  const group = side === "LEFT" ? 1 : 3;
  return [...headers].map((header) => ({ start: Number(header[group]), count: Number(header[group + 1] ?? 1) }));
}
