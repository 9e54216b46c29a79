/** `iffy rules [NAME]`: the list of rules, or one rule with its examples. */

import { rules } from "../core/rules/index.js";
import type { Rule } from "../core/rules/rule.js";
import { colours } from "./formats/terminal.js";

export function run(name: string | undefined, { format }: { format: "text" | "json" }): void {
  const chosen = name === undefined ? rules : rules.filter((rule) => rule.name === name);
  if (chosen.length === 0) throw new Error(`no rule is named "${name}": \`iffy rules\` lists them`);
  if (format === "json") {
    const plain = chosen.map(({ name, summary, why, evidence, examples }) => ({
      name,
      summary,
      why,
      evidence,
      examples,
    }));
    console.log(JSON.stringify(plain, undefined, 2));
  } else console.log(name === undefined ? list() : describe(chosen[0]!));
}

function list(): string {
  const width = Math.max(...rules.map(({ name }) => name.length));
  const kinds = [...new Set(rules.map(({ evidence }) => evidence))];
  const sections = kinds.map((kind) => {
    const rows = rules
      .filter(({ evidence }) => evidence === kind)
      .map(({ name, summary }) => `  ${colours.cyan(name.padEnd(width))}  ${summary}`);
    return [colours.bold(`${kind}:`), ...rows].join("\n");
  });
  return [...sections, "`iffy rules NAME` explains one, with examples."].join("\n\n");
}

function describe({ name, summary, why, evidence, examples }: Rule): string {
  const indented = (snippets: string[]): string => snippets.map((snippet) => snippet.replace(/^/gm, "  ")).join("\n");
  return [
    `${colours.bold(name)} (${evidence})\n${summary}`,
    why,
    ...(examples.was ? [`Before:\n${indented([examples.was])}`] : []),
    `${colours.red("Flagged:")}\n${indented(examples.flagged)}`,
    `${colours.green("Not flagged:")}\n${indented(examples.clean)}`,
  ].join("\n\n");
}
