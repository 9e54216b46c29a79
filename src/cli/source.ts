import { readFileSync } from "node:fs";
import { isSkipped, openSource, type SourceFile } from "../core/source/source-file.js";
import { loadParser } from "../runtime/parser.js";
import { withFile } from "./errors.js";

/** A file that the user named. One that cannot be read as C or C++ is an error. */
export async function readSource(path: string): Promise<SourceFile> {
  const bytes = withFile(path, () => readFileSync(path));
  const file = openSource(await loadParser(), path, bytes);
  if (isSkipped(file)) throw new Error(`${path}: ${file.reason}`);
  return file;
}
