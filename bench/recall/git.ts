/** Reads commits straight from a git directory, with no work tree. */

import { execFileSync } from "node:child_process";

export interface TreeFile {
  path: string;
  /** Any name that git has for it: its hash, or `commit:path`. */
  blob: string;
}

/** The commit's plain files, by path: no links or submodules. */
export function listFiles(gitDirectory: string, commit: string): TreeFile[] {
  const listing = git(gitDirectory, ["ls-tree", "-r", "-z", commit]).toString();
  const entries = listing.matchAll(/100\d{3} blob (\w+)\t([^\0]+)\0/g);
  return Array.from(entries, ([, blob, path]) => ({ path: path!, blob: blob! }));
}

/** Leaves out the files that a partial clone lacks. */
export function* readFiles(gitDirectory: string, files: TreeFile[]): Generator<TreeFile & { bytes: Uint8Array }> {
  const output = git(gitDirectory, ["cat-file", "--batch"], files.map(({ blob }) => `${blob}\n`).join(""));
  let offset = 0;
  for (const file of files) {
    const start = output.indexOf("\n", offset) + 1;
    const [, type, size] = output.toString("latin1", offset, start - 1).split(" ");
    offset = type === "blob" ? start + Number(size) + 1 : start;
    // A copy, since sending a view to another thread would send the whole output.
    if (type === "blob") yield { ...file, bytes: new Uint8Array(output.subarray(start, offset - 1)) };
  }
}

function git(gitDirectory: string, command: string[], input?: string): Buffer {
  return execFileSync("git", ["--git-dir", gitDirectory, ...command], { input, maxBuffer: Infinity });
}
