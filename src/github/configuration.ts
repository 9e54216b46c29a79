/** Reads the files with which a repository configures iffy: its settings and its `.gitattributes`. */

import { z } from "zod";
import { limits } from "../core/source/limits.js";
import type { Octokit, RepositoryName } from "./client.js";
import { readBlob } from "./contents.js";
import { graphqlEach } from "./graphql.js";

export const settingsPath = ".github/iffy.yml";

export interface SettingsFiles {
  repository?: string;
  organisation?: string;
}

/** The repository's file at `ref`, and the one on the default branch of its owner's `.github` repository. */
export async function readSettingsFiles(
  octokit: Octokit,
  { owner, repo, isPrivate }: RepositoryName & { isPrivate: boolean },
  ref: string,
): Promise<SettingsFiles> {
  const home = repo === ".github" ? [] : [{ owner, repo: ".github", ref: "HEAD", path: settingsPath }];
  const [own, shared] = await readTexts(octokit, [{ owner, repo, ref, path: settingsPath }, ...home]);
  // Reviews quote settings (a mistaken key, a `flag` entry's message), so private ones never reach a public repository.
  return { repository: own?.text, organisation: isPrivate || !shared?.isPrivate ? shared?.text : undefined };
}

/** The paths of the `.gitattributes` files that would apply to these files. */
export function gitattributesAbove(paths: readonly string[]): string[] {
  const above = paths
    .map((path) => path.split("/"))
    .flatMap((parts) => parts.map((_, depth) => [...parts.slice(0, depth), ".gitattributes"].join("/")));
  return [...new Set(above)];
}

const fileField = {
  operation: "query",
  types: { owner: "String!", repo: "String!", expression: "String!" },
  text: `repository(owner: $owner, name: $repo) {
    isPrivate object(expression: $expression) { ... on Blob { oid text isTruncated } }
  }`,
} as const;

/** A folder has none of a blob's fields. */
const Blob = z.object({ oid: z.string(), text: z.string().nullable(), isTruncated: z.boolean() }).partial();
const FileReplies = z.array(z.object({ isPrivate: z.boolean(), object: Blob.nullable() }).nullable());

/** Each file's text and whether its repository is private, in order. Undefined for one that does not exist. */
export async function readTexts(
  octokit: Octokit,
  files: readonly (RepositoryName & { ref: string; path: string })[],
): Promise<({ text: string; isPrivate: boolean } | undefined)[]> {
  const inputs = files.map((file) => ({ ...file, expression: `${file.ref}:${file.path}` }));
  const replies = FileReplies.parse(await graphqlEach(octokit, fileField, inputs));
  return Promise.all(
    replies.map(async (reply, index) => {
      if (!reply?.object?.oid) return undefined;
      const { oid, text, isTruncated } = reply.object;
      // GraphQL gives no more than 512 kB of a file, and none of one that it takes for binary.
      const whole =
        isTruncated || text == null ? String(await readBlob(octokit, files[index]!, oid, limits.fileBytes)) : text;
      return { text: whole.replace(/^\uFEFF/, ""), isPrivate: reply.isPrivate };
    }),
  );
}
