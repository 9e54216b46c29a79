/** Where benchmarks find the public code that they run on. `data/README.md` describes the folder's layout. */

import { existsSync } from "node:fs";
import { resolve } from "node:path";

/** A path inside the folder that `IFFY_CORPUS` names. It must exist. */
export function corpusPath(...parts: string[]): string {
  const root = process.env.IFFY_CORPUS;
  if (!root) throw new Error("Set IFFY_CORPUS to the folder that holds the corpora: see bench/data/README.md.");
  const path = resolve(root, ...parts);
  if (!existsSync(path)) throw new Error(`${path} is missing: see bench/data/README.md.`);
  return path;
}

/** The git directory of a GitHub repository, given as `owner/name`. */
export function gitDirectory(repository: string): string {
  return corpusPath("git", repository.replace("/", "+"));
}
