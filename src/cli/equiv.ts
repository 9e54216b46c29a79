/** `iffy equiv OLD NEW --function NAME`: whether two versions of a function do the same. */

import type { Comparison } from "../core/equivalence/compare.js";
import { compareFunction, type Source } from "../core/equivalence/query.js";
import type { Target } from "../core/equivalence/targets.js";
import { predictEquivalence, type Prediction } from "../core/prediction/equivalence.js";
import { includedBy } from "../runtime/includes.js";
import { loadPredictor } from "../runtime/predictor.js";
import { withSolver } from "../runtime/solver.js";
import { colours, printable } from "./formats/terminal.js";
import { readSource } from "./source.js";

interface Options {
  function: string;
  format: "text" | "json";
  include?: string[];
  bits?: string;
  char?: Target["char"];
}

export async function run(oldPath: string, newPath: string, options: Options): Promise<number> {
  const read = async (path: string): Promise<Source> => {
    const file = await readSource(path);
    return { file, headers: includedBy(file, options.include) };
  };
  const target = { bits: options.bits ? (Number(options.bits) as Target["bits"]) : undefined, char: options.char };
  const question = { old: await read(oldPath), now: await read(newPath), name: options.function, target };
  const comparison = await withSolver((solver) => compareFunction(question, solver));
  const prediction = comparison.verdict === "unknown" ? predictEquivalence(loadPredictor(), question) : undefined;
  if (options.format === "json") console.log(JSON.stringify({ ...comparison, prediction }));
  else {
    const lines = [...explain(comparison, question.name), ...(prediction ? [describe(prediction)] : [])];
    console.log(`${colours.bold(comparison.verdict)}: ${lines.map(printable).join("\n")}`);
  }
  return comparison.verdict === "equivalent" ? 0 : 1;
}

function describe({ equivalent, different }: Prediction): string {
  const [verdict, share] = equivalent >= different ? ["equivalent", equivalent] : ["different", different];
  return `prediction, not a proof: ${verdict} (${Math.round(100 * share)}%)`;
}

function explain(comparison: Comparison, name: string): string[] {
  if (comparison.verdict === "equivalent") return [`both versions of ${name} do the same for every input`];
  if (comparison.verdict === "unknown") return [comparison.reason];
  const inputs = Object.entries(comparison.counterexample).map(([label, value]) => `${label} = ${value}`);
  const when = inputs.length > 0 ? `with ${inputs.join(", ")}` : "whenever it is called";
  return [when, `  the old ${name} ${comparison.old}`, `  the new ${name} ${comparison.new}`];
}
