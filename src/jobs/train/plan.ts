/** Which stored files differ from a target's. Both ways of finding out lead to the same table. */

import { isDeepStrictEqual } from "node:util";
import { dialectOf } from "../../core/source/dialect.js";
import { createExclusions, type Exclusions } from "../../core/source/exclusions.js";
import { limits } from "../../core/source/limits.js";
import { readBlob } from "../../github/contents.js";
import { listBlobs, listChanges } from "../../github/snapshots.js";
import type { Queryable } from "../../store/database.js";
import { contentIdOf } from "../../store/knowledge/contents.js";
import { listFiles } from "../../store/knowledge/files.js";
import type { Basis, Pass, Training } from "../../store/knowledge/trainings.js";
import type { Target } from "./target.js";

export interface Plan {
  basis: Basis;
  exclusions: Exclusions;
  /** By path: its blob, or undefined if it no longer teaches. */
  changes: Map<string, string | undefined>;
  /** How many files the target has, if they were listed. */
  fileCount?: number;
}

/** From GitHub's comparison, so its cost does not depend on the repository's size. Undefined if that is not enough. */
export async function planPush(target: Target, { commitSha, basis }: Training): Promise<Plan | undefined> {
  if (!commitSha || !target.commitSha || !basis) return undefined;
  if (!isDeepStrictEqual(basis, { ...basis, ...target.basis })) return undefined;
  const changed = await listChanges(target.octokit, target.name, commitSha, target.commitSha);
  if (!changed || [...changed.keys()].some(isGitattributes)) return undefined;
  const exclusions = exclusionsOf(basis);
  return { basis, exclusions, changes: new Map([...changed].filter(([path]) => mayTeach(path, exclusions))) };
}

/** From the whole tree. Files that are stored as they should be are left alone, so a pass that died carries on. */
export async function planWholePass(database: Queryable, target: Target, pass: Pass): Promise<Plan> {
  const { octokit, name, commitSha } = target;
  const isWanted = (path: string, size: number): boolean =>
    isGitattributes(path) || (dialectOf(path) !== undefined && size <= limits.fileBytes);
  const blobs = commitSha ? await listBlobs(octokit, name, commitSha, isWanted) : [];
  const basis: Basis = { ...target.basis, gitattributes: {} };
  for (const { path, sha } of blobs.filter((blob) => isGitattributes(blob.path))) {
    const text = new TextDecoder().decode(await readBlob(octokit, name, sha, limits.fileBytes));
    basis.gitattributes[path] = (text.match(/^.*linguist-.*$/gm) ?? []).join("\n");
  }

  const exclusions = exclusionsOf(basis);
  const changes: Plan["changes"] = new Map();
  for (const { path, sha } of blobs) if (mayTeach(path, exclusions)) changes.set(path, sha);
  const fileCount = changes.size;
  for await (const { path, contentId, isPublic, generated } of listFiles(database, pass.repositoryId)) {
    const sha = changes.get(path);
    if (sha && contentId !== contentIdOf(path, sha)) continue;
    if (!sha || exclusions(path, generated)) changes.set(path, undefined);
    else if (isPublic === pass.isPublic) changes.delete(path);
  }
  return { basis, exclusions, changes, fileCount };
}

/** Postgres cannot index a much longer one, and no system would check it out. */
const mostPathBytes = 2000;

function mayTeach(path: string, exclusions: Exclusions): boolean {
  return dialectOf(path) !== undefined && Buffer.byteLength(path) <= mostPathBytes && !exclusions(path);
}

function exclusionsOf({ gitattributes, ignore }: Basis): Exclusions {
  return createExclusions({ gitattributes: new Map(Object.entries(gitattributes)), ignore });
}

function isGitattributes(path: string): boolean {
  return /(^|\/)\.gitattributes$/.test(path);
}
