/** `iffy train` beside ControlFlag's mining, and the size and load time of what each writes. */

import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BASE_MODEL_PATH } from "../../src/runtime/base-model.js";
import { packagePath } from "../../src/runtime/package.js";
import { corpusPath } from "../corpora.js";
import { printTable, type Row, sum } from "../tables.js";
import { allowedCores, type Measure, type Run, timeCells, timeHeader } from "./measure.js";
import { copySources, iffy } from "./sources.js";

/** Dense C, without the register maps that make up a third of Linux's lines and cost almost nothing. */
const linuxFolders = ["block", "crypto", "drivers/net", "drivers/scsi", "fs", "kernel", "lib", "mm", "net", "sound"];

interface Trained {
  run: Run;
  lines: number;
  modelBytes: number;
  loadMs: number;
}

export function measureTrain(measure: Measure, scratch: string): void {
  const folder = join(scratch, "linux");
  const lines = sum(linuxFolders, (name) => copySources(corpusPath("debian/linux", name), join(folder, name)));
  const one = trainIffy(measure, folder, 1);
  const two = allowedCores().length > 1 ? trainIffy(measure, folder, 2) : undefined;
  const peer = trainControlFlag(measure, folder, lines);

  const unmeasured = (name: string, columns: number): Row => [
    name,
    "not measured",
    ...Array<string>(columns - 1).fill(""),
  ];

  const speed = (name: string, trained?: Trained): Row =>
    trained ? [name, ...timeCells(trained.run, trained.lines)] : unmeasured(name, timeHeader.length);
  printTable(
    "Training on Linux",
    ["Tool", ...timeHeader],
    [speed("iffy, 1 core", one), speed("iffy, 2 cores", two), speed("ControlFlag, 1 core", peer)],
  );
  if (two) console.log(`Two cores are ${(rate(two) / rate(one)).toFixed(2)}× one.`);
  if (peer) console.log(`iffy is ${(rate(one) / rate(peer)).toFixed(1)}× ControlFlag.`);

  const model = (name: string, trained?: Pick<Trained, "modelBytes" | "loadMs">): Row =>
    trained ? [name, trained.modelBytes, Math.round(trained.loadMs)] : unmeasured(name, 2);
  printTable(
    "Models",
    ["Model", "Bytes", "Load, ms"],
    [model("iffy", one), model("ControlFlag", peer), model("iffy's base model", loadIffy(measure, BASE_MODEL_PATH))],
  );
}

/** Three times the input, where starting the threads weighs less. */
export function measureLargeTrain(measure: Measure, scratch: string): void {
  const folder = join(scratch, "linux");
  copySources(corpusPath("debian/linux"), folder);
  const [one, two] = [trainIffy(measure, folder, 1), trainIffy(measure, folder, 2)];
  const rows = [one, two].map(({ run, lines }, at): Row => [at + 1, ...timeCells(run, lines)]);
  printTable("Training on all of Linux", ["Cores", ...timeHeader], rows);
  console.log(`Two cores are ${(rate(two) / rate(one)).toFixed(2)}× one.`);
}

function rate({ run, lines }: Trained): number {
  return lines / run.seconds;
}

/** Only the lines that iffy learnt from count for it: not those of copies or generated files. */
function trainIffy(measure: Measure, folder: string, cores: number): Trained {
  const model = `${folder}.iffy`;
  const run = measure([...iffy, "train", folder, "--out", model, "--format", "json"], { cores, runs: 3 });
  return { run, lines: JSON.parse(run.output).stats.lines, ...loadIffy(measure, model) };
}

/** In a new process, from reading the file to the answer to a first question. */
function loadIffy(measure: Measure, model: string): Pick<Trained, "modelBytes" | "loadMs"> {
  const script = `
    const { openKnowledge, shareModelFile } = await import(process.argv[1]);
    const start = performance.now();
    openKnowledge(shareModelFile(process.argv[2])).lookup("conditions");
    console.log(String(performance.now() - start));`;
  const module = pathToFileURL(packagePath("dist/runtime/shared-knowledge.js")).href;
  const { output } = measure([process.execPath, "--input-type=module", "-e", script, module, model], {
    cores: 1,
    runs: 3,
  });
  return { modelBytes: statSync(model).size, loadMs: Number(output) };
}

/** As shipped. Its scanner has no way to only load a model, so it scans an empty file. */
function trainControlFlag(measure: Measure, folder: string, lines: number): Trained | undefined {
  const home = process.env.CONTROLFLAG_DIR;
  if (!home) return undefined;
  const [model, empty] = [`${folder}.patterns`, `${folder}.empty.c`];
  const run = measure([join(home, "scripts/mine_patterns.sh"), "-d", folder, "-o", model, "-n", "1"], { cores: 1 });
  writeFileSync(empty, "");
  const load = measure([join(home, "bin/cf_file_scanner"), "-t", model, "-e", empty, "-o", folder], { cores: 1 });
  return { run, lines, modelBytes: statSync(model).size, loadMs: load.seconds * 1000 };
}
