/** The settings of one training run. */

import type { Representation } from "../programs/representations.js";
import { type Model, readsGraphs } from "./network.js";

export const tasks = ["alias", "equivalence"] as const;
export const stages = ["general", "specialised", "fine-tuning"] as const;
export type Task = (typeof tasks)[number];

interface Size {
  layers: number;
  width: number;
  attentionHeads: number;
  /** The most nodes in a program. */
  length: number;
  /** The most words in the vocabulary. */
  words: number;
  batch: number;
  rate: number;
  /** Of fine-tuning. Each of the other stages takes half as many. */
  steps: number;
}

export interface Run extends Size {
  task: Task;
  model: Model;
  representation: Representation;
  variables: "def" | "def+use";
  stages: (typeof stages)[number][];
  seed: number;
}

const small = { layers: 2, width: 32, attentionHeads: 2, length: 96, words: 400, batch: 16, rate: 0.004, steps: 300 };
const medium = {
  layers: 3,
  width: 64,
  attentionHeads: 4,
  length: 192,
  words: 1000,
  batch: 16,
  rate: 0.002,
  steps: 1600,
};
/** Its inputs of 2,000 nodes and batches of 32 or 72 would not fit in WebAssembly's memory. */
const paper = { attentionHeads: 4, length: 256, words: 2000, batch: 4, steps: 20_000 };

export const sizes = {
  small: (model: Model): Size => (model === "sandwich" ? { ...small, layers: 3 } : small),
  medium: (): Size => medium,
  paper: (model: Model): Size =>
    readsGraphs(model)
      ? { ...paper, layers: 5, width: 192, rate: 0.001 }
      : { ...paper, layers: 4, width: 256, rate: 5e-5 },
};

export type Choices = Pick<Run, "task" | "model"> & Partial<Run>;

export function runOf(size: keyof typeof sizes, choices: Choices): Run {
  const { task, model, representation = readsGraphs(model) ? "pdg-ast" : "tokens" } = choices;
  if (readsGraphs(model) === (representation === "tokens"))
    throw new Error(`${model} reads ${readsGraphs(model) ? "a graph" : "tokens"}, not ${representation}`);
  const usual = { task, model, representation, variables: "def+use", stages, seed: 1 } as const;
  const run = { ...usual, ...sizes[size](model), ...choices };
  return { ...run, stages: stages.filter((stage) => run.stages.includes(stage)) };
}

export function nameOf({ task, model, representation, variables, stages: own }: Run): string {
  return [task, model, representation, task === "alias" ? variables : [], own].flat().join("_");
}
