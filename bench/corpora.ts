/** Where benchmarks find the public code that they run on. `data/README.md` describes the folder's layout. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { dialectOf } from "../src/core/source/dialect.js";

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

/** The C and C++ files under a folder, by their paths within it. */
export function readSources(root: string): Record<string, Buffer> {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const sources = paths.filter((path) => dialectOf(path)).sort();
  return Object.fromEntries(sources.map((path) => [relative(root, path), readFileSync(path)]));
}
