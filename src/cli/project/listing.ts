/** Lists the files of a project that iffy reads, leaving out what git ignores. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import type { Skipped } from "../../core/finding.js";
import { dialectOf } from "../../core/source/dialect.js";
import { describeError } from "../errors.js";
import { gitFields } from "./git.js";
import { type Project, targetOf } from "./project.js";

export interface Listing {
  /** C and C++ files, sorted. Git also lists those that were deleted but not yet staged. */
  sources: string[];
  attributeFiles: string[];
  skipped: Skipped[];
}

export interface ListOptions {
  staged?: boolean;
  /** Nothing is needed of the project but what the command line names. */
  onlyTargets?: boolean;
}

export async function listProject(project: Project, options: ListOptions): Promise<Listing> {
  const skipped: Skipped[] = [];
  const named = options.staged ? [] : project.targets.filter(({ isFolder }) => !isFolder).map(({ path }) => path);
  const isNeeded = (folder: string): boolean =>
    !options.onlyTargets ||
    targetOf(project, folder) !== undefined ||
    project.targets.some(({ path }) => path.startsWith(`${folder}/`));
  const found = await {
    git: () => listWithGit(project.root, !options.staged, skipped),
    folder: () => walk({ root: project.root, isNeeded, skipped }, "", []),
    loose: () => readdirSync(project.root).filter((name) => dialectOf(name)?.endsWith("header")),
  }[project.kind]();
  for (const path of named) if (!dialectOf(path)) skipped.push({ path, reason: "not a C or C++ file" });
  const paths = [...new Set([...found, ...named])];
  return {
    sources: paths.filter((path) => dialectOf(path)).sort(),
    attributeFiles: paths.filter(isAttributeFile),
    skipped,
  };
}

export function isAttributeFile(path: string): boolean {
  return /(?:^|\/)\.gitattributes$/.test(path);
}

async function listWithGit(root: string, withUntracked: boolean, skipped: Skipped[]): Promise<string[]> {
  const [tracked, untracked] = await Promise.all([
    gitFields(root, ["ls-files", "-z", "--stage"]),
    withUntracked ? gitFields(root, ["ls-files", "-z", "--others", "--exclude-standard"]) : [],
  ]);
  const paths: string[] = [];
  for (const entry of tracked) {
    const path = entry.slice(entry.indexOf("\t") + 1);
    if (entry.startsWith("160000")) skipped.push({ path, reason: "submodule" });
    else paths.push(path);
  }
  for (const path of untracked) {
    if (path.endsWith("/")) skipped.push({ path: path.slice(0, -1), reason: "another git repository" });
    else paths.push(path);
  }
  return paths;
}

interface IgnoreFile {
  /** "" or a path that ends in "/". */
  folder: string;
  patterns: Ignore;
}

interface Tree {
  root: string;
  isNeeded: (folder: string) => boolean;
  skipped: Skipped[];
}

function walk(tree: Tree, folder: string, outerIgnores: IgnoreFile[]): string[] {
  const { root, isNeeded, skipped } = tree;
  try {
    const entries = readdirSync(join(root, folder), { withFileTypes: true });
    const ignores = [...outerIgnores];
    if (entries.some((entry) => entry.name === ".gitignore" && entry.isFile())) {
      const text = readFileSync(join(root, folder, ".gitignore"), "utf8");
      ignores.unshift({ folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) });
    }
    return entries.flatMap((entry) => {
      const path = folder + entry.name;
      if (entry.isDirectory()) {
        const isLeftOut = entry.name === ".git" || !isNeeded(path) || isIgnored(`${path}/`, ignores);
        return isLeftOut ? [] : walk(tree, `${path}/`, ignores);
      }
      return (dialectOf(path) || entry.name === ".gitattributes") && !isIgnored(path, ignores) ? [path] : [];
    });
  } catch (error) {
    if (folder === "") throw error;
    skipped.push({ path: folder.slice(0, -1), reason: describeError(error) });
    return [];
  }
}

/** The innermost file that mentions the path decides. */
function isIgnored(path: string, ignores: IgnoreFile[]): boolean {
  for (const { folder, patterns } of ignores) {
    const { ignored, unignored } = patterns.test(path.slice(folder.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
