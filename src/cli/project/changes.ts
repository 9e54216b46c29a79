/** What `--diff` and `--staged` review: the lines that git says were touched, and the files as they were before. */

import { dialectOf } from "../../core/source/dialect.js";
import type { FileBytes } from "../../runtime/tasks.js";
import { git, gitAnswer, gitFields, readBlobs } from "./git.js";

export interface Change {
  /** For each changed or added file; "all" where git has no lines to compare. */
  addedLines: Map<string, Set<number> | "all">;
  before: FileBytes[];
}

/** Against `diff`'s merge base with HEAD, or HEAD; of the index if `staged`, else of the work tree and new files. */
export async function readChange(root: string, options: { diff?: string; staged?: boolean }): Promise<Change> {
  // Without a commit, git compares the index with HEAD, or with nothing in a new repository.
  const base = options.diff === undefined ? [] : [await mergeBase(root, options.diff)];
  const comparison = ["--find-renames", "--no-relative", ...(options.staged ? ["--cached"] : []), ...base, "--"];
  const [entries, patch, untracked] = await Promise.all([
    rawDiff(root, comparison),
    git(root, ["diff", ...PLAIN_PATCH, ...comparison]),
    options.staged ? [] : gitFields(root, ["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  const patched = await addedLinesIn(patch.toString());

  const addedLines: Change["addedLines"] = new Map(untracked.map((path) => [path, "all"]));
  for (const { path, status } of entries) {
    if (status !== "D") addedLines.set(path, patched.get(path) ?? "all");
  }
  const old = entries.filter(({ oldPath, oldMode }) => oldMode.startsWith("100") && dialectOf(oldPath));
  const blobs = await readBlobs(
    root,
    old.map(({ oldBlob }) => oldBlob),
  );
  return { addedLines, before: old.map(({ oldPath }, index) => ({ path: oldPath, bytes: blobs[index]! })) };
}

/** The staged bytes of the wanted files that differ in the work tree. */
export async function readUnstagedFromIndex(
  root: string,
  isWanted: (path: string) => boolean,
): Promise<Map<string, Uint8Array>> {
  const entries = await rawDiff(root, ["--no-renames"]);
  const differing = entries.filter(({ oldPath, oldMode }) => oldMode.startsWith("100") && isWanted(oldPath));
  const blobs = await readBlobs(
    root,
    differing.map(({ oldBlob }) => oldBlob),
  );
  return new Map(differing.map(({ oldPath }, index) => [oldPath, blobs[index]!]));
}

/** Overrides whatever the user's git configuration says about patches. */
const PLAIN_PATCH = [
  "--unified=0",
  "--inter-hunk-context=0",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--ignore-submodules",
  "--src-prefix=a/",
  "--dst-prefix=b/",
];

async function mergeBase(root: string, ref: string): Promise<string> {
  const commit = await gitAnswer(root, ["rev-parse", "--verify", "--end-of-options", `${ref}^{commit}`]);
  if (!commit) throw new Error(`--diff: git knows no commit, branch or tag named "${ref}"`);
  const base = await gitAnswer(root, ["merge-base", commit, "HEAD"]);
  if (!base) throw new Error(`--diff: "${ref}" shares no history with HEAD (in a shallow clone, fetch more of it)`);
  return base;
}

interface RawEntry {
  status: string;
  path: string;
  oldPath: string;
  oldMode: string;
  oldBlob: string;
}

async function rawDiff(root: string, comparison: string[]): Promise<RawEntry[]> {
  const fields = await gitFields(root, ["diff", "--raw", "-z", "--no-abbrev", "--ignore-submodules", ...comparison]);
  const entries: RawEntry[] = [];
  for (let at = 0; at < fields.length;) {
    // ":100644 100644 OLD-BLOB NEW-BLOB R086", then the path, or two for a rename.
    const [oldMode = "", , oldBlob = "", , status = ""] = fields[at++]!.slice(1).split(" ");
    const oldPath = fields[at++]!;
    entries.push({ status, oldPath, path: status.startsWith("R") ? fields[at++]! : oldPath, oldMode, oldBlob });
  }
  return entries;
}

async function addedLinesIn(patch: string): Promise<Map<string, Set<number>>> {
  const [{ parsePatch }, { touchedLines }] = await Promise.all([
    import("diff/lib/patch/parse.js"),
    import("../../github/patch.js"),
  ]);
  const added = new Map<string, Set<number>>();
  for (const { newFileName, hunks } of parsePatch(patch)) {
    if (newFileName && hunks.length > 0) added.set(newFileName.slice("b/".length), touchedLines(hunks));
  }
  return added;
}
