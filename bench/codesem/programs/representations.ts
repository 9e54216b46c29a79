/** The paper's ways to show a function to a model (its section 6.2). A token sequence is a graph with no edges. */

import type { FunctionBody } from "../../../src/core/syntax/function-body.js";
import { childrenOf, type Expression } from "../../../src/core/syntax/tree.js";
import { controlDependences, dataDependences, type Link, unitsOf } from "./flow.js";

type EdgeKind = "child" | "next" | "flow" | "data" | "control";

interface Recipe {
  edges: EdgeKind[];
  /** Each statement is a piece of its own, and only its first node is joined to other statements. */
  byStatement: boolean;
}

export const representations = {
  tokens: { edges: [], byStatement: false },
  ast: { edges: ["child", "next", "data", "control"], byStatement: false },
  leaves: { edges: ["next", "data", "control"], byStatement: false },
  "cfg-tokens": { edges: ["next", "flow"], byStatement: true },
  "cfg-ast": { edges: ["child", "flow"], byStatement: true },
  "pdg-tokens": { edges: ["next", "data", "control"], byStatement: true },
  "pdg-ast": { edges: ["child", "data", "control"], byStatement: true },
} satisfies Record<string, Recipe>;

export type Representation = keyof typeof representations;

export interface Graph {
  /** A token's text, or the kind of an inner node in angle brackets. */
  words: string[];
  /** `kind` is a place in the representation's `edges`. */
  edges: [kind: number, from: number, to: number][];
  /** For each variable that was asked about, the node of its definition, then those of its uses. */
  variables: number[][];
}

/** Keeps `length` nodes: those nearest to the tokens in `definitions`, or else the first. */
export function graphOf(body: FunctionBody, name: Representation, length: number, definitions: number[] = []): Graph {
  const { tokens, extent, root } = body;
  const { edges, byStatement }: Recipe = representations[name];
  const upTo = Math.min(root.last, Math.max(extent.first, ...definitions) + length);
  const units = unitsOf(body, upTo);
  const words: string[] = [];
  const nodeAt = new Map<number, number>();
  const children: Link[] = [];
  const add = (word: string, parent: number): number => {
    children.push([parent, words.length]);
    return words.push(word) - 1;
  };
  const addLeaves = (first: number, last: number, parent = -1): void => {
    for (let token = first; token <= last; token++) nodeAt.set(token, add(tokens.word(token), parent));
  };
  const addTree = (kind: string, first: number, last: number, parts: Expression[], parent: number): number => {
    const node = add(`<${kind}>`, parent);
    let token = first;
    for (const part of parts.filter((each) => each.first < each.last)) {
      addLeaves(token, part.first - 1, node);
      addTree(part.kind, part.first, part.last, childrenOf(part), node);
      token = part.last + 1;
    }
    addLeaves(token, last, node);
    return node;
  };

  const heads: number[] = [];
  if (!byStatement && !edges.includes("child")) addLeaves(extent.first, upTo);
  for (const { kind, first, last, expressions, parent } of units) {
    if (edges.includes("child")) {
      heads.push(addTree(kind, first, last, expressions, byStatement ? -1 : (heads[parent] ?? -1)));
      continue;
    }
    if (byStatement) addLeaves(first, last);
    heads.push(nodeAt.get(first) ?? -1);
  }

  const data = dataDependences(body, units);
  const headOf = (token: number): number => heads[units.findLastIndex(({ first }) => first <= token)]!;
  const between = (links: Link[], nodeOf: (end: number) => number | undefined): Link[] =>
    links.map(([from, to]) => [nodeOf(from) ?? -1, nodeOf(to) ?? -1]);
  const leaves = [...nodeAt.values()];
  const flow = units.flatMap(({ successors }, at) => successors.map((next): Link => [at, next]));
  const links: Record<EdgeKind, () => Link[]> = {
    child: () => children,
    next: () =>
      leaves.flatMap((node, at) => (byStatement && heads.includes(node) ? [] : [[leaves[at - 1] ?? -1, node]])),
    flow: () => between(flow, (unit) => heads[unit]),
    data: () => between(data, byStatement ? headOf : (token) => nodeAt.get(token)),
    control: () => between(controlDependences(units), (unit) => heads[unit]),
  };
  const variables = definitions.map((definition) => {
    const uses = data.filter(([from]) => from === definition).map(([, to]) => to);
    return [definition, ...uses].flatMap((token) => nodeAt.get(token) ?? []);
  });
  const all = edges.flatMap((kind, at) => links[kind]().map(([from, to]): Graph["edges"][0] => [at, from, to]));
  return crop({ words, edges: all, variables }, length);
}

export function isInnerNode(word: string): boolean {
  return /^<[a-z]/.test(word);
}

/** Edges to a node that is not kept go with it, as do those to -1, which stands for no node. */
function crop({ words, edges, variables }: Graph, length: number): Graph {
  const anchors = variables.length === 0 ? [0] : variables.map(([definition]) => definition ?? 0);
  const distances = words.map((_, node) => Math.min(...anchors.map((anchor) => Math.abs(node - anchor))));
  const nearest = [...words.keys()].sort((a, b) => distances[a]! - distances[b]!).slice(0, length);
  const kept = new Map(nearest.sort((a, b) => a - b).map((node, at) => [node, at]));
  return {
    words: nearest.map((node) => words[node]!),
    edges: edges
      .filter(([, from, to]) => kept.has(from) && kept.has(to))
      .map(([kind, from, to]) => [kind, kept.get(from)!, kept.get(to)!]),
    variables: variables.map((nodes) => nodes.flatMap((node) => kept.get(node) ?? [])),
  };
}
