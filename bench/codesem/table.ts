/** CodeSem's study on one fixed split, beside the paper's figures. docs/codesem.md states the method. */

import { writeFileSync } from "node:fs";
import { Command, Option } from "commander";
import { PREDICTOR_PATH } from "../../src/runtime/predictor.js";
import { groupBy, printTable, type Row as Line } from "../tables.js";
import { aliasFeatures, aliasVerdicts, equivalenceFeatures, equivalenceVerdicts } from "./analysis.js";
import { fitBaselines, printSvf } from "./baselines.js";
import { cachePath } from "./data/cache.js";
import { type Row, sample, type Split } from "./data/split.js";
import { aliasMaterial, equivalenceMaterial } from "./material.js";
import { type Choices, nameOf, runOf, sizes, type Task, tasks } from "./networks/runs.js";
import { type Material, train } from "./networks/training.js";
import { aliasClasses, aliasRows, equivalenceClasses, equivalenceRows } from "./rows.js";
import { scoresOf } from "./scores.js";

const options = new Command("bench:codesem")
  .addOption(new Option("--task <name>", "only that task").choices(tasks))
  .addOption(new Option("--size <name>", "of the networks").choices(Object.keys(sizes)).default("small"))
  .option("--no-networks", "only the baselines")
  .option("--all-pairs", "ask the analyser about every test pair, not 100 of each project: about a second each")
  .option("--ship", "write the predictor of equivalence to models/")
  .parse()
  .opts<{ task?: Task; size: keyof typeof sizes; networks: boolean; allPairs?: true; ship?: true }>();

/** Each with the paper's figures for aliases and for equivalence (its tables 5 and 6), where it has them. */
const networks: [string, Omit<Choices, "task">, Partial<Record<Task, string>>][] = [
  ["CuBERT", { model: "cubert" }, { alias: "89%", equivalence: "84%" }],
  ["CodeBERT", { model: "codebert" }, { alias: "83%", equivalence: "81%" }],
  ["GGNN, pdg-ast", { model: "ggnn" }, { alias: "77%", equivalence: "81%" }],
  ["Sandwich, pdg-ast", { model: "sandwich" }, { alias: "81%", equivalence: "79%" }],
  ["CuBERT or CodeBERT, fine-tuning only", { model: "cubert", stages: ["fine-tuning"] }, {}],
  ["GGNN, pdg-ast, fine-tuning only", { model: "ggnn", stages: ["fine-tuning"] }, {}],
  ["Sandwich, pdg-ast, fine-tuning only", { model: "sandwich", stages: ["fine-tuning"] }, {}],
  ["GGNN, ast", { model: "ggnn", representation: "ast" }, { alias: "63%", equivalence: "79%" }],
  ["GGNN, leaves", { model: "ggnn", representation: "leaves" }, {}],
  ["GGNN, cfg-tokens", { model: "ggnn", representation: "cfg-tokens" }, { alias: "74%", equivalence: "76%" }],
  ["GGNN, cfg-ast", { model: "ggnn", representation: "cfg-ast" }, { alias: "49%", equivalence: "79%" }],
  ["GGNN, pdg-tokens", { model: "ggnn", representation: "pdg-tokens" }, { alias: "78%", equivalence: "80%" }],
  ["GGNN, pdg-ast, definitions only", { model: "ggnn", variables: "def" }, { alias: "66%" }],
];

if (options.task !== "equivalence") {
  const rows = aliasRows();
  const { forest, answers } = await fitBaselines(aliasClasses, rows, aliasFeatures);
  const all = { ...answers, "iffy's analyser": await aliasVerdicts(rows.test) };
  const lines = baselineLines(rows.test, all, aliasClasses);
  if (options.networks) lines.push(...(await networkLines("alias", rows.test, await aliasMaterial(rows))));
  print("Aliases", rows, aliasClasses, lines);
  await printSvf(forest);
}

if (options.task !== "alias") {
  const rows = equivalenceRows();
  const { forest, answers } = await fitBaselines(equivalenceClasses, rows, equivalenceFeatures);
  if (options.ship) writeFileSync(PREDICTOR_PATH, `${JSON.stringify(forest)}\n`);
  const lines = baselineLines(rows.test, answers, equivalenceClasses);
  // Before the solver is loaded: it defines a global `Worker`, after which jax-js compiles for threads that it lacks.
  const trained = options.networks ? await networkLines("equivalence", rows.test, await equivalenceMaterial(rows)) : [];
  const some = sample(rows.test, options.allPairs ? Infinity : 100);
  const verdicts = await equivalenceVerdicts(some);
  const estimates = some.map((row) => answers["Boosted trees on the analyser's features"]![rows.test.indexOf(row)]!);
  const undecided = some.filter((_, at) => verdicts[at] === "unknown");
  const onSample = {
    [`iffy's analyser, on ${some.length} pairs`]: verdicts,
    "The trees, on those": estimates,
    "The analyser, then the trees, on those": verdicts.map((each, at) => (each === "unknown" ? estimates[at]! : each)),
  };
  const onUndecided = {
    [`The trees, on its ${undecided.length} unknown`]: estimates.filter((_, at) => verdicts[at] === "unknown"),
  };
  lines.push(
    ...baselineLines(some, onSample, equivalenceClasses),
    ...baselineLines(undecided, onUndecided, equivalenceClasses),
  );
  print("Equivalence", rows, equivalenceClasses, [...lines, ...trained]);
}

function baselineLines(test: Row[], answers: Record<string, string[]>, classes: readonly string[]): Line[] {
  return Object.entries(answers).map(([name, own]) => [name, ...scoresOf(test, own, classes), "", "", ""]);
}

async function networkLines(task: Task, test: Row[], material: Material): Promise<Line[]> {
  const lines: Line[] = [];
  for (const [name, choices, paper] of networks.filter(([, { variables }]) => task === "alias" || !variables)) {
    const run = runOf(options.size, { task, ...choices });
    const path = cachePath(`${options.size}_${nameOf(run)}.checkpoint`);
    const result = await train(run, material, path, (line) => console.error(`${task}, ${name}: ${line}`));
    const answers = result.answers.map((at) => material.classes[at]!);
    const cost = [result.parameters, Math.round(result.cpuSeconds)];
    lines.push([name, ...scoresOf(test, answers, material.classes), paper[task] ?? "", ...cost]);
  }
  return lines;
}

function print(
  title: string,
  { train, validation, test }: Split<Row>,
  classes: readonly string[],
  lines: Line[],
): void {
  const counts = groupBy(test, ({ project }) => project).map(([project, own]) => `${project} ${own.length}`);
  const labels = classes.map((name) => `${name} ${test.filter(({ label }) => label === name).length}`);
  const sets = `${train.length} training rows, ${validation.length} for validation`;
  printTable(
    `${title}: ${sets}, ${test.length} for the test (${counts.join(", ")}; ${labels.join(", ")})`,
    ["", "Median", "Pooled", classes.join(" / "), "Paper", "Parameters", "CPU, s"],
    lines,
  );
}
