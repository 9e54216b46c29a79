/** A function's control flow and its dependences, between statements as the engine reads them. */

import { isLoop, jumpsAway } from "../../../src/core/flow/branches.js";
import type { FunctionBody } from "../../../src/core/syntax/function-body.js";
import type { Statement } from "../../../src/core/syntax/statements.js";
import { T } from "../../../src/core/syntax/token-kinds.js";
import { type Expression, partsOf } from "../../../src/core/syntax/tree.js";

/** A simple statement, the head of a compound one, or the function's own head, which is unit 0. */
export interface Unit {
  kind: string;
  first: number;
  last: number;
  /** The unit that it is nested in. */
  parent: number;
  expressions: Expression[];
  declared: number[];
  successors: number[];
}

export type Link = [from: number, to: number];

interface Surroundings {
  parent: number;
  breaks: number[];
  continues: number[];
  switchAt?: number;
}

/** In the order of the source. Statements that start after the token `upTo` are left out. */
export function unitsOf(body: FunctionBody, upTo: number): Unit[] {
  const { tokens, extent } = body;
  const declared = body.parameters.map(({ token }) => token);
  const head = { kind: "function", first: extent.first, last: extent.body - 1, parent: -1 };
  const units: Unit[] = [{ ...head, expressions: [], declared, successors: [] }];
  const lead = (sources: number[], target: number): void => sources.forEach((at) => units[at]!.successors.push(target));
  const add = (statement: Statement, first: number, last: number, parent: number, sources: number[]): number => {
    const declarations = body.declarationsOf(statement);
    const { start, step } = body.clausesOf(statement);
    const expressions = [start, ...declarations.map(({ initial }) => initial), body.expressionOf(statement), step]
      .filter((each) => each !== undefined)
      .filter((each) => each.first >= first && each.last <= last);
    const declared = declarations.map(({ token }) => token);
    units.push({ kind: statement.kind, first, last, parent, expressions, declared, successors: [] });
    lead(sources, units.length - 1);
    return units.length - 1;
  };

  /** From the units that lead into the statement to those that lead out of it. */
  const follow = (statement: Statement, sources: number[], around: Surroundings): number[] => {
    const { kind, first, last, children } = statement;
    if (first > upTo || kind === "empty") return sources;
    if (kind === "block") return children.reduce((exits, child) => follow(child, exits, around), sources);
    const jumpsIn = kind === "case" && around.switchAt !== undefined ? [around.switchAt] : [];
    const unit = add(statement, first, (children[0]?.first ?? last + 1) - 1, around.parent, [...sources, ...jumpsIn]);
    const inside = { ...around, parent: unit };
    if (kind === "switch") {
      const breaks: number[] = [];
      const exits = follow(children[0]!, [], { ...inside, breaks, switchAt: unit });
      const hasDefault = units[unit]!.successors.some((at) => tokens.kind(units[at]!.first) === T.Default);
      return [...exits, ...breaks, ...(hasDefault ? [] : [unit])];
    }
    if (isLoop(statement)) {
      const loop: Surroundings = { ...inside, breaks: [], continues: [] };
      const ends = [...follow(children[0]!, [unit], loop), ...loop.continues];
      const test = kind === "do" ? add(statement, children[0]!.last + 1, last, unit, ends) : unit;
      lead(kind === "do" ? [test] : ends, unit);
      return [test, ...loop.breaks];
    }
    if (children.length > 0)
      return [...children.flatMap((child) => follow(child, [unit], inside)), ...(children.length === 1 ? [unit] : [])];
    if (kind === "break") around.breaks.push(unit);
    if (kind === "continue") around.continues.push(unit);
    return jumpsAway(tokens, statement) ? [] : [unit];
  };

  const exits = follow(body.root, [0], { parent: 0, breaks: [], continues: [] });
  const labels = new Map(units.flatMap(({ kind, first }, at) => (kind === "label" ? [[tokens.word(first), at]] : [])));
  for (const { kind, first, successors } of units) {
    const label = kind === "goto" ? labels.get(tokens.word(first + 1)) : undefined;
    if (label !== undefined) successors.push(label);
  }
  // One past the last unit stands for the function's end.
  const deadEnds = [...units.keys()].filter((at) => units[at]!.successors.length === 0);
  lead([...new Set([...exits, ...deadEnds])], units.length);
  return units;
}

/** Between units: the second surely runs after one branch of the first, and need not after another (Ferrante et al.). */
export function controlDependences(units: Unit[]): Link[] {
  const bit = (at: number): bigint => 1n << BigInt(at);
  const postDominators = [...units.map(() => bit(units.length + 1) - 1n), bit(units.length)];
  for (let changed = true; changed;) {
    changed = false;
    for (let at = units.length - 1; at >= 0; at--) {
      const found = units[at]!.successors.reduce((all, next) => all & postDominators[next]!, -1n) | bit(at);
      changed ||= found !== postDominators[at];
      postDominators[at] = found;
    }
  }
  return units.flatMap(({ successors }, at) => {
    if (successors.length < 2) return [];
    const some = successors.reduce((all, next) => all | postDominators[next]!, 0n) & ~postDominators[at]!;
    return [...units.keys()].filter((other) => some & bit(other)).map((other): Link => [at, other]);
  });
}

/** Between tokens: from a variable's definition to each use that it reaches. */
export function dataDependences({ tokens }: FunctionBody, units: Unit[]): Link[] {
  const accesses = units.map(({ expressions, declared }) => {
    const parts = expressions.flatMap((expression) => partsOf(expression));
    const targets = parts.map((part) =>
      part.kind === "assignment" ? part.left : part.kind === "update" && part.operand,
    );
    const replaced = parts.flatMap((part) => (part.kind === "assignment" && part.operator === "=" ? part.left : []));
    const named = (token: number): { token: number; name: string } => ({ token, name: tokens.word(token) });
    const written = targets.flatMap((target) => (target && target.kind === "name" ? target.first : []));
    return {
      definitions: [...declared, ...written].map(named),
      uses: parts.filter((part) => part.kind === "name" && !replaced.includes(part)).map(({ first }) => named(first)),
    };
  });
  const links: Link[] = [];
  for (const [start, { definitions }] of accesses.entries()) {
    for (const { token, name } of definitions) {
      const reached = new Set(units[start]!.successors);
      for (const at of reached) {
        const access = accesses[at];
        for (const use of access?.uses ?? []) if (use.name === name) links.push([token, use.token]);
        if (access?.definitions.every((other) => other.name !== name))
          for (const next of units[at]!.successors) reached.add(next);
      }
    }
  }
  return links;
}
