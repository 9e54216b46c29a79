/** Answers `iffy equiv`: whether a function does the same in two files, on every target that is asked about. */

import { noKnowledge } from "../knowledge/knowledge.js";
import { withDefinitionsOf } from "../meaning/names.js";
import type { Settings } from "../settings.js";
import type { SourceFile } from "../source/source-file.js";
import { compare, type Comparison } from "./compare.js";
import { Program } from "./execution/program.js";
import type { Version } from "./pair.js";
import { describeTarget, type Target, targetsOf } from "./targets.js";
import type { Solver } from "./terms/smt.js";

export interface Source {
  file: SourceFile;
  headers: SourceFile[];
}

export interface EquivalenceQuestion {
  old: Source;
  now: Source;
  /** `name` or `Class::name`. */
  name: string;
  target?: Settings["target"];
}

export function compareFunction(question: EquivalenceQuestion, solver: Solver): Comparison {
  for (const [at, target] of targetsOf(question.target).entries()) {
    const old = versionOf(question.old, question.name, target);
    const now = versionOf(question.now, question.name, target);
    const comparison = compare(old, now, solver);
    if (comparison.verdict !== "equivalent") {
      if (at === 0) return comparison;
      const there = comparison.verdict === "different" ? "they differ" : comparison.reason;
      const first = describeTarget(targetsOf(question.target)[0]!);
      return {
        verdict: "unknown",
        reason: `they are equivalent on ${first}, but on ${describeTarget(target)} ${there}`,
      };
    }
    if (!old.program.dependsOnTarget && !now.program.dependsOnTarget) break;
  }
  return { verdict: "equivalent" };
}

export function versionOf({ file, headers }: Source, name: string, target: Target): Version {
  const { functions } = file.outline;
  const qualified = functions.map((each) => (each.owner === "" ? each.name : `${each.owner}::${each.name}`));
  const exact = functions.filter((_, at) => qualified[at] === name);
  const [entry, ...others] = exact.length > 0 ? exact : functions.filter((each) => each.name === name);
  if (!entry) {
    const known =
      functions.length === 0 ? "none" : qualified.slice(0, 10).join(", ") + (functions.length > 10 ? ", …" : "");
    throw new Error(`${file.path} defines no function named ${name} (it defines ${known})`);
  }
  if (others.length > 0) {
    const lines = [entry, ...others].map(({ first }) => file.lineAt(file.tokens.start(first)));
    throw new Error(`${file.path} defines ${name} more than once, on lines ${lines.join(", ")}`);
  }
  const included = headers.map((header) => new Program(header, noKnowledge, target));
  return { program: new Program(file, withDefinitionsOf(headers, noKnowledge), target, included), entry };
}
