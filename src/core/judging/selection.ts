/** Which conditions a review speaks about: those that are new, and that no comment in the code silences. */

import type { SourceFile } from "../source/source-file.js";
import type { Condition } from "../syntax/locate.js";

export interface Revision {
  /** The changed files as they were. */
  before: SourceFile[];
  addedLines: ReadonlyMap<string, ReadonlySet<number>>;
}

interface Written {
  file: SourceFile;
  condition: Condition;
  text: string;
}

/** Those on added lines, unless the same tokens went from somewhere else: moved or laid out anew is not new. */
export function newConditions(files: SourceFile[], { before, addedLines }: Revision): Set<Condition> {
  const [untouched, touched]: [Written[], Written[]] = [[], []];
  for (const written of files.flatMap(writtenIn)) {
    const added = addedLines.get(written.file.path);
    let [line, endLine] = linesOf(written.file, written.condition);
    while (line <= endLine && !added?.has(line)) line++;
    (line <= endLine ? touched : untouched).push(written);
  }
  const texts = new Set(touched.map(({ text }) => text));
  let old = before.flatMap(writtenIn).filter(({ text }) => texts.has(text));
  let unexplained = [...untouched.filter(({ text }) => texts.has(text)), ...touched];

  // Within its function first, so that of a re-indented condition and its new copy, the copy is the new one.
  for (const keyOf of [(each: Written) => `${functionOf(each)} ${each.text}`, (each: Written) => each.text]) {
    const unclaimed = new Map<string, Written[]>();
    for (const each of old) (unclaimed.get(keyOf(each)) ?? unclaimed.set(keyOf(each), []).get(keyOf(each))!).push(each);
    unexplained = unexplained.filter((each) => !unclaimed.get(keyOf(each))?.pop());
    old = [...unclaimed.values()].flat();
  }
  const left = new Set(unexplained);
  return new Set(touched.filter((each) => left.has(each)).map(({ condition }) => condition));
}

function writtenIn(file: SourceFile): Written[] {
  return file.conditions.map((condition) => ({
    file,
    condition,
    text: condition.tokens.canonical(condition.first, condition.last),
  }));
}

function functionOf({ file, condition }: Written): string | undefined {
  return condition.tokens === file.tokens ? file.functionAt(condition.first)?.name : undefined;
}

/** By `iffy-ignore` in a comment on one of its lines, or in a comment that has the line above to itself. */
export function isIgnored(file: SourceFile, condition: Condition): boolean {
  const [first, last] = linesOf(file, condition);
  const line = Math.min(first, file.lineAt(condition.tokens.start(condition.keyword)));
  const textOf = (from: number, to: number): string =>
    file.text.slice(file.lineRange(from).start, file.lineRange(to).end);
  // On one long line with many findings, the expressions below would take quadratic time.
  if (!textOf(Math.max(1, line - 1), last).includes("iffy-ignore")) return false;
  if (/\/[/*].*iffy-ignore/.test(textOf(line, last).replace(/"(?:\\.|[^"\\\n])*"/g, ""))) return true;
  return line > 1 && /^\s*(?:\/[/*]|\*\s).*iffy-ignore/.test(textOf(line - 1, line - 1));
}

export function linesOf(file: SourceFile, { tokens, first, last }: Condition): [number, number] {
  return [file.lineAt(tokens.start(first)), file.lineAt(tokens.end(last) - 1)];
}
