/** How many real faulty conditions iffy finds, having learnt from the tree of the commit that held each. */

import { Command, Option } from "commander";
import { defaultSettings } from "../src/core/settings.js";
import { partOf } from "./labels.js";
import { projectOf, readCases } from "./recall/cases.js";
import { listings, printCases, printRecall, printUnjudged } from "./recall/report.js";
import { runCases } from "./recall/run.js";

const partChoices = ["tuning", "held-out", "all"];
const command = new Command("bench:recall")
  .addOption(
    new Option("--part <part>", "which projects (default: all for tables, tuning for cases)").choices(partChoices),
  )
  .option("--project <names...>", "only these projects")
  .option("--kind <kinds...>", "only these kinds of mistake")
  .option("--confidence <number>", "the least confidence that counts", Number, defaultSettings.confidence)
  .addOption(
    new Option("--list [cases]", "print cases with their comments").choices(Object.keys(listings)).preset("all"),
  )
  .addOption(new Option("--unjudged", "print the hits that have no verdict").conflicts("list"))
  .option("--context <lines>", "lines of code before a printed case; half as many follow it", Number, 0)
  .option("--stale", "use cached tables even if the code that learns has changed")
  .parse();
const options = command.opts<{
  part?: string;
  project?: string[];
  kind?: string[];
  confidence: number;
  list?: keyof typeof listings;
  unjudged?: true;
  context: number;
  stale?: true;
}>();
if (!(options.confidence >= 0 && options.confidence <= 1)) command.error("--confidence must be from 0 to 1.");

// Code that is kept aside is shown only to someone who asks for its part.
const part = options.part ?? ((options.list ?? options.unjudged) ? "tuning" : "all");
const cases = readCases()
  .filter((bug) => ["all", partOf(projectOf(bug))].includes(part))
  .filter((bug) => (options.project?.includes(projectOf(bug)) ?? true) && (options.kind?.includes(bug.kind) ?? true));
if (cases.length === 0) command.error(`No such case is in the part "${part}".`);

const { outcomes, staleReads } = await runCases(cases, options.confidence, options.stale);

if (options.list) printCases(outcomes.filter(listings[options.list]), options.context);
else if (options.unjudged) printUnjudged(outcomes, options.context);
else printRecall(outcomes);
if (staleReads > 0) console.log(`\nOther code learnt ${staleReads} tables: run without --stale for true figures.`);
