/** Reads the files with which a repository configures iffy: its settings and its `.gitattributes`. */

import type { Octokit, RepositoryName } from "./client.js";
import { readFile } from "./contents.js";
import { unlessMissing } from "./errors.js";

export const settingsPath = ".github/iffy.yml";

export interface SettingsFiles {
  repository?: string;
  organisation?: string;
}

/** The repository's file at `ref`, and the one on the default branch of its owner's `.github` repository. */
export async function readSettingsFiles(
  octokit: Octokit,
  repository: RepositoryName & { isPrivate: boolean },
  ref: string,
): Promise<SettingsFiles> {
  const [own, shared] = await Promise.all([
    readText(octokit, repository, settingsPath, ref),
    readOrganisationFile(octokit, repository),
  ]);
  return { repository: own, organisation: shared };
}

async function readOrganisationFile(
  octokit: Octokit,
  { owner, repo, isPrivate }: RepositoryName & { isPrivate: boolean },
): Promise<string | undefined> {
  if (repo === ".github") return undefined;
  const home = { owner, repo: ".github" };
  const text = await readText(octokit, home, settingsPath);
  if (text === undefined || isPrivate) return text;
  // Reviews quote settings (a mistaken key, a `flag` entry's message), so private ones never reach a public repository.
  const found = await unlessMissing(octokit.rest.repos.get(home));
  return found?.data.private === false ? text : undefined;
}

/** Up to this many files are asked for blindly; for more, one listing of the tree shows which exist. */
const mostGuesses = 2;

/** The `.gitattributes` files at `commit` that can apply to `paths`, by their own paths. */
export async function readGitattributes(
  octokit: Octokit,
  repository: RepositoryName,
  commit: string,
  paths: readonly string[],
): Promise<Map<string, string>> {
  let candidates = [...new Set(paths.flatMap(gitattributesAbove))];
  if (candidates.length > mostGuesses) {
    const { owner, repo } = repository;
    const { data } = await octokit.rest.git.getTree({ owner, repo, tree_sha: commit, recursive: "1" });
    const existing = new Set(data.tree.map((entry) => entry.path));
    if (!data.truncated) candidates = candidates.filter((path) => existing.has(path));
  }
  const files = new Map<string, string>();
  for (const path of candidates) {
    const text = await readText(octokit, repository, path, commit);
    if (text !== undefined) files.set(path, text);
  }
  return files;
}

function gitattributesAbove(path: string): string[] {
  const parts = path.split("/");
  return parts.map((_, depth) => [...parts.slice(0, depth), ".gitattributes"].join("/"));
}

async function readText(
  octokit: Octokit,
  repository: RepositoryName,
  path: string,
  ref?: string,
): Promise<string | undefined> {
  const bytes = await readFile(octokit, repository, path, ref);
  return bytes && new TextDecoder().decode(bytes);
}
