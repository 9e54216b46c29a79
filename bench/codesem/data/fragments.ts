/** CodeSem's pairs of fragments, each made into an ordinary function that iffy's analyser can be asked about. */

import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { LRUCache } from "lru-cache";
import type { Source } from "../../../src/core/equivalence/query.js";
import { digest } from "../../../src/core/hash.js";
import { SourceFile } from "../../../src/core/source/source-file.js";
import { loadParser } from "../../../src/runtime/parser.js";
import { corpusPath } from "../../corpora.js";
import { distinct, pairKey, type Row, testProjects } from "./split.js";

export interface Fragment {
  /** Of its code. */
  key: string;
  path: string;
  text: string;
}

export interface FragmentPair extends Row {
  label: "equivalent" | "different";
  fragments: [Fragment, Fragment];
}

export const fragmentName = "__dyc_foo";

const projects = ["aria2", "curl", "gcc", "git", "linux", "mysql", "redis", "tmux"];
const parser = await loadParser();

export function loadFragmentPairs(): FragmentPair[] {
  const pairs = distinct(projects.flatMap(pairsOf).filter(({ fragments: [a, b] }) => a.key !== b.key));
  const isTest = ({ project }: Row): boolean => testProjects.includes(project);
  const tested = new Set(pairs.filter(isTest).flatMap(({ fragments }) => fragments.map(({ key }) => key)));
  return pairs.filter((pair) => isTest(pair) || !pair.fragments.some(({ key }) => tested.has(key)));
}

function pairsOf(project: string): FragmentPair[] {
  const root = corpusPath("codesem", "datasets", "equivalence_prediction");
  const loose = corpusPath("codesem", "loose");
  const folders = [
    project === "aria2" || project === "curl" ? corpusPath(root, "AllProjects", `${project}_compare`) : [],
    join(loose, "coarse-grained", project, `${project}_compare`),
    ["eq", "ne_1", "ne_2"].map((part) => join(loose, "fine-grained", project, `${project}_${part}`)),
  ].flat();
  const fragments = new Map<string, Fragment | undefined>();
  const fragmentAt = (cell: string): Fragment | undefined => {
    if (!fragments.has(cell)) {
      const path = folders.map((folder) => join(folder, cell)).find(existsSync);
      const text = path && readFileSync(path, "utf8");
      fragments.set(cell, text ? { key: digest(text.replace(/^#.*|\s/gm, "")), path, text } : undefined);
    }
    return fragments.get(cell);
  };
  return (["equivalent", "different"] as const).flatMap((label) => {
    const name = `${project}_compare_${label === "equivalent" ? "equal" : "inequal"}_pairs.csv`;
    const lines = readFileSync(join(root, "fine-tune", name), "utf8").split("\n");
    return lines.flatMap((line): FragmentPair[] => {
      // Some rows have both paths in their first cell.
      const cells = line.match(/[^\s,]+\.c\b/g) ?? [];
      const [a, b] = cells.map(fragmentAt);
      if (!a || !b) return [];
      return [
        { project, key: pairKey(a.key, b.key), group: `${project}/${dirname(cells[0]!)}`, label, fragments: [a, b] },
      ];
    });
  });
}

const headers = new LRUCache<string, SourceFile>({
  max: 20,
  memoMethod: (path) => new SourceFile(parser, path, "c", existsSync(path) ? readFileSync(path, "utf8") : ""),
});

export function sourceOf({ path, text }: Fragment, parameters?: Map<string, string>): Source {
  const file = new SourceFile(parser, path, "c", withParameters(text, parameters));
  return { file, headers: file.tokens.directives.includes.map((name) => headers.memo(resolve(dirname(path), name))) };
}

const reading = /^ *(\w+) = .*__dyc_read.*\n/gm;

/** The declaration of each variable that the fragment reads in, by name. */
export function inputsOf(text: string): Map<string, string> {
  const read = new Set(Array.from(text.matchAll(reading), ([, name]) => name!));
  const declarations = text.slice(text.indexOf("{") + 1, text.indexOf("\n\n")).split(";");
  const named = declarations.map((each) => [each.match(/\w+/g)?.findLast((word) => read.has(word)), each] as const);
  return new Map([...read].flatMap((name) => named.filter(([own]) => own === name).map(([, each]) => [name, each])));
}

/** What the fragment reads in becomes its parameters. */
export function withParameters(text: string, parameters = inputsOf(text)): string {
  const own = inputsOf(text);
  const list = Array.from(
    parameters,
    ([name, declaration]) =>
      own.get(name) ?? declaration.replace(new RegExp(`\\b${name}\\b(?!.*\\b${name}\\b)`), `unused_${name}`),
  );
  const locals = [...own.values()].reduce((rest, declaration) => rest.replace(`${declaration};`, ""), text);
  return locals
    .replace(reading, (line, name: string) => (own.has(name) ? "" : line))
    .replace(`${fragmentName}(void)`, `${fragmentName}(${list.map((each) => each.trim()).join(", ") || "void"})`);
}

/** Without the declarations, reads and zeroes that it opens with, which would fill a small model's whole input. */
export function statementsOf({ path, text }: Fragment): SourceFile {
  const body = text
    .slice(text.indexOf("\n\n"))
    .replace(/^\s*\{\n(?: *(?:.*__dyc_read.*|\w+ = 0;|memset\(& .*)\n)*/, "");
  return new SourceFile(parser, path, "c", `void ${fragmentName}(void) {\n${body.replace(/\}\s*$/, "")}`);
}
