/** The four models: embeddings, a stack of the two kinds of layer, and a softmax head for each objective. */

import { nn, numpy as np } from "@jax-js/jax";
import { randomNumbers } from "../../../src/core/equivalence/trials/random.js";
import { hashText } from "../../../src/core/hash.js";
import { sum } from "../../tables.js";
import type { Graph } from "../programs/representations.js";
import {
  dense,
  denseShapes,
  gatedGraphLayer,
  gatedGraphShapes,
  type Shapes,
  type Tensor,
  transformerLayer,
  transformerShapes,
  type Weights,
} from "./layers.js";

export const models = ["cubert", "codebert", "ggnn", "sandwich"] as const;
export type Model = (typeof models)[number];

export interface Head {
  /** How many pooled vectors it reads side by side. */
  reads: number;
  classes: number;
  /** It also reads the distance between the two halves of its input: a linear head cannot compare them itself. */
  compares?: boolean;
}

export interface Architecture {
  model: Model;
  layers: number;
  width: number;
  attentionHeads: number;
  /** The most nodes in a program. */
  length: number;
  words: number;
  edgeKinds: number;
  heads: Record<string, Head>;
}

export type Program = Graph & { ids: number[] };

export interface Questions {
  /** For each program, the sets of nodes whose means the head reads. Each program has as many. */
  pools: number[][][];
  /** One for each `reads` pools, in their order; -1 is padding. */
  labels: number[];
}

export interface Batch {
  programs: Program[];
  /** By head. */
  questions: Record<string, Questions>;
}

export type Tensors = {
  ids: Tensor;
  present: Tensor;
  adjacency: Tensor;
  questions: Record<string, { pools: Tensor; targets: Tensor }>;
};

export function readsGraphs(model: Model): boolean {
  return model === "ggnn" || model === "sandwich";
}

/** A sandwich has a transformer layer between each two graph layers. */
function isGraphLayer({ model }: Architecture, layer: number): boolean {
  return model === "ggnn" || (model === "sandwich" && layer % 2 === 0);
}

export function initialValues(architecture: Architecture, seed: number): Record<string, Float32Array<ArrayBuffer>> {
  const values = Object.entries(shapesOf(architecture)).map(([name, [inputs, outputs]]) => {
    if (outputs === undefined) return [name, new Float32Array(inputs!)] as const;
    const random = randomNumbers(hashText(`${seed} ${name}`));
    const reach = { words: 1, positions: 0.3 }[name] ?? inputs! ** -0.5;
    return [name, Float32Array.from({ length: inputs! * outputs }, () => reach * (2 * random() - 1))] as const;
  });
  return Object.fromEntries(values);
}

export function shapesOf(architecture: Architecture): Shapes {
  const { model, layers, width, length, words, edgeKinds, heads } = architecture;
  const shapes: Shapes = { words: [words, width], ...(model !== "ggnn" && { positions: [length, width] }) };
  for (let layer = 0; layer < layers; layer++) {
    const isGraph = isGraphLayer(architecture, layer);
    Object.assign(shapes, (isGraph ? gatedGraphShapes : transformerShapes)(String(layer), width, 2 * edgeKinds));
  }
  for (const [name, { reads, classes, compares }] of Object.entries(heads))
    Object.assign(shapes, denseShapes(name, reads * width * (compares ? 1.5 : 1), classes));
  return shapes;
}

export function countParameters(architecture: Architecture): number {
  return sum(Object.values(shapesOf(architecture)), ([rows, columns = 1]) => rows! * columns);
}

/** By head, the log-probability of each class for each question. */
export function answer(architecture: Architecture, weights: Weights, batch: Tensors): Record<string, Tensor> {
  let states = np.take(weights.words!.ref, batch.ids.ref, 0);
  if (weights.positions) states = states.add(weights.positions.ref);
  for (let layer = 0; layer < architecture.layers; layer++) {
    states = isGraphLayer(architecture, layer)
      ? gatedGraphLayer(weights, String(layer), states, batch.adjacency)
      : transformerLayer(weights, String(layer), states, batch.present, architecture.attentionHeads);
  }
  states = nn.standardize(states);
  const answers = Object.entries(batch.questions).map(([name, { pools }]) => {
    const { reads, compares } = architecture.heads[name]!;
    let input = np.matmul(pools.ref, states.ref).reshape([-1, reads * architecture.width]);
    if (compares) {
      const [one, other] = np.split(input.ref, 2, 1);
      input = np.concatenate([input, np.abs(one!.sub(other!))], 1);
    }
    return [name, nn.logSoftmax(dense(weights, name, input))] as const;
  });
  return Object.fromEntries(answers);
}

/** The sum of the heads' mean cross-entropies. */
export function loss(architecture: Architecture, weights: Weights, batch: Tensors): Tensor {
  return Object.entries(answer(architecture, weights, batch))
    .map(([name, answers]) => answers.mul(batch.questions[name]!.targets.ref).sum().neg())
    .reduce((total, each) => total.add(each));
}

export function tensorsOf({ length, edgeKinds, heads }: Architecture, { programs, questions }: Batch): Tensors {
  const channels = 2 * edgeKinds;
  const ids = new Int32Array(programs.length * length);
  const present = new Float32Array(ids.length);
  const neighbours = programs.flatMap(({ ids: own, edges }, at) => {
    ids.set(own, at * length);
    present.fill(1, at * length, at * length + own.length);
    const rows = Array.from({ length: length * channels }, (): number[] => []);
    for (const [kind, from, to] of edges) {
      rows[to * channels + kind]!.push(from);
      rows[from * channels + edgeKinds + kind]!.push(to);
    }
    return rows;
  });
  const asked = Object.entries(questions).map(([name, { pools, labels }]) => {
    const { classes } = heads[name]!;
    const targets = new Float32Array(labels.length * classes);
    const count = labels.filter((label) => label >= 0).length;
    for (const [at, label] of labels.entries()) if (label >= 0) targets[at * classes + label] = 1 / count;
    const shape = [labels.length, classes];
    return [
      name,
      { pools: means(pools.flat(), programs.length, length), targets: np.array(targets, { shape }) },
    ] as const;
  });
  return {
    ids: np.array(ids, { shape: [programs.length, length], dtype: np.int32 }),
    present: np.array(present, { shape: [programs.length, length] }),
    adjacency: channels === 0 ? np.zeros([1]) : means(neighbours, programs.length, length),
    questions: Object.fromEntries(asked),
  };
}

/** The matrices that, times the states, give the mean of each set of nodes. */
function means(sets: number[][], programs: number, length: number): Tensor {
  const values = new Float32Array(sets.length * length);
  for (const [row, nodes] of sets.entries()) for (const node of nodes) values[row * length + node]! += 1 / nodes.length;
  return np.array(values, { shape: [programs, sets.length / programs, length] });
}
