/** Which conditions a review speaks about: those that are new, and that no comment in the code silences. */

import type { SourceFile } from "../source/source-file.js";
import type { Condition } from "../syntax/locate.js";
import { T } from "../syntax/token-kinds.js";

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
    let [line, endLine] = linesOf(written.file, withTail(written.condition));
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
  return file.conditions.map((condition) => {
    const { tokens, first, last } = condition;
    const end = withTail(condition).last;
    // A lone `)` is left out, so that a test is the same in an `if`, a `?:` or a `return`.
    return { file, condition, text: tokens.canonical(first, end > last + 1 ? end : last) };
  });
}

/** With the rest of its header and a `;` right after that: a loop's step or an empty body can make it faulty too. */
function withTail(condition: Condition): Condition {
  const { kind, tokens, keyword, last } = condition;
  if (kind !== "if" && kind !== "while" && kind !== "for") return condition;
  const closer = kind === "for" ? tokens.partner(keyword + 1) : last + 1;
  if (closer <= last || tokens.kind(closer) !== T.CloseParen) return condition;
  return { ...condition, last: tokens.kind(closer + 1) === T.Semicolon ? closer + 1 : closer };
}

function functionOf({ file, condition }: Written): string | undefined {
  return condition.tokens === file.tokens ? file.functionAt(condition.first)?.name : undefined;
}

/** By `iffy-ignore` or `iffy-ignore(rule, …)`, in a comment on one of its lines or one that stands alone just above. */
export function isIgnored(file: SourceFile, condition: Condition, rule: string): boolean {
  const [first, last] = linesOf(file, withTail(condition));
  const line = Math.min(first, file.lineAt(condition.tokens.start(condition.keyword)));
  const own = textOf(file, line, last);
  // On one long line with many findings, the expressions would take quadratic time.
  const beside = own.includes("iffy-ignore") ? own.replace(/"(?:\\.|[^"\\\n])*"/g, "").match(/\/[/*].*/g) : null;
  const marks = [commentAbove(file, line), ...(beside ?? [])].join("\n").matchAll(/iffy-ignore(?:\(([\w\s,-]+)\))?/g);
  return [...marks].some(([, names]) => names?.split(/[\s,]+/).includes(rule) ?? true);
}

/** A run of `//` lines, or a block comment that shares no line with code. */
function commentAbove(file: SourceFile, line: number): string {
  let top = line;
  while (top > 1 && /^\s*\/\//.test(textOf(file, top - 1))) top--;
  if (top < line) return textOf(file, top, line - 1);
  if (line === 1 || !/\*\/[\s\\]*$/.test(textOf(file, line - 1))) return "";
  const { end } = file.lineRange(line - 1);
  const start = Math.max(0, file.text.lastIndexOf("/*", end));
  const before = file.text.slice(file.lineRange(file.lineAt(start)).start, start);
  return before.trim() === "" ? file.text.slice(start, end) : "";
}

function textOf(file: SourceFile, line: number, endLine = line): string {
  return file.text.slice(file.lineRange(line).start, file.lineRange(endLine).end);
}

export function linesOf(file: SourceFile, { tokens, first, last }: Condition): [number, number] {
  return [file.lineAt(tokens.start(first)), file.lineAt(tokens.end(last) - 1)];
}
