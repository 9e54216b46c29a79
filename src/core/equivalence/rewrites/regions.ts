/** Lines up two versions of a file, and finds the smallest runs of statements in which conditions were rewritten. */

import { diffArrays } from "diff";
import type { SourceFile } from "../../source/source-file.js";
import type { Condition } from "../../syntax/locate.js";
import type { FunctionExtent } from "../../syntax/outline.js";
import type { Statement } from "../../syntax/statements.js";
import type { Tokens } from "../../syntax/tokens.js";

export type Both<Item> = [old: Item, now: Item];

export interface Side {
  statements: Statement[];
  /** Those that the other side lacks. There is at least one. */
  conditions: Condition[];
}

export type Region = Both<Side>;

export interface RewrittenFunction {
  extents: Both<FunctionExtent>;
  regions: Region[];
  /** Nothing else in its body has changed. */
  hasOneChange: boolean;
}

/** Past this many edits, a block counts as rewritten as a whole. It bounds the time of the comparison. */
const mostEdits = 400;

export function rewrittenFunctions(
  files: Both<SourceFile>,
  isTouched: (extent: FunctionExtent) => boolean,
): RewrittenFunction[] {
  const [old, now] = files;
  return pairFunctions(files, now.outline.functions.filter(isTouched)).flatMap((extents) => {
    const hunks = align(
      [old.tokens, now.tokens],
      both((at) => files[at].bodyOf(extents[at]).root.children),
    );
    const regions = hunks.flatMap((hunk): Region[] => {
      const all = both((at) => conditionsIn(files[at], hunk[at]));
      const region = both((at) => ({ statements: hunk[at], conditions: without(all[at], all[1 - at]!) }));
      return region.every(({ conditions }) => conditions.length > 0) ? [region] : [];
    });
    return regions.length > 0 ? { extents, regions, hasOneChange: hunks.length === 1 } : [];
  });
}

export function both<Item>(make: (at: 0 | 1) => Item): Both<Item> {
  return [make(0), make(1)];
}

/** Each condition took the place of one other. */
export function isPaired([old, now]: Region): boolean {
  return old.conditions.length === now.conditions.length;
}

/** From the first statement that holds one of the conditions to the last. */
export function holdersOf({ statements, conditions }: Side): Statement[] {
  const holdsOne = ({ first, last }: Statement): boolean =>
    conditions.some((each) => first <= each.first && each.last <= last);
  return statements.slice(statements.findIndex(holdsOne), statements.findLastIndex(holdsOne) + 1);
}

export function differsOnlyInConditions(region: Region): boolean {
  const [old, now] = region.map(({ statements, conditions }) =>
    textAround(conditions[0]!.tokens, statements[0]!.first, statements.at(-1)!.last, conditions),
  );
  return old === now;
}

/** Whether a condition that the region lost has turned up in a function that calls this one, or that it calls. */
export function hasMoved(files: Both<SourceFile>, { extents }: RewrittenFunction, [lost]: Region): boolean {
  const texts = new Set(lost.conditions.map(textOfCondition));
  const lengths = new Set(lost.conditions.map(({ first, last }) => last - first));
  const now = files[1];
  const holders = both((at) =>
    files[at].conditions.flatMap((each) => {
      const isLost =
        each.tokens === files[at].tokens && lengths.has(each.last - each.first) && texts.has(textOfCondition(each));
      return (isLost && files[at].functionAt(each.first)) || [];
    }),
  );
  const mentions = (one: FunctionExtent, { name }: FunctionExtent): boolean =>
    now.bodyOf(one).mentionsOf(name).length > 0;
  return holders[1].some(
    (holder) =>
      holder !== extents[1] &&
      !holders[0].some(({ name }) => name === holder.name) &&
      (mentions(holder, extents[1]) || mentions(extents[1], holder)),
  );
}

function textOfCondition({ tokens, first, last }: Condition): string {
  return tokens.canonical(first, last);
}

/** By name, then by parameters among overloads and among the functions that were renamed. */
function pairFunctions([old, now]: Both<SourceFile>, wanted: FunctionExtent[]): Both<FunctionExtent>[] {
  const namesakes = ({ outline }: SourceFile, { name, owner }: FunctionExtent): FunctionExtent[] =>
    outline.functions.filter((each) => each.name === name && each.owner === owner);
  const parametersOf = ({ tokens }: SourceFile, { parameters, body }: FunctionExtent): string =>
    parameters < 0 ? "" : tokens.canonical(parameters, body);
  const namesNow = new Set(now.outline.functions.map(({ name }) => name));
  return wanted.flatMap((extent): Both<FunctionExtent>[] => {
    const named = namesakes(old, extent);
    if (named.length === 1 && namesakes(now, extent).length === 1) return [[named[0]!, extent]];
    const candidates = named.length > 0 ? named : old.outline.functions.filter(({ name }) => !namesNow.has(name));
    const [only, other] = candidates.filter((each) => parametersOf(old, each) === parametersOf(now, extent));
    return only && !other ? [[only, extent]] : [];
  });
}

/** The runs of statements that differ. A statement whose head is unchanged is looked into. */
function align(tokens: Both<Tokens>, lists: Both<Statement[]>): Both<Statement[]>[] {
  const byHeads = (hunk: Both<Statement[]>): Both<Statement[]>[] =>
    split(hunk, (at, statement) => headOf(tokens[at], statement)).flatMap(({ isShared, statements }) => {
      if (!isShared) return [statements];
      return statements[0].flatMap(({ kind, children }, position) => {
        const others = statements[1][position]!.children;
        if (kind === "block") return align(tokens, [children, others]);
        return children.flatMap((child, at) => align(tokens, [unbraced(child), unbraced(others[at]!)]));
      });
    });
  return split(lists, (at, { first, last }) => tokens[at].canonical(first, last)).flatMap(({ isShared, statements }) =>
    isShared ? [] : byHeads(statements),
  );
}

interface Stretch {
  isShared: boolean;
  statements: Both<Statement[]>;
}

function split(lists: Both<Statement[]>, keyOf: (at: 0 | 1, statement: Statement) => string): Stretch[] {
  const keys = both((at) => lists[at].map((statement) => keyOf(at, statement)));
  const changes = diffArrays(...keys, { maxEditLength: mostEdits });
  if (!changes) return [{ isShared: false, statements: lists }];
  const stretches: Stretch[] = [];
  const left = both((at) => [...lists[at]]);
  for (const { added, removed, count } of changes) {
    const isShared = !added && !removed;
    if (stretches.at(-1)?.isShared !== isShared) stretches.push({ isShared, statements: [[], []] });
    const [old, now] = stretches.at(-1)!.statements;
    if (!added) old.push(...left[0].splice(0, count));
    if (!removed) now.push(...left[1].splice(0, count));
  }
  return stretches;
}

/** Its tokens outside the statements within it. */
function headOf(tokens: Tokens, { first, last, children, kind }: Statement): string {
  return kind === "block" ? "{}" : textAround(tokens, first, last, children);
}

function textAround(tokens: Tokens, first: number, last: number, holes: { first: number; last: number }[]): string {
  const edges = [first - 1, ...holes.flatMap((hole) => [hole.first, hole.last]), last + 1];
  const pieces: string[] = [];
  for (let at = 0; at < edges.length; at += 2)
    pieces.push(edges[at]! + 1 < edges[at + 1]! ? tokens.canonical(edges[at]! + 1, edges[at + 1]! - 1) : "");
  return pieces.join("\n");
}

function unbraced(statement: Statement): Statement[] {
  return statement.kind === "block" ? statement.children : [statement];
}

function conditionsIn({ conditions, tokens }: SourceFile, statements: Statement[]): Condition[] {
  if (statements.length === 0) return [];
  const [first, last] = [statements[0]!.first, statements.at(-1)!.last];
  return conditions.filter(
    (each) => each.tokens === tokens && each.kind !== "argument" && each.first >= first && each.last <= last,
  );
}

function without(conditions: Condition[], others: Condition[]): Condition[] {
  const left = new Map<string, number>();
  for (const text of others.map(textOfCondition)) left.set(text, (left.get(text) ?? 0) + 1);
  return conditions.filter((condition) => {
    const text = textOfCondition(condition);
    return left.set(text, (left.get(text) ?? 0) - 1).get(text)! < 0;
  });
}
