/** `iffy train`: learns from files and folders, and writes a model for `--model`. */

import { readFileSync } from "node:fs";
import { encodeModel } from "../core/knowledge/model-writer.js";
import { type Codec, MAGIC } from "../core/knowledge/model.js";
import { FactTable } from "../core/knowledge/table.js";
import { counted, grouped } from "../core/numbers.js";
import { codec } from "../runtime/model-file.js";
import { Threads } from "../runtime/threads.js";
import { leftOut } from "./formats/text.js";
import { type Learner, learnFrom, noStats } from "./project/learning.js";
import { findProjects, targetOf } from "./project/project.js";
import { addLeftOut } from "./project/reviewing.js";
import { openWorkspace } from "./project/workspace.js";
import { emptyReport, sortReport } from "./report.js";
import { checkOutputPath, replaceFile } from "./writing.js";

export interface TrainOptions {
  out: string;
  format: "text" | "json";
  threads?: number;
  verbose?: boolean;
}

export async function run(paths: string[], options: TrainOptions): Promise<void> {
  checkOutputPath(
    options.out,
    "an iffy model",
    () => readFileSync(options.out).toString("latin1", 0, MAGIC.length) === MAGIC,
  );
  const threads = new Threads(options.threads);
  await train(paths, options, threads).finally(() => threads.close());
}

async function train(paths: string[], options: TrainOptions, threads: Threads): Promise<void> {
  const table = new FactTable();
  const report = emptyReport();
  const learner: Learner = { threads, taught: new Set(), stats: noStats(), add: table.add.bind(table) };
  for (const project of await findProjects(paths)) {
    const workspace = await openWorkspace(project, { onlyTargets: true });
    const isAskedFor = (path: string): boolean => targetOf(project, path) !== undefined;
    await learnFrom(workspace, learner, workspace.sources.filter(isAskedFor));
    addLeftOut(workspace, isAskedFor, report);
  }
  sortReport(report);

  const { stats } = learner;
  if (stats.files === 0) {
    throw new Error([`no C or C++ files to learn from in ${paths.join(", ")}.`, ...leftOut(report, false)].join(" "));
  }
  const threaded: Codec = { ...codec, compress: (blocks) => threads.run("compress", blocks) };
  const model = await encodeModel(table, { scope: "repository", ...stats }, threads.isStarted ? threaded : codec);
  replaceFile(options.out, model);

  if (options.format === "json") {
    const { skipped, excluded } = report;
    console.log(JSON.stringify({ stats, facts: table.size, bytes: model.length, skipped, excluded }, undefined, 2));
    return;
  }
  for (const line of leftOut(report, options.verbose ?? false)) console.log(line);
  const learnt = `${counted(stats.conditions, "condition")} in ${counted(stats.files, "distinct file")}`;
  const size = `${grouped(Math.ceil(model.length / 1000))} kB`;
  console.log(`Learnt ${learnt} (${counted(stats.lines, "line")}). Wrote ${options.out} (${size}).`);
}
