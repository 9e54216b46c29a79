/** Finds the headers that a file includes, without a build. */

import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isSkipped, openSource, type SourceFile } from "../core/source/source-file.js";

const mostHeaders = 300;

/** Each is sought beside the file that names it, in `folders`, and then up the tree and in each `include` there. */
export function includedBy(file: SourceFile, folders: string[] = []): SourceFile[] {
  const around = ancestorsOf(dirname(resolve(file.path))).flatMap((folder) => [folder, join(folder, "include")]);
  const found = new Map([[resolve(file.path), file]]);
  for (const [path, { tokens }] of found) {
    for (const name of tokens.directives.includes) {
      const header = [dirname(path), ...folders, ...around].map((folder) => resolve(folder, name)).find(isFile);
      if (!header || found.has(header) || found.size > mostHeaders) continue;
      const opened = openSource(file.parser, header, readFileSync(header));
      if (!isSkipped(opened)) found.set(header, opened);
    }
  }
  return [...found.values()].slice(1);
}

/** Up to the root of the repository. */
function ancestorsOf(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder || existsSync(join(folder, ".git")) ? [folder] : [folder, ...ancestorsOf(parent)];
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
