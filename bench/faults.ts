/** Whether the App loses or repeats anything while all around it fails, and how it stands up to a flood. */

import { Command, Option } from "commander";
import { runChaos, type ChaosOptions } from "./faults/chaos.js";
import { backEnds, type BackEnd } from "./deployment.js";
import { runLoad, type LoadOptions } from "./faults/load.js";
import { printTable, type Row } from "./tables.js";

type Part = BackEnd | "load";

const options = new Command("bench:faults")
  .addOption(
    new Option("--parts <parts...>", "faults on a back end, or the flood")
      .choices([...backEnds, "load"])
      .default(["embedded", "redis", "load"]),
  )
  .option("--pulls <count>", "faults: pull requests", Number, 1000)
  .option("--installations <count>", "faults: installations", Number, 20)
  .option("--pace <count>", "faults: pull requests opened a second", Number, 4)
  .option("--kill-seconds <seconds>", "faults: the gap between kills", Number, 12)
  .option("--seed <number>", "faults: chooses GitHub's failures", Number, 1)
  .option("--reviews <count>", "flood: pull requests", Number, 10_000)
  .option("--per-second <count>", "flood: webhooks a second", Number, 300)
  .option("--seconds <count>", "flood: its length", Number, 60)
  .parse()
  .opts<ChaosOptions & LoadOptions & { parts: Part[] }>();

const titles: Record<Part, string> = {
  embedded: "Faults on the embedded database",
  postgres: "Faults on Postgres alone, with three workers",
  redis: "Faults on Postgres and Redis, with three workers",
  load: `${options.perSecond} webhooks a second on Postgres and Redis, with three workers`,
};

for (const part of options.parts) {
  const { figures, failures } = await (part === "load" ? runLoad(options) : runChaos(part, options));
  printTable(titles[part], ["", "Figure"], Object.entries({ ...figures, ...failures }) as Row[]);
  if (Object.values(failures).some(Boolean)) process.exitCode = 1;
}
