/** Initial values in braces, which the parser leaves opaque. */

import { splitAtCommas } from "../syntax/ambiguities.js";
import type { Parser } from "../syntax/parser.js";
import { T } from "../syntax/token-kinds.js";
import type { Expression } from "../syntax/tree.js";

export interface Item {
  value: Expression;
  /** It names its place: `.a = 1`, `.a.b = 1` or `[2] = 1`. */
  isDesignated: boolean;
  /** The `a` of `.a = 1`. */
  field: string | undefined;
}

export function isBraced({ kind, tokens, first, last }: Expression): boolean {
  return kind === "opaque" && tokens.kind(first) === T.OpenBrace && tokens.partner(first) === last;
}

export function itemsIn(parser: Parser, { tokens, first, last }: Expression): Item[] {
  return splitAtCommas(tokens, first + 1, last - 1).map(([from, to]) => {
    const isDesignated = tokens.kind(from) === T.Member || tokens.kind(from) === T.OpenBracket;
    const equals = isDesignated ? tokens.find(T.Assign, from, to) : -1;
    return {
      value: parser.parseOrOpaque(tokens, equals < 0 ? from : equals + 1, to),
      isDesignated,
      field: equals === from + 2 ? tokens.word(from + 1) : undefined,
    };
  });
}
