/**
 * Finds what a name stands for outside any function, nearest first: the file, the standard library, the headers that
 * it includes, the repository, its neighbours. It gives every candidate, and those that disagree prove nothing.
 */

import { LRUCache } from "lru-cache";
import { Key } from "../knowledge/keys.js";
import type { Knowledge, Tally } from "../knowledge/knowledge.js";
import type { SourceFile } from "../source/source-file.js";
import { type Definition, forEachDefinition, parseDefinition } from "./definitions.js";
import { standardDeclaration } from "./standard-library.js";

const parsed = new LRUCache<string, { definition: Definition | undefined }>({ max: 20_000 });
const ownTexts = new WeakMap<SourceFile, Map<string, string[]>>();

/** More definitions than this are a common word, and not worth parsing. */
const mostCandidates = 12;

export class Names {
  private readonly found = new Map<string, Definition[]>();

  constructor(
    readonly file: SourceFile,
    readonly knowledge: Knowledge,
  ) {}

  /** Macros, enumerators, variables, functions and typedefs. */
  definitionsOf(name: string): Definition[] {
    const key = Key.name + name;
    return this.remember(key, name, () => {
      const standard = standardDeclaration(name);
      return textsIn(this.file).get(key) ?? (standard ? [`: ${standard}`] : this.storedTexts(key, () => true));
    });
  }

  /** The fields, methods and member types of that name in a struct or class. */
  membersOf(owner: string, name: string): Definition[] {
    const key = Key.field + name;
    const isOwned = (text: string): boolean => text.startsWith(`:${owner} `);
    return this.remember(`${key} ${owner}`, name, () => {
      const own = textsIn(this.file).get(key)?.filter(isOwned) ?? [];
      return own.length > 0 ? own : this.storedTexts(key, isOwned);
    });
  }

  /** As `membersOf`, in any struct or class. */
  membersNamed(name: string): Definition[] {
    const key = Key.field + name;
    return this.remember(key, name, () => [
      ...(textsIn(this.file).get(key) ?? []),
      ...this.knowledge.lookup(key).flatMap(({ scope, value }) => (scope === "repository" ? value : [])),
    ]);
  }

  private storedTexts(key: string, isWanted: (text: string) => boolean): string[] {
    const tallies = this.knowledge.lookup(key).filter(({ value }) => isWanted(value));
    const here = tallies.filter(({ scope }) => scope === "repository");
    const included = here.length > 1 ? here.filter((tally) => this.includes(tally)) : [];
    // A neighbour's macros and values stay its own: they could end up quoted in a comment.
    const neighbours = tallies.filter(({ value }) => value.startsWith(":"));
    return ([included, here].find((each) => each.length > 0) ?? neighbours).map(({ value }) => value);
  }

  /** Only a header beside the file or named with its folder is surely the one that it includes. */
  private includes({ example }: Tally): boolean {
    const { path, tokens } = this.file;
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    return tokens.directives.includes.some(
      (header) => example?.path === folder + header || (header.includes("/") && example?.path.endsWith(`/${header}`)),
    );
  }

  private remember(key: string, name: string, findTexts: () => string[]): Definition[] {
    let definitions = this.found.get(key);
    if (!definitions) {
      const texts = [...new Set(findTexts())].sort();
      const each = texts.length > mostCandidates ? [undefined] : texts.map((text) => this.parse(name, text));
      definitions = each.map((definition) => definition ?? { kind: "unread" });
      this.found.set(key, definitions);
    }
    return definitions;
  }

  private parse(name: string, text: string): Definition | undefined {
    const key = `${name} ${text}`;
    let entry = parsed.get(key);
    // A copy, since a part of a string keeps the whole file alive.
    if (!entry) {
      const [keptKey, keptName, keptText] = structuredClone([key, name, text] as const);
      parsed.set(keptKey, (entry = { definition: parseDefinition(this.file.parser, keptName, keptText) }));
    }
    return entry.definition;
  }
}

/** The knowledge as it will be once the files' own definitions have replaced those stored for them. */
export function withDefinitionsOf(files: SourceFile[], knowledge: Knowledge): Knowledge {
  const headers = files.filter((file) => file.isHeader);
  const paths = new Set(headers.map(({ path }) => path));
  const fresh = new Map<string, Tally[]>();
  for (const header of headers) {
    const example = { path: header.path, line: 1 };
    for (const [key, texts] of textsIn(header)) {
      const tallies = texts.map((value): Tally => ({ scope: "repository", value, count: 1, files: 1, example }));
      fresh.set(key, [...(fresh.get(key) ?? []), ...tallies]);
    }
  }
  return {
    lookup(key) {
      const stored = knowledge.lookup(key);
      if (!key.startsWith(Key.name) && !key.startsWith(Key.field)) return stored;
      const stale = stored.filter(({ files, example }) => files === 1 && paths.has(example?.path ?? ""));
      const current = stored.filter(({ value }) => !stale.some((tally) => tally.value === value));
      return [...current, ...(fresh.get(key) ?? [])];
    },
  };
}

function textsIn(file: SourceFile): Map<string, string[]> {
  let texts = ownTexts.get(file);
  if (!texts) {
    const found = new Map<string, string[]>();
    forEachDefinition(file, (key, value) => (found.get(key) ?? found.set(key, []).get(key)!).push(value));
    ownTexts.set(file, (texts = found));
  }
  return texts;
}
