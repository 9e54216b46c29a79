/** A file and the headers it includes, seen as a program: its functions, who calls them, and how it starts. */

import { noKnowledge } from "../knowledge/knowledge.js";
import { withDefinitionsOf } from "../meaning/names.js";
import type { Scope } from "../meaning/scope.js";
import { Scopes } from "../meaning/scopes.js";
import type { SourceFile } from "../source/source-file.js";
import { parseDeclarations } from "../syntax/declarations.js";
import type { FunctionExtent } from "../syntax/outline.js";
import { T } from "../syntax/token-kinds.js";
import { Frame, type Run } from "./frame.js";
import { initialise } from "./initialisers.js";
import { Layouts } from "./layouts.js";
import type { Path } from "./paths.js";

export class Program {
  readonly scopes: Scopes;
  readonly layouts: Layouts;
  /** The functions that have one definition. Methods and templates are not followed. */
  readonly followed = new Map<string, () => Scope>();
  readonly main: Scope | undefined;

  constructor(
    private readonly file: SourceFile,
    private readonly headers: SourceFile[],
  ) {
    const knowledge = withDefinitionsOf(headers, noKnowledge);
    this.scopes = new Scopes(file, knowledge);
    this.layouts = new Layouts([file, ...headers], "overlapping");
    const seen = new Set<string>();
    for (const source of [file, ...headers]) {
      const scopes = source === file ? this.scopes : new Scopes(source, knowledge);
      for (const extent of source.outline.functions) {
        const { name, owner, generic } = extent;
        if (seen.has(name) || owner !== "" || generic) this.followed.delete(name);
        else this.followed.set(name, () => scopes.of(extent));
        seen.add(name);
      }
    }
    this.main = this.followed.get("main")?.();
  }

  /** Gives the file's globals their first values. */
  start(run: Run, path: Path): void {
    const frame = new Frame(run, this.scopes.of(undefined));
    const { parser, tokens, outline } = this.file;
    const variables = outline.declarations
      .flatMap(({ owner, first, last }) => (owner === undefined ? parseDeclarations(parser, tokens, first, last) : []))
      .filter(({ type, qualifiers }) => type.kind !== "function" && !qualifiers.includes("typedef"))
      .filter(({ qualifiers, initial }) => initial !== undefined || !qualifiers.includes("extern"));
    const addresses = variables.map(({ name, type, qualifiers, reference }) => {
      const resolved = frame.scope.resolve(type);
      const isOpaque = reference || qualifiers.includes("volatile") || frame.isClass(resolved);
      return frame.global(name, resolved, isOpaque ? "unknown" : "zero");
    });
    variables.forEach((variable, index) => {
      // Arms of an `#if` may each define it.
      const before = path.moment;
      initialise(frame, variable, addresses[index]!, path);
      if (path.moment !== before && addresses.indexOf(addresses[index]!) < index)
        path.moment = run.memory.write(path.moment, addresses[index]!, run.memory.unknown());
    });
  }

  /** The functions through which other code can come to this one: it, or its callers if they are all in sight. */
  entriesTo(target: FunctionExtent): Scope[] {
    const entries: Scope[] = [];
    const reached = new Set([target]);
    for (const extent of reached) {
      const callers = this.callersOf(extent);
      if (callers) callers.forEach((caller) => reached.add(caller));
      else entries.push(this.scopes.of(extent));
    }
    return entries;
  }

  /** Undefined unless it is static, and named only in plain calls. */
  private callersOf({ name, first, parameters }: FunctionExtent): FunctionExtent[] | undefined {
    const { file } = this;
    const { tokens, outline } = file;
    const isStatic = tokens.spell(first, parameters).split(" ").includes("static");
    if (!isStatic || file.isHeader || !this.followed.has(name)) return undefined;
    const unread = [...tokens.directives.defines, ...tokens.directives.asides];
    if (unread.some(({ start, end }) => file.text.slice(start, end).includes(name))) return undefined;
    if (this.headers.some(({ text }) => text.includes(name))) return undefined;
    const declared = new Set(outline.declarations.flatMap(({ names }) => names));
    const callers: FunctionExtent[] = [];
    for (let token = 0; token < tokens.count; token++) {
      if (!tokens.is(token, name) || declared.has(token)) continue;
      const caller = file.functionAt(token);
      if (!caller || tokens.kind(token + 1) !== T.OpenParen) return undefined;
      callers.push(caller);
    }
    return callers.length > 0 ? callers : undefined;
  }
}
