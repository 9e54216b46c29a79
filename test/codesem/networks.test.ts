import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize } from "node:v8";
import { grad, jit, numpy as np, tree } from "@jax-js/jax";
import { afterAll, expect, test } from "@jest/globals";
import type { Weights } from "../../bench/codesem/networks/layers.js";
import {
  countParameters,
  initialValues,
  loss,
  type Model,
  models,
  shapesOf,
  type Tensors,
  tensorsOf,
} from "../../bench/codesem/networks/network.js";
import { type Choices, runOf, type Task } from "../../bench/codesem/networks/runs.js";
import { type Example, type Material, prepare, train } from "../../bench/codesem/networks/training.js";
import { randomNumbers } from "../../src/core/equivalence/trials/random.js";
import { bodyOf } from "./code.js";

const folder = mkdtempSync(join(tmpdir(), "iffy-codesem-"));
afterAll(() => rmSync(folder, { recursive: true }));

const tiny = { layers: 2, width: 8, length: 24, batch: 8, steps: 60, rate: 0.03 };
const silent = () => {};

/** `q` is a copy of `p` or the address of something else; two functions return the same number or not. */
function materialFor(task: Task): Material {
  const exampleOf = (number: number): Example => {
    const label = number % 2;
    const body = bodyOf(`f(int *p) { q = ${label ? "&x" : "p"}; g${number}(); }`);
    const returning = (bit: number) => ({ body: () => bodyOf(`f() { g${number}(); return ${bit % 2}; }`) });
    const pointers = { body: () => body, definitions: [body.parameters[0]!.token, body.mentionsOf("q")[0]!] };
    const code = task === "alias" ? [pointers] : [returning(number >> 1), returning((number >> 1) + label)];
    return { key: String(number), code, label };
  };
  const examples = (from: number, count: number) => Array.from({ length: count }, (_, at) => exampleOf(from + at));
  const sets = {
    specialised: examples(0, 8),
    train: examples(8, 24),
    validation: examples(32, 8),
    test: examples(40, 12),
  };
  return { classes: ["same", "other"], ...sets };
}

const labels = materialFor("alias").test.map(({ label }) => label);

test.each<[Model, Task]>([
  ["cubert", "alias"],
  ["codebert", "equivalence"],
  ["ggnn", "equivalence"],
  ["sandwich", "alias"],
])("%s learns a tiny %s task through all three stages", async (model, task) => {
  const lines: string[] = [];
  const run = runOf("small", { task, model, ...tiny });
  const { answers } = await train(run, materialFor(task), join(folder, model), (line) => lines.push(line));
  expect(answers).toEqual(labels);
  const losses = lines.slice(1, 6).map((line) => Number(/loss ([\d.]+)/.exec(line)![1]));
  expect(losses.at(-1)).toBeLessThan(losses[0]!);
});

// A sandwich has both kinds of layer.
test.each<Task>(["alias", "equivalence"])(
  "the gradient of each weight agrees with finite differences, for %s",
  (task) => {
    const run = runOf("small", { task, model: "sandwich", ...tiny, width: 4, batch: 2 });
    const { architecture, phases } = prepare(run, materialFor(task));
    const batch = tensorsOf(architecture, phases.at(-1)!.batch(randomNumbers(2)));
    const values = initialValues(architecture, 1);
    const shapes = Object.entries(shapesOf(architecture));
    const random = randomNumbers(1);
    const weightsWith = (moved?: string, shift?: number[]): Weights =>
      Object.fromEntries(
        shapes.map(([name, shape]) => {
          const own = Float32Array.from(values[name]!, (value, at) => value + (name === moved ? shift![at]! : 0));
          return [name, np.array(own, { shape }).astype(np.float64)];
        }),
      );
    const lossOf = jit((weights: Weights, own: Tensors) => loss(architecture, weights, own));
    const gradientOf = jit(grad((weights: Weights, own: Tensors) => loss(architecture, weights, own)));
    const gradients = gradientOf(weightsWith(), tree.ref(batch));
    const slopes = shapes.map(([name]) => {
      const direction = Array.from(values[name]!, () => random() - 0.5);
      const at = (step: number) =>
        lossOf(
          weightsWith(
            name,
            direction.map((part) => part * step),
          ),
          tree.ref(batch),
        ).item();
      const slope = [...gradients[name]!.dataSync()].reduce((sum, part, index) => sum + part * direction[index]!, 0);
      expect([name, slope]).toEqual([name, expect.closeTo((at(1e-3) - at(-1e-3)) / 2e-3, 3)]);
      return slope;
    });
    expect(slopes.filter((slope) => Math.abs(slope) > 1e-3).length).toBeGreaterThan(shapes.length / 2);
  },
);

test("a run that is stopped and resumed ends with the same weights, and other settings are refused", async () => {
  const choices: Choices = {
    task: "alias",
    model: "cubert",
    ...tiny,
    layers: 1,
    steps: 10,
    stages: ["specialised", "fine-tuning"],
  };
  const [run, material] = [runOf("small", choices), materialFor("alias")];
  const [whole, stopped] = [join(folder, "whole"), join(folder, "stopped")];
  const stop = (line: string) => {
    if (line.startsWith("fine-tuning: step 4")) throw new Error("stopped");
  };
  await train(run, material, whole, silent);
  await expect(train(run, material, stopped, stop)).rejects.toThrow("stopped");
  const lines: string[] = [];
  await train(run, material, stopped, (line) => lines.push(line));
  expect(lines[1]).toMatch(/^fine-tuning: step 6 of 10/);
  const [one, other] = [whole, stopped].map((path) => deserialize(readFileSync(path)).snapshot.weights);
  expect(other).toEqual(one);
  await expect(train({ ...run, seed: 2 }, material, whole, silent)).rejects.toThrow("other settings or data");
});

test.each(models)("%s has about 3 million parameters at the paper's size", (model) => {
  const run = runOf("paper", { task: "alias", model });
  const { architecture } = prepare(run, materialFor("alias"));
  expect(countParameters({ ...architecture, words: run.words }) / 1e6).toBeCloseTo(3.1, -0.2);
});
