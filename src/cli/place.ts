import { counted } from "../core/numbers.js";
import type { SourceFile } from "../core/source/source-file.js";

/** Reads FILE:LINE. A column may follow, as in the findings that `iffy check` prints. */
export function parsePlace(place: string): { path: string; line: number } {
  const [, path, line] = /^(.+?):([1-9]\d*)(?::\d+)?:?$/.exec(place) ?? [];
  if (!path) throw new Error(`expected FILE:LINE, such as src/main.c:42, not "${place}"`);
  return { path, line: Number(line) };
}

export function checkLine(path: string, { lineCount }: SourceFile, line: number): void {
  if (line > lineCount) throw new Error(`${path} has only ${counted(lineCount, "line")}`);
}
