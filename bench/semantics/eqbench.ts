/** Asks `iffy equiv` about each C pair of EqBench. Only the folder's name holds the label, and the checker never sees it. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Comparison } from "../../src/core/equivalence/compare.js";
import { compareFunction } from "../../src/core/equivalence/query.js";
import { predictEquivalence, type Prediction } from "../../src/core/prediction/equivalence.js";
import { SourceFile } from "../../src/core/source/source-file.js";
import { loadParser } from "../../src/runtime/parser.js";
import { loadPredictor } from "../../src/runtime/predictor.js";
import { withSolver } from "../../src/runtime/solver.js";
import { corpusPath } from "../corpora.js";
import { countAndShare, groupBy, printTable, sum } from "../tables.js";

interface Answer {
  pair: string;
  label: "equivalent" | "different";
  name: string;
  comparison: Comparison;
  seconds: number;
  prediction?: Prediction;
}

export async function runEqBench({ list = false, only = "", json = false } = {}): Promise<void> {
  const paths = readdirSync(corpusPath("eqbench", "benchmarks"), { recursive: true, encoding: "utf8" });
  const pairs = paths.filter((path) => /\/oldV?\.c$/.test(path)).map(dirname);
  const answers: Answer[] = [];
  for (const pair of pairs.filter((each) => new RegExp(only).test(each)).sort()) {
    const answer = await answerFor(pair);
    answers.push(answer);
    if (json) console.log(JSON.stringify(answer));
    else if (list) console.log(describe(answer));
  }
  if (json) return;

  const rowOf = (name: string, group: Answer[]) => [
    name,
    group.length,
    countAndShare(group.filter(isDecided).length, group.length),
    group.filter(({ label, comparison }) => comparison.verdict === label).length,
    group.filter(isAgainstLabel).length,
    ...timesOf(group).map((seconds) => seconds.toFixed(2)),
  ];
  printTable(
    "EqBench's C pairs, on 64 bits with signed char",
    ["", "Pairs", "Decided", "As labelled", "Against the label", "CPU, s", "Median", "Slowest"],
    [
      ...groupBy(answers, ({ pair }) => pair.split("/")[0]!).map(([suite, group]) => rowOf(suite, group)),
      ...groupBy(answers, ({ label }) => label).map(([label, group]) => rowOf(`labelled ${label}`, group)),
      rowOf("all", answers),
    ],
  );
  printTable(
    "Predictions for the pairs that are not decided",
    ["Label", "Pairs", "Predicted as labelled"],
    groupBy(
      answers.filter(({ prediction }) => prediction),
      ({ label }) => label,
    ).map(([label, group]) => [label, group.length, group.filter(({ prediction }) => prediction![label] > 0.5).length]),
  );
  console.log(`\nAgainst the label\n\n${answers.filter(isAgainstLabel).map(describe).join("\n")}`);
}

function timesOf(answers: Answer[]): [total: number, median: number, slowest: number] {
  const times = answers.map(({ seconds }) => seconds).sort((a, b) => a - b);
  return [sum(times, (seconds) => seconds), times[times.length >> 1]!, times.at(-1)!];
}

function isDecided({ comparison }: Answer): boolean {
  return comparison.verdict !== "unknown";
}

function isAgainstLabel(answer: Answer): boolean {
  return isDecided(answer) && answer.comparison.verdict !== answer.label;
}

function describe({ pair, name, comparison }: Answer): string {
  const head = `- ${pair}, ${name}: ${comparison.verdict}`;
  if (comparison.verdict !== "different") return "reason" in comparison ? `${head}: ${comparison.reason}` : head;
  return `${head} with ${JSON.stringify(comparison.counterexample)}: old ${comparison.old}, new ${comparison.new}`;
}

/** A pair with several entry points is different if one is, and equivalent if all are. */
async function answerFor(pair: string): Promise<Answer> {
  const folder = corpusPath("eqbench", "benchmarks", pair);
  const parser = await loadParser();
  const sourceOf = (age: string) => {
    const path = [`${age}V.c`, `${age}.c`].map((name) => join(folder, name)).find(existsSync)!;
    return { file: new SourceFile(parser, `${age}.c`, "c", readFileSync(path, "utf8")), headers: [] };
  };
  const [old, now] = [sourceOf("old"), sourceOf("new")];
  const start = process.cpuUsage();
  const results: Pick<Answer, "name" | "comparison">[] = [];
  for (const name of entryPoints(folder, old.file, now.file)) {
    const question = { old, now, name, target: { bits: 64, char: "signed" } as const };
    results.push({ name, comparison: await withSolver((solver) => compareFunction(question, solver)) });
    if (results.at(-1)!.comparison.verdict === "different") break;
  }
  const { user, system } = process.cpuUsage(start);
  const withVerdict = (verdict: string) => results.find(({ comparison }) => comparison.verdict === verdict);
  const result = withVerdict("different") ?? withVerdict("unknown") ?? results[0]!;
  const prediction = withVerdict("unknown") && predictEquivalence(loadPredictor(), { old, now, name: result.name });
  const label = pair.endsWith("/Eq") ? "equivalent" : "different";
  return { pair, label, ...result, seconds: (user + system) / 1e6, prediction };
}

/** With a description, `snippet` or else the function that it names. Without one, each that no other calls. */
function entryPoints(folder: string, old: SourceFile, now: SourceFile): string[] {
  const [names, namesNow] = [old, now].map(({ outline }) => outline.functions.map(({ name }) => name));
  const shared = names!.filter((name) => namesNow!.includes(name));
  const path = join(folder, "C-Desc.json");
  // Some descriptions are not valid JSON.
  const described = existsSync(path) && /"program name":\s*"(?:\w+\.)?(\w+)"/.exec(readFileSync(path, "utf8"))?.[1];
  const named = described && ["snippet", described].find((name) => shared.includes(name));
  if (named) return [named];
  const isCalled = (name: string) =>
    old.outline.functions.some((other) => other.name !== name && old.bodyOf(other).mentionsOf(name).length > 0);
  return shared.filter((name) => !isCalled(name));
}
