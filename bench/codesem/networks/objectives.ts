/** What each model is asked about unlabelled code (the paper's section 3.2.1), and the words that it knows. */

import { groupBy } from "../../tables.js";
import { type Graph, isInnerNode } from "../programs/representations.js";
import type { Architecture, Batch, Head, Model, Program, Questions } from "./network.js";

export type Random = () => number;
type Objective = (corpus: Program[], architecture: Architecture) => (programs: Program[], random: Random) => Batch;

const [UNKNOWN, MASK, SEPARATOR] = [0, 1, 2];
/** The ends of logical lines have fixed places too. */
const reserved = ["[OOV]", "[MASK]", "[SEP]", ";", "{", "}"];
const fewestUses = 10;
const hiddenShare = 0.15;

export function vocabularyOf(graphs: Graph[], mostWords: number): string[] {
  const counts = new Map<string, number>();
  for (const { words } of graphs) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  const common = [...counts].filter(([, count]) => count >= fewestUses).sort(([, a], [, b]) => b - a);
  return [...new Set([...reserved, ...common.map(([word]) => word)])].slice(0, mostWords);
}

export function encoder(vocabulary: string[]): (graph: Graph) => Program {
  const ids = new Map(vocabulary.map((word, id) => [word, id]));
  return (graph) => ({ ...graph, ids: graph.words.map((word) => ids.get(word) ?? UNKNOWN) });
}

export function pick<Item>(items: readonly Item[], random: Random): Item {
  return items[Math.floor(random() * items.length)]!;
}

/** Half of the programs go on, after some logical line, with the lines of another. Tokens are masked as well. */
const maskedTokensAndNextLine: Objective =
  (corpus, { length }) =>
  (originals, random) => {
    const lineStart = ({ ids }: Program): number => {
      const ends = [...ids.keys()].filter(
        (at) => at < ids.length / 2 && ids[at]! > SEPARATOR && ids[at]! < reserved.length,
      );
      return (pick(ends, random) ?? 0) + 1;
    };
    const joined = originals.map((program) => {
      const other = random() < 0.5 ? program : pick(corpus, random);
      const cut = lineStart(program);
      const rest = other.ids.slice(other === program ? cut : lineStart(other));
      const ids = [...program.ids.slice(0, cut), SEPARATOR, ...rest].slice(0, length);
      return { program: { ...program, ids }, cut, follows: other === program };
    });
    const { programs, questions } = mask(
      joined.map(({ program }) => program),
      ({ ids }, node) => ids[node] !== SEPARATOR,
      length,
      random,
    );
    const next = { pools: joined.map(({ cut }) => [[cut]]), labels: joined.map(({ follows }) => Number(follows)) };
    return { programs, questions: { ...questions, next } };
  };

/** The counterfeits come from a bigram model of the corpus. */
const replacedTokens: Objective = (corpus, { length }) => {
  const bigrams = corpus.flatMap(({ ids }) => ids.map((id, at) => [ids[at - 1], id] as const));
  const followers = new Map(groupBy(bigrams, ([before]) => before));
  return (originals, random) => {
    const programs = originals.map(({ ids, ...rest }) => ({
      ...rest,
      ids: ids.map((id, at) => (random() < hiddenShare ? pick(followers.get(ids[at - 1])!, random)[1] : id)),
    }));
    const asked = programs.map(({ ids }, at) =>
      ids.map((id, node): Asked => ({ nodes: [node], label: Number(id !== originals[at]!.ids[node]) })),
    );
    return { programs, questions: { replaced: questionsOf(asked, length, 1) } };
  };
};

/** Only tokens that came earlier in the program are masked. */
const maskedNodes: Objective =
  (_, { length }) =>
  (programs, random) =>
    mask(
      programs,
      ({ words }, node) => !isInnerNode(words[node]!) && words.indexOf(words[node]!) < node,
      length,
      random,
    );

/** Half of the pairs are chosen among the edges. The edge that is asked about is taken out of the graph. */
const adjacentEdges: Objective =
  (_, { length, edgeKinds }) =>
  (originals, random) => {
    const count = Math.ceil(length * hiddenShare);
    const asked = originals.map(({ ids, edges }) =>
      Array.from({ length: count }, (): Asked => {
        const anyNode = (): number => Math.floor(random() * ids.length);
        const [, from, to] = (random() < 0.5 ? pick(edges, random) : undefined) ?? [0, anyNode(), anyNode()];
        return { nodes: [from, to], label: edges.find(([, a, b]) => a === from && b === to)?.[0] ?? edgeKinds };
      }),
    );
    const programs = originals.map(({ edges, ...rest }, at) => ({
      ...rest,
      edges: edges.filter(([, from, to]) => !asked[at]!.some(({ nodes }) => nodes[0] === from && nodes[1] === to)),
    }));
    return { programs, questions: { edge: questionsOf(asked, count, 2) } };
  };

/** In the order in which they are trained. */
export const objectives: Record<Model, Record<string, Objective>> = {
  cubert: { "masked tokens and next line": maskedTokensAndNextLine },
  codebert: { "replaced tokens": replacedTokens },
  ggnn: { "masked nodes": maskedNodes, "adjacent edges": adjacentEdges },
  sandwich: { "masked nodes": maskedNodes, "adjacent edges": adjacentEdges },
};

export function pretrainingHeads(model: Model, words: number, edgeKinds: number): Record<string, Head> {
  const masked = { reads: 1, classes: words };
  if (model === "cubert") return { masked, next: { reads: 1, classes: 2 } };
  if (model === "codebert") return { replaced: { reads: 1, classes: 2 } };
  return { masked, edge: { reads: 2, classes: edgeKinds + 1 } };
}

interface Asked {
  nodes: number[];
  label: number;
}

function mask(
  originals: Program[],
  canHide: (program: Program, node: number) => boolean,
  length: number,
  random: Random,
): Batch {
  const asked = originals.map((program) => {
    const { ids } = program;
    const candidates = [...ids.keys()].filter((node) => canHide(program, node));
    const chosen = Array.from({ length: Math.ceil(ids.length * hiddenShare) }, () => pick(candidates, random) ?? []);
    return [...new Set(chosen.flat())].map((node): Asked => ({ nodes: [node], label: ids[node]! }));
  });
  const programs = originals.map(({ ids, ...rest }, at) => ({
    ...rest,
    ids: ids.map((id, node) => (asked[at]!.some(({ nodes }) => nodes[0] === node) ? MASK : id)),
  }));
  return { programs, questions: { masked: questionsOf(asked, Math.ceil(length * hiddenShare), 1) } };
}

/** Padded to `count` for each program, since a batch of another shape would be compiled anew. */
function questionsOf(asked: Asked[][], count: number, reads: number): Questions {
  const padding: Asked = { nodes: Array<number>(reads).fill(0), label: -1 };
  const padded = asked.map((own) => Array.from({ length: count }, (_, at) => own[at] ?? padding));
  return {
    pools: padded.map((own) => own.flatMap(({ nodes }) => nodes.map((node) => [node]))),
    labels: padded.flat().map(({ label }) => label),
  };
}
