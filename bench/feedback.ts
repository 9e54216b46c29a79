/** How fast votes take the noise out of iffy's comments, and what they cost in true findings. */

import { writeFileSync } from "node:fs";
import { Command, Option } from "commander";
import { defaultSettings } from "../src/core/settings.js";
import { packagePath } from "../src/runtime/package.js";
import { printFindings } from "./corpus/report.js";
import { curveOf, type Point, printCurve } from "./feedback/curve.js";
import { plot } from "./feedback/plot.js";
import { checkCorpus, loadPool, type Pool, verdictOn } from "./feedback/pool.js";
import { simulate } from "./feedback/simulate.js";
import type { Part } from "./labels.js";
import { sum } from "./tables.js";

/** It lets in the findings of rarity alone, which were the paper's. */
const LOWERED_CONFIDENCE = 0.1;

const options = new Command("bench:feedback")
  .addOption(new Option("--part <part>", "which projects").choices(["tuning", "second-round", "all"]).default("tuning"))
  .option("--confidence <numbers...>", "more thresholds to measure at, from 0.1 up", [])
  .option("--runs <count>", "how many random orders to add up", Number, 50)
  .option("--plot <file>", "where the curve goes", packagePath("docs/images/feedback.svg"))
  .option("--unjudged", "print the findings that have no verdict, with their code")
  .option("--context <lines>", "lines of code before a printed finding; half as many follow it", Number, 8)
  .option("--polling", "measure what polling 10,000 comments costs instead")
  .option("--stale", "use the cases' cached tables even if the code that learns has changed")
  .parse()
  .opts<{
    part: Part | "all";
    confidence: string[];
    runs: number;
    plot: string;
    unjudged?: true;
    context: number;
    polling?: true;
    stale?: true;
  }>();
const parts: Part[] = options.part === "all" ? ["tuning", "second-round", "held-out"] : [options.part];

if (options.polling) {
  await (await import("./feedback/polling.js")).printPollingCost();
} else if (options.unjudged) {
  for (const run of checkCorpus(parts, LOWERED_CONFIDENCE)) {
    const findings = run.findings.filter((finding) => verdictOn(run.project.name, finding) === undefined);
    printFindings({ ...run, findings }, options.context);
  }
} else {
  const pool = await loadPool(parts, LOWERED_CONFIDENCE, options.stale ?? false);
  const useful = pool.corpus.filter((item) => item.useful).length;
  console.log(`${pool.corpus.length} corpus findings, ${useful} of them useful, and ${pool.bugs.length} real bugs.`);
  console.log(`${pool.unjudged.length} more have no verdict and are left out; --unjudged prints them.`);
  if (pool.corpus.length === 0) throw new Error("No finding in these projects has a verdict yet.");
  writeFileSync(options.plot, plot(report(pool, LOWERED_CONFIDENCE)));
  for (const confidence of [...options.confidence.map(Number), defaultSettings.confidence]) report(pool, confidence);
}

function report(pool: Pool, confidence: number): Point[] {
  const simulations = Array.from({ length: options.runs }, (_, seed) => simulate(pool, confidence, seed));
  const votes = Math.round(sum(simulations, (simulation) => simulation.votes) / simulations.length);
  const curve = curveOf(simulations);
  printCurve(
    `At confidence ${confidence}: ${simulations.length} runs, which end after ${votes} votes on average`,
    curve,
  );
  return curve;
}
