/** What the types of fields do not say: their order, and which of them share memory in a union. */

import { Records } from "../constructs/records.js";
import type { SourceFile } from "../source/source-file.js";
import { tagOf } from "../syntax/declarations.js";
import { T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";
import type { FieldStep } from "./values.js";

interface Layout {
  fields: string[];
  overlapping: Set<string>;
  /** No base class, method or initial value: nothing runs when one is made or copied. */
  plain: boolean;
}

export class Layouts {
  /** Undefined for a name that is defined twice. */
  private readonly layouts = new Map<string, Layout | undefined>();

  /** `unseen` is assumed of the fields of a struct that none of the files defines. */
  constructor(
    files: SourceFile[],
    private readonly unseen: FieldStep["place"],
  ) {
    for (const file of files) this.read(file);
  }

  placeOf(record: string, field: string): FieldStep["place"] {
    const layout = this.layouts.get(record);
    if (!layout) return this.unseen;
    if (layout.overlapping.has(field)) return "overlapping";
    if (layout.plain) return layout.fields[0] === field ? "first" : "later";
    return layout.fields.indexOf(field) > 0 ? "later" : "overlapping";
  }

  /** The fields that the values in braces go to. */
  orderOf(record: string): string[] | undefined {
    const layout = this.layouts.get(record);
    return layout?.plain && layout.overlapping.size === 0 ? layout.fields : undefined;
  }

  isPlain(record: string): boolean {
    return this.layouts.get(record)?.plain ?? false;
  }

  private read({ tokens, outline }: SourceFile): void {
    const records = new Records(tokens);
    const own = new Map<string, Layout>();
    for (const { keyword, body } of records.all) {
      const tag = tagOf(tokens, keyword, tokens.count - 1);
      if (tag === "") continue;
      const layout = { fields: [], overlapping: new Set<string>(), plain: isPlain(tokens, keyword, body) };
      own.set(tag, layout);
      this.layouts.set(tag, this.layouts.has(tag) ? undefined : layout);
    }
    for (const { owner, names } of outline.declarations) {
      const layout = owner === undefined ? undefined : own.get(owner);
      if (!layout) continue;
      for (const name of names) {
        layout.fields.push(tokens.word(name));
        if (records.isInUnion(name)) layout.overlapping.add(tokens.word(name));
      }
    }
    // A struct within a function is not in the outline.
    for (const [tag, { fields }] of own) if (fields.length === 0) this.layouts.set(tag, undefined);
  }
}

function isPlain(tokens: Tokens, keyword: number, body: number): boolean {
  const close = tokens.partner(body);
  if (tokens.find(T.Colon, keyword, body - 1) >= 0 || tokens.crossesDirective(body, close)) return false;
  for (let token = body + 1; token < close; token = tokens.after(token)) {
    const kind = tokens.kind(token);
    const isCall = kind === T.OpenParen && tokens.kind(token - 1) === T.Name && tokens.kind(token + 1) !== T.Star;
    if (isCall || kind === T.Assign || kind === T.Operator || tokens.is(token, "static")) return false;
  }
  return true;
}
