/** `npm run bench:speed`: the command line's speed, memory and model size, beside ControlFlag's and cppcheck's. */

import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Argument, Command } from "commander";
import { measureCheck, projects } from "./speed/check.js";
import { measureGrowth } from "./speed/growth.js";
import { type Measure, measurerIn } from "./speed/measure.js";
import { measureLargeTrain, measureTrain } from "./speed/train.js";
import { measureWarm } from "./speed/warm.js";

const parts: Record<string, (measure: Measure, scratch: string) => void> = {
  train: measureTrain,
  "train-large": measureLargeTrain,
  check: (measure, scratch) => measureCheck(measure, scratch, projects.medium),
  "check-large": (measure, scratch) => measureCheck(measure, scratch, projects.large),
  "check-unprofiled": (measure, scratch) => measureCheck(measure, scratch, projects.unprofiled),
  warm: measureWarm,
  growth: measureGrowth,
};

const { args } = new Command("npm run bench:speed --")
  .description("Needs IFFY_CORPUS and a quiet machine. CONTROLFLAG_DIR names a built checkout of ControlFlag.")
  .addArgument(new Argument("[part...]", "what to measure (default: all)").choices(Object.keys(parts)))
  .parse();

console.log(`${cpus()[0]?.model}, Node ${process.version}`);
for (const [name, measurePart] of Object.entries(parts)) {
  if (args.length > 0 && !args.includes(name)) continue;
  const scratch = mkdtempSync(join(tmpdir(), "iffy-speed-"));
  try {
    measurePart(measurerIn(scratch), scratch);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
