/** Which conditions a review speaks about: those that are new, and that no comment in the code silences. */

import type { SourceFile } from "../source/source-file.js";
import type { Condition } from "../syntax/locate.js";

export interface Revision {
  /** The changed files as they were. */
  before: SourceFile[];
  addedLines: ReadonlyMap<string, ReadonlySet<number>>;
}

/** Those on added lines, unless the same tokens went from somewhere else: moved or laid out anew is not new. */
export function newConditions(files: SourceFile[], { before, addedLines }: Revision): Set<Condition> {
  const unclaimed = new Map<string, number>();
  const count = ({ tokens, first, last }: Condition, step: number): number => {
    const text = tokens.canonical(first, last);
    const left = (unclaimed.get(text) ?? 0) + step;
    unclaimed.set(text, left);
    return left;
  };
  for (const file of before) for (const condition of file.conditions) count(condition, 1);

  const touched: Condition[] = [];
  for (const file of files) {
    const added = addedLines.get(file.path);
    for (const condition of file.conditions) {
      let [line, endLine] = linesOf(file, condition);
      while (line <= endLine && !added?.has(line)) line++;
      if (line <= endLine) touched.push(condition);
      else count(condition, -1);
    }
  }
  return new Set(touched.filter((condition) => count(condition, -1) < 0));
}

/** By `iffy-ignore` in a comment on one of its lines, or in a comment that has the line above to itself. */
export function isIgnored(file: SourceFile, condition: Condition): boolean {
  const [first, last] = linesOf(file, condition);
  const line = Math.min(first, file.lineAt(condition.tokens.start(condition.keyword)));
  const textOf = (from: number, to: number): string =>
    file.text.slice(file.lineRange(from).start, file.lineRange(to).end);
  if (/\/[/*].*iffy-ignore/.test(textOf(line, last).replace(/"(?:\\.|[^"\\\n])*"/g, ""))) return true;
  return line > 1 && /^\s*(?:\/[/*]|\*\s).*iffy-ignore/.test(textOf(line - 1, line - 1));
}

export function linesOf(file: SourceFile, { tokens, first, last }: Condition): [number, number] {
  return [file.lineAt(tokens.start(first)), file.lineAt(tokens.end(last) - 1)];
}
