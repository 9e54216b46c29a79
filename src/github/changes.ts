/** Reads the C and C++ files that a pull request changes, whole, as they were and as they are. */

import { isUtf8 } from "node:buffer";
import type { FileVersions, Silence } from "../core/change.js";
import type { Skipped } from "../core/finding.js";
import { dialectOf } from "../core/source/dialect.js";
import type { Exclusions } from "../core/source/exclusions.js";
import type { Octokit } from "./client.js";
import { FileReader } from "./file-reader.js";
import { type Hunk, parseHunks, touchedLines, undo } from "./patch.js";
import { type FileEntry, findMergeBase, type PullRequest } from "./pull-requests.js";

export interface ChangedFile extends FileVersions {
  /** Absent where GitHub shows no diff, as for very large changes. */
  hunks?: Hunk[];
}

export interface Changes {
  files: ChangedFile[];
  skipped: Skipped[];
  /** Files that were moved to where iffy does not look. */
  silences: Silence[];
}

/** A review holds its files in memory: up to this much as they are, and as much again as they were. */
const mostMebibytes = 64;
const tooLarge = `the pull request has more than ${mostMebibytes} MiB of C and C++`;

export async function readChanges(
  octokit: Octokit,
  pull: PullRequest,
  entries: readonly FileEntry[],
  exclusionOf: Exclusions,
): Promise<Changes> {
  const { wanted, skipped, silences } = select(pull, entries, exclusionOf);
  const newReader = (): FileReader => new FileReader(octokit, pull.repository, mostMebibytes * 2 ** 20);

  const reader = newReader();
  const present = wanted.filter(({ status }) => status !== "removed");
  const heads = await reader.read(
    pull.headSha,
    new Map(present.map(({ filename, sha }) => [filename, sha ?? undefined])),
  );
  // The list of files gives no modes. A link's blob is its target, on one line, so only then is the tree worth a call.
  const mayBeLink = present.some(({ filename }) => !heads.get(filename)?.includes("\n"));
  const kinds = mayBeLink ? await readSpecialKinds(octokit, pull) : new Map<string, string>();

  const unread = reader.isFull ? tooLarge : "GitHub did not return it";
  const files = new Map<string, ChangedFile>();
  /** By its path at the merge base, each file whose patch does not tell how it was. */
  const unknown = new Map<string, ChangedFile>();
  for (const entry of wanted) {
    const { filename: path, previous_filename: oldPath = path, status, patch } = entry;
    const bytes = heads.get(path);
    const reason = kinds.get(path) ?? (bytes ? undefined : unread);
    if (reason && status !== "removed") {
      skipped.push({ path, reason });
      continue;
    }
    const hunks = patch === undefined ? undefined : parseHunks(patch);
    const file: ChangedFile = { path, bytes, hunks, touchedLines: hunks && touchedLines(hunks) };
    files.set(path, file);
    if (status === "added" || status === "copied") continue;
    const old = undoPatch(file, entry);
    if (old) file.before = { path: oldPath, bytes: old };
    else unknown.set(oldPath, file);
  }

  if (unknown.size > 0) {
    const oldReader = newReader();
    const paths = new Map([...unknown.keys()].map((path) => [path, undefined]));
    const olds = await oldReader.read(await findMergeBase(octokit, pull), paths);
    for (const [path, file] of unknown) {
      const bytes = olds.get(path);
      if (bytes) file.before = { path, bytes };
      // Without its old text, all that the file holds would look new.
      else if (files.delete(file.path) && file.bytes) {
        skipped.push({ path: file.path, reason: oldReader.isFull ? tooLarge : "GitHub did not return its old text" });
      }
    }
  }
  return { files: [...files.values()], skipped, silences };
}

function select(
  pull: PullRequest,
  entries: readonly FileEntry[],
  exclusionOf: Exclusions,
): Omit<Changes, "files"> & { wanted: FileEntry[] } {
  const [wanted, skipped, silences]: [FileEntry[], Skipped[], Silence[]] = [[], [], []];
  // GitHub also counts 0 changes for a file that it has not diffed; then the counts fall short of the total.
  const isFullyCounted = entries.reduce((sum, entry) => sum + entry.changes, 0) === pull.changedLines;
  for (const entry of entries) {
    const { filename: path, previous_filename: oldPath = path, status } = entry;
    const isSubmodule = entry.patch?.endsWith(`+Subproject commit ${entry.sha}`);
    if (!isSubmodule && !dialectOf(path) && !dialectOf(oldPath)) continue;
    const exclusion = dialectOf(path) ? exclusionOf(path) : "no longer named as C or C++";
    const reason = isSubmodule ? "submodule" : exclusion;
    if (reason) {
      if (status !== "removed") skipped.push({ path, reason });
      if (!isSubmodule && !exclusionOf(oldPath)) silences.push({ path, line: 1, by: "move" });
    } else if (status !== "renamed" || entry.changes > 0 || !isFullyCounted) wanted.push(entry);
  }
  return { wanted, skipped, silences };
}

/** This saves a call, but a patch is JSON, and so keeps only bytes that are UTF-8. */
function undoPatch({ hunks, bytes = new Uint8Array() }: ChangedFile, { patch }: FileEntry): Buffer | undefined {
  if (!hunks || !isUtf8(bytes) || patch?.includes("\uFFFD")) return undefined;
  const text = undo(hunks, Buffer.from(bytes).toString());
  return text === undefined ? undefined : Buffer.from(text);
}

const kindsByMode: Record<string, string> = { "120000": "symbolic link", "160000": "submodule" };

async function readSpecialKinds(octokit: Octokit, pull: PullRequest): Promise<Map<string, string>> {
  const { owner, repo } = pull.repository;
  const { data } = await octokit.rest.git.getTree({ owner, repo, tree_sha: pull.headSha, recursive: "1" });
  return new Map(
    data.tree.flatMap(({ path, mode }) => {
      const kind = kindsByMode[mode];
      return kind ? [[path, kind]] : [];
    }),
  );
}
