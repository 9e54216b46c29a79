/** Gives each pointer fault a condition to be reported at, so that it is filtered, silenced and voted on as any other. */

import type { Knowledge } from "../knowledge/knowledge.js";
import { Scopes } from "../meaning/scopes.js";
import { type PointerFault, pointerFaultsIn } from "../pointers/faults.js";
import type { SourceFile } from "../source/source-file.js";
import type { Condition } from "../syntax/locate.js";
import { type Expression, keyOf } from "../syntax/tree.js";
import type { Revision } from "./selection.js";

/** `chosen`: the conditions that are reviewed anyway. A fault that lies in none gets one of the kind `statement`. */
export function faultsByCondition(
  file: SourceFile,
  scopes: Scopes,
  change?: Revision,
  chosen?: ReadonlySet<Condition>,
): Map<Condition, PointerFault[]> {
  const faults = change ? newFaults(file, scopes, change) : pointerFaultsIn(file, scopes, file.outline.functions);
  const placed = new Map<Condition, PointerFault[]>();
  for (const fault of faults) {
    const { tokens, first, last } = fault.at;
    const holds = (each: Condition): boolean => each.tokens === tokens && each.first <= first && last <= each.last;
    const condition =
      [...placed.keys()].find(holds) ??
      file.conditions.find((each) => holds(each) && each.kind !== "argument" && chosen?.has(each) !== false) ??
      statementAround(file, fault.at);
    placed.set(condition, [...(placed.get(condition) ?? []), fault]);
  }
  return placed;
}

function statementAround(file: SourceFile, at: Expression): Condition {
  const statement = file.bodyOf(file.functionAt(at.first)!).statementAt(at.first);
  const { first, last } = statement.children.length === 0 ? statement : at;
  return { kind: "statement", tokens: at.tokens, keyword: statement.first, first, last, declares: false };
}

/** Those that the files did not have before. Where only the release is on an added line, the fault is shown there. */
function newFaults(file: SourceFile, scopes: Scopes, { before, addedLines }: Revision): PointerFault[] {
  const { tokens } = file;
  const added = addedLines.get(file.path) ?? new Set<number>();
  const isAdded = ({ first, last }: { first: number; last: number }): boolean => {
    const end = file.lineAt(tokens.start(last));
    for (let line = file.lineAt(tokens.start(first)); line <= end; line++) if (added.has(line)) return true;
    return false;
  };
  const changed = file.outline.functions.filter(({ body }) => isAdded({ first: body, last: tokens.partner(body) }));
  const faults = pointerFaultsIn(file, scopes, changed);
  if (faults.length === 0) return [];
  const old = new Set(
    faultKeysIn(
      before,
      changed.map(({ name }) => name),
      scopes.of(undefined).names.knowledge,
    ),
  );
  return faults.flatMap((fault) => {
    if (old.has(faultKey(file, fault))) return [];
    if (isAdded(fault.at)) return fault;
    return fault.kind === "dangling" && isAdded(fault.cause) ? { ...fault, at: fault.cause } : [];
  });
}

function faultKeysIn(files: SourceFile[], functions: string[], knowledge: Knowledge): string[] {
  return files.flatMap((file) => {
    const extents = file.outline.functions.filter(({ name }) => functions.includes(name));
    return pointerFaultsIn(file, new Scopes(file, knowledge), extents).map((fault) => faultKey(file, fault));
  });
}

function faultKey(file: SourceFile, { kind, at, cause }: PointerFault): string {
  return `${file.functionAt(at.first)?.name} ${kind} ${keyOf(at)} ${cause && keyOf(cause)}`;
}
