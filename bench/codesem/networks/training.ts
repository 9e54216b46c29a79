/** Takes one model through its stages. Each batch follows from the seed and its step, so a resumed run ends the same. */

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import type { FunctionBody } from "../../../src/core/syntax/function-body.js";
import { randomNumbers } from "../../../src/core/equivalence/trials/random.js";
import { digest, hashText } from "../../../src/core/hash.js";
import { graphOf, representations } from "../programs/representations.js";
import { Learner, type Snapshot, type Values } from "./learner.js";
import { type Architecture, type Batch, countParameters, initialValues, type Program } from "./network.js";
import { encoder, objectives, pick, pretrainingHeads, type Random, vocabularyOf } from "./objectives.js";
import type { Run } from "./runs.js";

export interface Code {
  body: () => FunctionBody;
  /** The tokens that define the two variables of an alias question. */
  definitions?: number[];
}

export interface Example {
  key: string;
  /** One function for aliases, two for equivalence. */
  code: Code[];
  label: number;
}

export interface Material {
  classes: readonly string[];
  /** Labelled by iffy's analysers. */
  specialised: Example[];
  train: Example[];
  validation: Example[];
  test: Example[];
}

export interface Result {
  /** A class for each test example. */
  answers: number[];
  parameters: number;
  cpuSeconds: number;
}

interface Checkpoint {
  /** Of the settings and the data. */
  fingerprint: string;
  phase: number;
  step: number;
  snapshot: Snapshot;
  best?: { accuracy: number; weights: Values };
  cpuSeconds: number;
  result?: Result;
}

interface Phase {
  name: string;
  steps: number;
  batch: (random: Random) => Batch;
}

/** In each phase, so many times: progress is reported, a checkpoint saved and, in fine-tuning, the model validated. */
const pauses = 5;

export async function train(
  run: Run,
  material: Material,
  path: string,
  report: (line: string) => void,
): Promise<Result> {
  const { classes, ...sets } = material;
  const rows = Object.values(sets).map((examples) => examples.map(({ key, label }) => key + label));
  const fingerprint = digest(JSON.stringify([run, rows]));
  const saved = existsSync(path) ? (deserialize(readFileSync(path)) as Checkpoint) : undefined;
  if (saved && saved.fingerprint !== fingerprint)
    throw new Error(`${path} was trained with other settings or data: delete it, or name another file`);
  if (saved?.result) return saved.result;

  const start = process.cpuUsage();
  const { architecture, phases, batchOf } = prepare(run, material);
  const weights = initialValues(architecture, run.seed);
  const state: Checkpoint = saved ?? { fingerprint, phase: 0, step: 0, snapshot: { weights }, cpuSeconds: 0 };
  const cpuSeconds = (): number =>
    state.cpuSeconds + (process.cpuUsage(start).user + process.cpuUsage(start).system) / 1e6;
  const save = (): void => {
    writeFileSync(`${path}.new`, serialize({ ...state, cpuSeconds: cpuSeconds() }));
    renameSync(`${path}.new`, path);
  };
  const learner = new Learner(architecture, state.snapshot);
  const classify = async (examples: Example[]): Promise<number[]> => {
    const answers: number[] = [];
    for (let from = 0; from < examples.length; from += run.batch) {
      const full = Array.from({ length: run.batch }, (_, at) => examples[(from + at) % examples.length]!);
      answers.push(...(await learner.classify(batchOf(full), run.task)));
    }
    return answers.slice(0, examples.length);
  };

  const parameters = countParameters(architecture);
  report(`${parameters.toLocaleString("en")} parameters, ${classes.length} classes${saved ? ", resuming" : ""}`);
  for (; state.phase < phases.length; state.phase++, state.step = 0) {
    const { name, steps, batch } = phases[state.phase]!;
    while (state.step < steps) {
      const count = Math.min(Math.ceil(steps / pauses), steps - state.step);
      let total = 0;
      for (const end = state.step + count; state.step < end; state.step++) {
        const random = randomNumbers(hashText(`${run.seed} ${name} ${state.step}`));
        total += await learner.learn(batch(random), run.rate * (1 - state.step / steps), state.step + 1);
      }
      if (!Number.isFinite(total)) throw new Error(`the loss is not finite in ${name}`);
      state.snapshot = await learner.snapshot();
      let line = `${name}: step ${state.step} of ${steps}, loss ${(total / count).toFixed(3)}`;
      if (name === "fine-tuning") {
        const answers = await classify(material.validation);
        const accuracy = material.validation.filter(({ label }, at) => label === answers[at]).length / answers.length;
        if (accuracy >= (state.best?.accuracy ?? 0)) state.best = { accuracy, weights: state.snapshot.weights };
        line += `, validation ${(100 * accuracy).toFixed(1)}%`;
      }
      save();
      report(`${line}, ${cpuSeconds().toFixed(0)} CPU s`);
    }
    // Adam starts afresh in each phase.
    state.snapshot = { weights: state.best?.weights ?? state.snapshot.weights };
    learner.restore(state.snapshot);
  }
  state.result = { answers: await classify(material.test), parameters, cpuSeconds: cpuSeconds() };
  save();
  learner.dispose();
  return state.result;
}

export function prepare(
  run: Run,
  material: Material,
): { architecture: Architecture; phases: Phase[]; batchOf: (examples: Example[]) => Batch } {
  const { task, model, representation, length, steps } = run;
  const graphFor = ({ body, definitions }: Code) => graphOf(body(), representation, length, definitions);
  const unlabelled = [...new Set([...material.train, ...material.specialised].flatMap(({ code }) => code))];
  const graphs = unlabelled.map(graphFor);
  const vocabulary = vocabularyOf(graphs, run.words);
  const encode = encoder(vocabulary);
  const corpus = graphs.map(encode);
  const programs = new Map(unlabelled.map((code, at) => [code, corpus[at]!]));
  const programOf = (code: Code): Program =>
    programs.get(code) ?? programs.set(code, encode(graphFor(code))).get(code)!;

  const edgeKinds = representations[representation].edges.length;
  const withUses = run.variables === "def+use";
  const head = {
    reads: task === "alias" && withUses ? 4 : 2,
    classes: material.classes.length,
    compares: task === "equivalence",
  };
  const heads = { ...pretrainingHeads(model, vocabulary.length, edgeKinds), [task]: head };
  const architecture: Architecture = { ...run, words: vocabulary.length, edgeKinds, heads };
  const poolsOf = ({ ids, variables }: Program): number[][] =>
    task === "alias"
      ? variables.flatMap((nodes) => (withUses ? [nodes.slice(0, 1), nodes.slice(1)] : [nodes.slice(0, 1)]))
      : [[...ids.keys()]];
  const batchOf = (examples: Example[]): Batch => {
    const own = examples.flatMap(({ code }) => code.map(programOf));
    return {
      programs: own,
      questions: { [task]: { pools: own.map(poolsOf), labels: examples.map(({ label }) => label) } },
    };
  };

  const draw = <Item>(items: Item[], random: Random): Item[] =>
    Array.from({ length: run.batch }, () => pick(items, random));
  const general = Object.entries(objectives[model]).map(([name, objective], _, all): Phase => {
    const batch = objective(corpus, architecture);
    return { name, steps: Math.ceil(steps / 2 / all.length), batch: (random) => batch(draw(corpus, random), random) };
  });
  const labelled = (name: string, count: number, examples: Example[]): Phase[] => [
    { name, steps: count, batch: (random) => batchOf(draw(examples, random)) },
  ];
  const stages = {
    general,
    specialised: labelled("the analysers' labels", Math.ceil(steps / 2), material.specialised),
    "fine-tuning": labelled("fine-tuning", steps, material.train),
  };
  return { architecture, phases: run.stages.flatMap((stage) => stages[stage]), batchOf };
}
