/** Trains the base model. `README.md` in this folder says from what, and how. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { learnFrom, noStats } from "../src/cli/project/learning.js";
import type { Project } from "../src/cli/project/project.js";
import { openWorkspace } from "../src/cli/project/workspace.js";
import { replaceFile } from "../src/cli/writing.js";
import { encodeModel } from "../src/core/knowledge/model-writer.js";
import type { PackedFacts } from "../src/core/knowledge/table-facts.js";
import { FactTable } from "../src/core/knowledge/table.js";
import { counted, grouped } from "../src/core/numbers.js";
import { BASE_MODEL_PATH } from "../src/runtime/base-model.js";
import { codec } from "../src/runtime/model-file.js";
import { Threads } from "../src/runtime/threads.js";
import { isTestCode, packages } from "./sources.js";

/** What one file alone holds may be a mistake, and is most of the entries. */
const LEAST_FILES = 2;

const folder = process.argv[2];
if (!folder) throw new Error("Name the folder of the source packages: npm run train:base -- FOLDER");
const missing = packages.filter((name) => !existsSync(join(folder, name)));
if (missing.length > 0) throw new Error(`${folder} lacks ${missing.join(", ")}: see models/README.md.`);

const table = new FactTable("base");
const threads = new Threads();
const stats = noStats();
const taught = new Set<string>();
for (const [number, name] of packages.entries()) {
  const root = join(folder, name);
  const project: Project = { root, kind: "folder", targets: [{ path: "", isFolder: true, argument: root }] };
  const workspace = await openWorkspace(project);
  const linesBefore = stats.lines;
  const add = (path: string, facts: PackedFacts): void => table.add(path, facts, number);
  const paths = workspace.sources.filter((path) => !isTestCode(path));
  await learnFrom(workspace, { threads, task: "learnForBase", taught, stats, add }, paths);
  console.log(`${name}: ${counted(stats.lines - linesBefore, "line")}`);
}
await threads.close();

const model = await encodeModel(table, { scope: "base", ...stats }, codec, LEAST_FILES);
replaceFile(BASE_MODEL_PATH, model);
console.log(
  `Learnt ${counted(stats.conditions, "condition")} in ${counted(stats.files, "file")} (${counted(stats.lines, "line")}).`,
  `Kept ${grouped(table.addresses(LEAST_FILES).length)} of ${counted(table.size, "fact")}, in ${counted(model.length, "byte")}.`,
);
