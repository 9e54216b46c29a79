/** Trains one network and scores it on the test projects. Run again, it goes on from its checkpoint. */

import { defaultDevice, init } from "@jax-js/jax";
import { Command, InvalidArgumentError, Option } from "commander";
import { printTable } from "../tables.js";
import { cachePath } from "./data/cache.js";
import { aliasMaterial, equivalenceMaterial } from "./material.js";
import { models } from "./networks/network.js";
import { type Choices, nameOf, runOf, sizes, stages, tasks } from "./networks/runs.js";
import { train } from "./networks/training.js";
import { representations } from "./programs/representations.js";
import { aliasRows, equivalenceRows } from "./rows.js";
import { scoresOf } from "./scores.js";

const command = new Command("train:codesem")
  .addOption(new Option("--task <name>").choices(tasks).default("alias"))
  .addOption(new Option("--model <name>").choices(models).default("cubert"))
  .addOption(new Option("--representation <name>", "default: tokens, or pdg-ast").choices(Object.keys(representations)))
  .addOption(
    new Option("--variables <what>", "what the alias head reads; default: def+use").choices(["def", "def+use"]),
  )
  .addOption(new Option("--stages <names...>", "default: all").choices(stages))
  .addOption(new Option("--size <name>").choices(Object.keys(sizes)).default("medium"))
  .option("--steps <count>", "of fine-tuning; each other stage takes half as many", count)
  .option("--length <count>", "the most nodes in a program", count)
  .option("--batch <count>", "examples in a step", count)
  .option("--seed <count>", "default: 1", count)
  .option("--checkpoint <file>", "default: one in the corpus folder's cache")
  .option("--gpu", "train through WebGPU, after `npm install --no-save webgpu`")
  .parse();
const { size, checkpoint, gpu, ...choices } = command.opts<
  Choices & { size: keyof typeof sizes; checkpoint?: string; gpu?: true }
>();

try {
  const run = runOf(size, choices);
  if (gpu) await useGpu();
  const { test, material } = await load();
  const path = checkpoint ?? cachePath(`${size}_${nameOf(run)}.checkpoint`);
  const { answers } = await train(run, material, path, console.error);
  const { classes } = material;
  const named = answers.map((at) => classes[at]!);
  printTable(path, ["", "Median", "Pooled", classes.join(" / ")], [[run.model, ...scoresOf(test, named, classes)]]);
} catch (error) {
  command.error(`error: ${(error as Error).message}`);
}

async function load() {
  if (choices.task === "alias") {
    const rows = aliasRows();
    return { test: rows.test, material: await aliasMaterial(rows) };
  }
  const rows = equivalenceRows();
  return { test: rows.test, material: await equivalenceMaterial(rows) };
}

async function useGpu(): Promise<void> {
  // It is large, and few will want it, so it is no dependency.
  const binding = "webgpu";
  const { create, globals } = (await import(binding)) as { create: (flags: string[]) => unknown; globals: object };
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, "navigator", { value: { gpu: create([]), userAgent: "Node" } });
  if (!(await init("webgpu")).includes("webgpu")) throw new Error("WebGPU found no GPU");
  defaultDevice("webgpu");
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}
