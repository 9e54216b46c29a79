/** The inputs of the speed benchmark. Each tool reads the same fresh copy, which the system then holds in memory. */

import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dialectOf } from "../../src/core/source/dialect.js";
import { packagePath } from "../../src/runtime/package.js";

export const iffy = [process.execPath, packagePath("dist/cli/main.js")];

/** Copies the C and C++ files, and counts their lines. */
export function copySources(from: string, to: string): number {
  let lines = 0;
  for (const entry of readdirSync(from, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile() || !dialectOf(entry.name)) continue;
    const source = join(entry.parentPath, entry.name);
    const copy = join(to, source.slice(from.length));
    const bytes = readFileSync(source);
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, bytes);
    for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) lines++;
  }
  // Or the kernel would be writing the copy out while the first tool is timed.
  execFileSync("sync");
  return lines;
}
