import type { Term } from "../terms/term.js";

/** The inputs, cells and unknown values that the terms are computed from. Where a cell lies does not count. */
export function sourcesOf(roots: Term[]): Term[] {
  const isSource = ({ operator }: Term): boolean =>
    operator === "input" || operator === "read" || operator === "unknown";
  const seen = new Set(roots);
  for (const term of seen) if (!isSource(term)) for (const argument of term.args) seen.add(argument);
  return [...seen].filter((term) => isSource(term) && term.sort !== "world");
}

/** What an unknown function gives back, or a constant whose value is not known. */
export function isUnknown({ operator, args }: Term): boolean {
  return operator === "unknown" || (operator === "read" && args[0]!.operator === "call");
}
