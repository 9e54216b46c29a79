/**
 * Finds what a name stands for outside any function, nearest first: the file, the standard library, the headers that
 * it includes, the repository, its neighbours. It gives every candidate, and those that disagree prove nothing.
 */

import { Key } from "../knowledge/keys.js";
import type { Knowledge, Tally } from "../knowledge/knowledge.js";
import type { SourceFile } from "../source/source-file.js";
import { type Definition, forEachDefinition, parseDefinition } from "./definitions.js";
import { standardDeclaration } from "./standard-library.js";

/** For as long as the knowledge remembers a tally, other files need not parse it again. */
const parsed = new WeakMap<Source, Definition>();
const ownSources = new WeakMap<SourceFile, Map<string, Source[]>>();

/** More definitions than this are a common word, and not worth parsing. */
const mostCandidates = 12;
const unread: Definition = { kind: "unread" };

/** A definition's text: the file's own, or a stored one. */
type Source = { value: string };

export class Names {
  private readonly outer = new Map<string, Definition[]>();
  private readonly members = new Map<string, Map<string | undefined, Definition[]>>();

  constructor(
    readonly file: SourceFile,
    readonly knowledge: Knowledge,
  ) {}

  /** Macros, enumerators, variables, functions and typedefs. */
  definitionsOf(name: string): Definition[] {
    let definitions = this.outer.get(name);
    if (!definitions) this.outer.set(name, (definitions = this.parseAll(name, this.outerSources(name))));
    return definitions;
  }

  /** As `membersOf`, in any struct or class. */
  membersNamed(name: string): Definition[] {
    return this.membersOf(undefined, name);
  }

  /** The fields, methods and member types of that name in a struct or class. */
  membersOf(owner: string | undefined, name: string): Definition[] {
    let byOwner = this.members.get(name);
    if (!byOwner) this.members.set(name, (byOwner = new Map()));
    let definitions = byOwner.get(owner);
    if (!definitions) byOwner.set(owner, (definitions = this.parseAll(name, this.memberSources(name, owner))));
    return definitions;
  }

  private outerSources(name: string): readonly Source[] {
    const key = Key.name + name;
    const standard = standardDeclaration(name);
    return sourcesIn(this.file).get(key) ?? (standard ? [standard] : this.nearest(this.knowledge.lookup(key)));
  }

  private memberSources(name: string, owner: string | undefined): readonly Source[] {
    const key = Key.field + name;
    const own = sourcesIn(this.file).get(key) ?? [];
    if (owner === undefined)
      return [...own, ...this.knowledge.lookup(key).filter(({ scope }) => scope === "repository")];
    const start = `:${owner} `;
    const isOwned = ({ value }: Source): boolean => value.startsWith(start);
    return own.some(isOwned) ? own.filter(isOwned) : this.nearest(this.knowledge.lookup(key).filter(isOwned));
  }

  private nearest(tallies: readonly Tally[]): readonly Tally[] {
    const here = tallies.filter(({ scope }) => scope === "repository");
    // A neighbour's macros and values stay its own: they could end up quoted in a comment.
    if (here.length === 0) return tallies.filter(({ value }) => value.startsWith(":"));
    const included = here.length > 1 ? here.filter((tally) => this.includes(tally)) : here;
    return included.length > 0 ? included : here;
  }

  /** Only a header beside the file or named with its folder is surely the one that it includes. */
  private includes({ example }: Tally): boolean {
    if (!example) return false;
    const { path, tokens } = this.file;
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    return tokens.directives.includes.some(
      (header) =>
        example.path.endsWith(header) &&
        (example.path === folder + header || (header.includes("/") && example.path.endsWith(`/${header}`))),
    );
  }

  private parseAll(name: string, sources: readonly Source[]): Definition[] {
    if (sources.length < 2) return sources.map((source) => this.parse(name, source));
    const distinct = new Map<string, Source>();
    for (const source of sources) if (distinct.set(source.value, source).size > mostCandidates) return [unread];
    return [...distinct.keys()].sort().map((text) => this.parse(name, distinct.get(text)!));
  }

  private parse(name: string, source: Source): Definition {
    let definition = parsed.get(source);
    if (!definition) parsed.set(source, (definition = parseDefinition(this.file.parser, name, source.value) ?? unread));
    return definition;
  }
}

/** The knowledge as it will be once the files' own definitions have replaced those stored for them. */
export function withDefinitionsOf(files: SourceFile[], knowledge: Knowledge): Knowledge {
  const headers = files.filter((file) => file.isHeader);
  const paths = new Set(headers.map(({ path }) => path));
  const fresh = new Map<string, Tally[]>();
  for (const header of headers) {
    const example = { path: header.path, line: 1 };
    for (const [key, sources] of sourcesIn(header)) {
      const tallies = sources.map(({ value }): Tally => ({ scope: "repository", value, count: 1, files: 1, example }));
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

function sourcesIn(file: SourceFile): Map<string, Source[]> {
  let sources = ownSources.get(file);
  if (!sources) {
    const found = new Map<string, Source[]>();
    forEachDefinition(file, (key, value) => found.get(key)?.push({ value }) ?? found.set(key, [{ value }]));
    ownSources.set(file, (sources = found));
  }
  return sources;
}
