/** What the terms of both versions stand for, so that a trial can choose values and a counterexample can name them. */

import { type Cell, cellOf } from "../terms/memory.js";
import type { Term, Terms } from "../terms/term.js";
import { type ExactType, sortOf } from "./values.js";

export class Inputs {
  /** In the order of the parameters. */
  readonly labels = new Map<Term, string>();
  private readonly types = new Map<Term | string, ExactType>();

  constructor(private readonly terms: Terms) {}

  /** `key` is the same in both versions, whatever each calls the parameter. */
  parameter(key: string, label: string, type: ExactType): Term {
    const term = this.terms.make("input", sortOf(type), [], key);
    this.labels.set(term, label);
    return this.typed(term, type);
  }

  typed(term: Term, type: ExactType): Term {
    this.types.set(term, type);
    return term;
  }

  noteCell(cell: Cell, type: ExactType): void {
    this.types.set(keyOf(cell), type);
  }

  /** Of an input, a call's result, a `read` or a `store`. */
  typeOf(term: Term): ExactType | undefined {
    return this.types.get(term.operator === "read" || term.operator === "store" ? keyOf(cellOf(term)) : term);
  }
}

function keyOf({ address, path, sort }: Cell): string {
  return `${address.id} ${sort} ${path}`;
}
