/** CodeSem's pairs of variables, joined to the source at the revisions that its line numbers fit. */

import { readFileSync } from "node:fs";
import type { AliasQuestion, AliasVerdict } from "../../../src/core/aliases/query.js";
import { isSkipped, openSource, SourceFile } from "../../../src/core/source/source-file.js";
import type { FunctionBody } from "../../../src/core/syntax/function-body.js";
import type { FunctionExtent } from "../../../src/core/syntax/outline.js";
import { T } from "../../../src/core/syntax/token-kinds.js";
import { loadParser } from "../../../src/runtime/parser.js";
import { corpusPath, gitDirectory } from "../../corpora.js";
import { readFiles } from "../../recall/git.js";
import { distinct, pairKey, type Row } from "./split.js";

export interface PointerPair extends Row {
  label: AliasVerdict;
  question: AliasQuestion;
  /** The token at which each is defined. */
  definitions: [number, number];
}

interface Entry extends Row {
  label: AliasVerdict;
  path: string;
  names: [string, string];
  lines: [number, number];
}

/** A repository and its revisions. git's rows come from two. */
const projects = {
  curl: ["curl/curl", "curl-7_79_0"],
  git: ["git/git", "f443b226", "v2.34.0"],
  h2o: ["h2o/h2o", "3e4b6974"],
  libgit2: ["libgit2/libgit2", "2fc0fcb5"],
  redis: ["redis/redis", "6.2.6"],
  "the-silver-searcher": ["ggreer/the_silver_searcher", "a61f1780"],
  tmux: ["tmux/tmux", "5071b82c"],
};
const labels: AliasVerdict[] = ["no", "must", "may"];
const parser = await loadParser();

/** `pretraining` holds the rows of CodeSem's second stage. No pair is in both. */
export function loadPointerPairs(): { fineTuning: PointerPair[]; pretraining: PointerPair[] } {
  const loaded = Object.entries(projects).map(([project, [repository, ...revisions]]) => {
    const pretraining = entriesOf(project, "specialized_pre-train");
    const leaked = new Set(pretraining.map(({ key }) => key));
    const fineTuning = entriesOf(project, "fine-tune").filter(({ key }) => !leaked.has(key));
    const paths = [...new Set([...fineTuning, ...pretraining].map(({ path }) => path))];
    const wanted = revisions.flatMap((revision) => paths.map((path) => ({ path, blob: `${revision}:${path}` })));
    const files = new Map<string, SourceFile[]>();
    for (const { path, bytes } of readFiles(gitDirectory(repository!), wanted)) {
      const file = openSource(parser, path, bytes);
      if (!isSkipped(file)) files.set(path, [...(files.get(path) ?? []), file]);
    }
    const locate = (entries: Entry[]): PointerPair[] =>
      distinct(entries).flatMap(
        (entry) => files.get(entry.path)?.flatMap((file) => pairIn(file, entry) ?? [])[0] ?? [],
      );
    return { fineTuning: locate(fineTuning), pretraining: locate(pretraining) };
  });
  return {
    fineTuning: loaded.flatMap(({ fineTuning }) => fineTuning),
    pretraining: loaded.flatMap(({ pretraining }) => pretraining),
  };
}

function entriesOf(project: string, stage: string): Entry[] {
  const text = readFileSync(corpusPath("codesem", "datasets", "alias_prediction", stage, `${project}.csv`), "utf8");
  const rows = text.trim().split(/\r?\n/).slice(1);
  return rows.flatMap((row): Entry[] => {
    const [name, fullPath, line, otherName, , otherLine, label] = row.split(",");
    if (name === otherName && line === otherLine) return [];
    const path = fullPath!.replace(/^(?:alias-analysis\/)?[^/]+\//, "");
    const group = `${project}/${path}`;
    const key = `${group} ${pairKey(`${name}:${line}`, `${otherName}:${otherLine}`)}`;
    const places: Pick<Entry, "names" | "lines"> = { names: [name!, otherName!], lines: [+line!, +otherLine!] };
    return [{ project, key, group, label: labels[Number(label)]!, path, ...places }];
  });
}

/** Both names must stand on their lines, in one function. CodeSem gives no point, so it is just after the later one. */
function pairIn(whole: SourceFile, { names, lines, ...row }: Entry): PointerPair | undefined {
  const lineOf = (token: number): number => whole.lineAt(whole.tokens.start(token));
  const extent = whole.outline.functions.findLast(({ first }) => lineOf(first) <= Math.min(...lines));
  const file = extent && alone(whole, extent);
  const [own] = file?.outline.functions ?? [];
  if (!file || !own) return undefined;
  const places = names.map((name, at) => tokenOn(file, lines[at]! - lineOf(extent.first) + 1, name));
  if (places.includes(-1)) return undefined;
  const definitions = places.map((token) => firstValueOf(file.bodyOf(own), token));
  const last = Math.max(...definitions);
  const statement = last > own.body ? file.bodyOf(own).statementAt(last) : undefined;
  const next = statement ? (statement.children[0]?.first ?? statement.last + 1) : own.body + 1;
  const line = file.lineAt(file.tokens.start(Math.min(next, file.tokens.partner(own.body))));
  return {
    ...row,
    definitions: definitions as [number, number],
    question: { file, headers: [], line, pointers: names },
  };
}

/** A declaration without a value stands for the first assignment after it, or the first `&` that may lead to one. */
export function firstValueOf(body: FunctionBody, token: number): number {
  const { tokens, root } = body;
  if (token < root.first) return token;
  const declaration = body.declarationsOf(body.statementAt(token)).find((each) => each.token === token);
  if (!declaration || declaration.initial) return token;
  const later = body.mentionsBetween(declaration.name, token + 1, root.last);
  const isSet = (at: number): boolean =>
    tokens.kind(at - 1) === T.Ampersand || (tokens.kind(at + 1) === T.Assign && tokens.kind(at - 1) !== T.Member);
  return later.find(isSet) ?? token;
}

const functions = new WeakMap<FunctionExtent, SourceFile>();

/** The function as a file of its own. Following its callers too can cost the analyser seconds for one row. */
function alone({ path, dialect, text, tokens }: SourceFile, extent: FunctionExtent): SourceFile {
  const own = text.slice(tokens.start(extent.first), tokens.end(tokens.partner(extent.body)));
  if (!functions.has(extent)) functions.set(extent, new SourceFile(parser, path, dialect, own));
  return functions.get(extent)!;
}

/** -1 if the name is not on the line. */
function tokenOn(file: SourceFile, line: number, name: string): number {
  const { start, end } = file.lineRange(line);
  for (let token = 0; file.tokens.start(token) < end; token++)
    if (file.tokens.start(token) >= start && file.tokens.is(token, name)) return token;
  return -1;
}
