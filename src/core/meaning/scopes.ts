import type { Knowledge } from "../knowledge/knowledge.js";
import type { Settings } from "../settings.js";
import type { SourceFile } from "../source/source-file.js";
import type { FunctionExtent } from "../syntax/outline.js";
import type { Tokens } from "../syntax/tokens.js";
import { Names } from "./names.js";
import { Scope } from "./scope.js";

/** A file's scopes: one for each function, and one for all that is outside them. */
export class Scopes {
  readonly names: Names;
  private readonly scopes = new Map<FunctionExtent | undefined, Scope>();

  constructor(
    private readonly file: SourceFile,
    knowledge: Knowledge,
    private readonly target?: Settings["target"],
  ) {
    this.names = new Names(file, knowledge);
  }

  of(extent: FunctionExtent | undefined): Scope {
    let scope = this.scopes.get(extent);
    if (!scope)
      this.scopes.set(extent, (scope = new Scope(this.names, extent && this.file.bodyOf(extent), this.target)));
    return scope;
  }

  /** The scope of a condition or an expression. */
  around({ tokens, first }: { tokens: Tokens; first: number }): Scope {
    return this.of(tokens === this.file.tokens ? this.file.functionAt(first) : undefined);
  }
}
