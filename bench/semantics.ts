/** How well `iffy alias` and `iffy equiv` answer two public sets of labelled questions. */

import { Command, Option } from "commander";
import { runEqBench } from "./semantics/eqbench.js";
import { runSvf } from "./semantics/svf.js";

const options = new Command("bench:semantics")
  .addOption(new Option("--set <name>", "only that set").choices(["svf", "eqbench"]))
  .option("--list", "print each answer of EqBench, and each of SVF's that is not its label")
  .option("--only <pattern>", "only the EqBench pairs whose folders match")
  .addOption(
    new Option("--json", "print EqBench's answers, one on each line, and no tables").implies({ set: "eqbench" }),
  )
  .parse()
  .opts<{ set?: "svf" | "eqbench"; list?: true; only?: string; json?: true }>();

if (options.set !== "eqbench") await runSvf(options);
if (options.set !== "svf") await runEqBench(options);
