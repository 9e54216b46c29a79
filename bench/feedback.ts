/** How fast votes take the noise out of iffy's comments, and what they cost in true findings. */

import { writeFileSync } from "node:fs";
import { Command } from "commander";
import { defaultSettings } from "../src/core/settings.js";
import { printFindings } from "./corpus/report.js";
import { curveOf, type Point, printCurve } from "./feedback/curve.js";
import { plot } from "./feedback/plot.js";
import { LOWERED_CONFIDENCE, loadPool, type Pool, sampleCorpus, verdictOn } from "./feedback/pool.js";
import { simulate } from "./feedback/simulate.js";
import { sum } from "./tables.js";

const options = new Command("bench:feedback")
  .option("--runs <count>", "how many random orders to add up", Number, 50)
  .option("--plot <file>", "write the curve at the lowered threshold as SVG")
  .option("--unjudged", "print the sampled findings that have no verdict, with their code")
  .option("--context <lines>", "lines of code before a printed finding; half as many follow it", Number, 8)
  .option("--polling", "measure what polling 10,000 comments costs instead")
  .option("--stale", "use the cases' cached tables even if the code that learns has changed")
  .parse()
  .opts<{ runs: number; plot?: string; unjudged?: true; context: number; polling?: true; stale?: true }>();

if (options.polling) {
  await (await import("./feedback/polling.js")).printPollingCost();
} else if (options.unjudged) {
  for (const run of sampleCorpus()) {
    const findings = run.findings.filter((finding) => verdictOn(run.project.name, finding) === undefined);
    printFindings({ ...run, findings }, options.context);
  }
} else {
  const pool = await loadPool(options.stale ?? false);
  const useful = pool.corpus.filter((item) => item.useful).length;
  console.log(`${pool.corpus.length} corpus findings, ${useful} of them useful, and ${pool.bugs.length} real bugs.`);
  if (pool.unjudged > 0) console.log(`${pool.unjudged} more have no verdict and are left out: see --unjudged.`);
  const lowered = report(pool, LOWERED_CONFIDENCE);
  report(pool, defaultSettings.confidence);
  if (options.plot) writeFileSync(options.plot, plot(lowered));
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
