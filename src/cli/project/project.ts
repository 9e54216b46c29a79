/** Finds the project around each path on the command line: the tree that iffy learns from. */

import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import type { Finding } from "../../core/finding.js";
import { dialectOf } from "../../core/source/dialect.js";
import { gitAnswer } from "./git.js";

export interface Project {
  root: string;
  /** A "loose" file lies in no project, and only the headers beside it teach. */
  kind: "git" | "folder" | "loose";
  targets: Target[];
}

export interface Target {
  /** From the root, with "/", as all paths in a project are. The root itself is "". */
  path: string;
  isFolder: boolean;
  /** As it was typed. */
  argument: string;
}

const ROOT_MARKER = /^(\.hg|\.svn|\.github|configure(\.ac)?|(LICEN[CS]E|COPYING)(\.\w+)?)$/;

export async function findProjects(paths: string[]): Promise<Project[]> {
  const projects = new Map<string, Project>();
  for (const argument of paths) {
    if (!existsSync(argument)) throw new Error(`${argument}: no such file or folder`);
    const absolute = realpathSync.native(argument);
    const isFolder = statSync(absolute).isDirectory();
    const { root, kind } = await findRoot(absolute, isFolder);
    const project = projects.get(kind + root) ?? { root, kind, targets: [] };
    projects.set(kind + root, project);
    project.targets.push({ path: relative(root, absolute).replaceAll(sep, "/"), isFolder, argument });
  }
  const targets = [...projects.values()].flatMap((project) => project.targets);
  if (targets.every((target) => !target.isFolder && !dialectOf(target.path))) {
    throw new Error(`${paths[0]}: not a C or C++ file`);
  }
  return [...projects.values()];
}

/** The nearest of the paths on the command line that holds this one. */
export function targetOf(project: Project, path: string): Target | undefined {
  let nearest: Target | undefined;
  for (const target of project.targets) {
    const holds = target.path === "" || target.path === path || path.startsWith(`${target.path}/`);
    if (holds && target.path.length >= (nearest?.path.length ?? 0)) nearest = target;
  }
  return nearest;
}

/** A path that opens from the working directory, spelt as the command line spelt it where it can be. */
export function displayPath(project: Project, path: string): string {
  const target = targetOf(project, path);
  const shown = target
    ? join(target.argument, path.slice(target.path.length))
    : relative(process.cwd(), join(project.root, path));
  return shown.replaceAll(sep, "/");
}

export function withDisplayPaths(project: Project, finding: Finding): Finding {
  const { path, example } = finding;
  return {
    ...finding,
    path: displayPath(project, path),
    ...(example && { example: { ...example, path: displayPath(project, example.path) } }),
  };
}

async function findRoot(absolute: string, isFolder: boolean): Promise<Pick<Project, "root" | "kind">> {
  const folder = isFolder ? absolute : dirname(absolute);
  const ancestors = foldersUpFrom(folder);
  const repository = ancestors.find((ancestor) => existsSync(join(ancestor, ".git")));
  if (repository) {
    // An ignored folder, such as an unpacked download, is a project of its own.
    const isIgnored =
      isFolder && folder !== repository && (await gitAnswer(repository, ["check-ignore", "--", folder])) !== undefined;
    return isIgnored ? { root: folder, kind: "folder" } : { root: repository, kind: "git" };
  }
  const marked = ancestors.find(hasRootMarker);
  if (marked || isFolder) return { root: marked ?? folder, kind: "folder" };
  const isBelowWorkingDirectory = ancestors.includes(process.cwd());
  return isBelowWorkingDirectory ? { root: process.cwd(), kind: "folder" } : { root: folder, kind: "loose" };
}

/** Stops short of the folders that hold everything: home, the temporary folder and the top of the disk. */
function foldersUpFrom(start: string): string[] {
  const limits = [homedir(), tmpdir(), "/tmp"].filter((path) => existsSync(path)).map((path) => realpathSync(path));
  const folders: string[] = [];
  for (let folder = start; !limits.includes(folder) && folder !== dirname(folder); folder = dirname(folder)) {
    folders.push(folder);
  }
  return folders;
}

function hasRootMarker(folder: string): boolean {
  try {
    return readdirSync(folder).some((name) => ROOT_MARKER.test(name));
  } catch {
    // A folder that may be entered but not listed.
    return false;
  }
}
