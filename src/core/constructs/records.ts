/** Where a file defines its structs, classes and unions. */

import { bodyOfType } from "../syntax/declarators.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";

export class Records {
  /** Each by its keyword and its `{`. */
  readonly all: { keyword: number; body: number }[] = [];
  private readonly unions: number[] = [];

  constructor(private readonly tokens: Tokens) {
    for (let keyword = 0; keyword < tokens.count; keyword++) {
      const body = tokens.kind(keyword) === T.Record ? bodyOfType(tokens, keyword, tokens.count - 1) : -1;
      if (body < 0) continue;
      this.all.push({ keyword, body });
      if (tokens.is(keyword, "union")) this.unions.push(body);
    }
  }

  isInUnion(token: number): boolean {
    return this.unions.some((body) => body < token && token < this.tokens.partner(body));
  }
}
