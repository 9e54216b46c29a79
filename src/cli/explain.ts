/** `iffy explain FILE:LINE`: how iffy reads the conditions on a line, and what it knows about them. */

import { explain, type Explanation } from "../core/explain.js";
import { combineKnowledge } from "../core/knowledge/knowledge.js";
import { grouped } from "../core/numbers.js";
import { isSkipped, openSource } from "../core/source/source-file.js";
import { loadBaseModel } from "../runtime/base-model.js";
import { loadParser } from "../runtime/parser.js";
import { openKnowledge } from "../runtime/shared-knowledge.js";
import { Threads } from "../runtime/threads.js";
import { colours, printable } from "./formats/terminal.js";
import { formatFinding } from "./formats/text.js";
import { checkLine, parsePlace } from "./place.js";
import { knowledgeFor, type KnowledgeOptions } from "./project/knowledge.js";
import { findProjects, withDisplayPaths } from "./project/project.js";
import { openWorkspace } from "./project/workspace.js";

export async function run(place: string, options: KnowledgeOptions & { format: "text" | "json" }): Promise<void> {
  const { path, line } = parsePlace(place);
  const project = (await findProjects([path]))[0]!;
  const target = project.targets[0]!;
  if (target.isFolder) throw new Error(`${path} is a folder: name a file`);

  const workspace = await openWorkspace(project);
  const bytes = workspace.read(target.path)?.bytes;
  const file = bytes ? openSource(await loadParser(), target.path, bytes) : workspace.skipped.at(-1)!;
  if (isSkipped(file)) throw new Error(`${path}: ${file.reason}`);
  checkLine(path, file, line);

  const threads = new Threads(options.threads);
  const learnt = await knowledgeFor(workspace, threads, options).finally(() => threads.close());
  const knowledge = combineKnowledge(openKnowledge(learnt), await loadBaseModel());
  const conditions = explain(file, line, knowledge, workspace.settings).map((explanation) => ({
    ...explanation,
    findings: explanation.findings.map((finding) => withDisplayPaths(project, finding)),
  }));
  if (conditions.length === 0) throw new Error(`${path}:${line} holds no condition that iffy can read`);

  if (options.format === "json") console.log(JSON.stringify({ path, line, conditions }, undefined, 2));
  else console.log(conditions.map((each) => describe(path, each, file.text.split(/\r?\n/))).join("\n\n"));
}

function describe(path: string, explanation: Explanation, sourceLines: string[]): string {
  const { condition, kind, line, blocks, score, threshold, nearest, findings } = explanation;
  const field = (name: string, value: string): string => `    ${colours.dim(name.padEnd(8))} ${printable(value)}`;
  return [
    `${colours.bold(`${printable(path)}:${line}:`)} ${kind}: ${printable(condition)}`,
    ...blocks.flatMap((block) => [
      `  ${block.kind} block: ${colours.cyan(printable(block.text))}`,
      field("pattern", block.pattern),
      field("count", `${grouped(block.count)} here, ${grouped(block.baseCount)} in the base model`),
      field("score", rounded(block.score)),
    ]),
    `  anomaly score: ${rounded(score)} (threshold ${rounded(threshold)})`,
    ...(nearest
      ? [
          `  nearest common pattern: ${colours.cyan(printable(nearest.text))}`,
          field("pattern", nearest.pattern),
          field("count", grouped(nearest.count)),
        ]
      : []),
    ...(findings.length > 0 ? findings.map((each) => `\n${formatFinding(each, sourceLines)}`) : ["  no findings"]),
  ].join("\n");
}

function rounded(score: number): string {
  return String(Number(score.toFixed(2)));
}
