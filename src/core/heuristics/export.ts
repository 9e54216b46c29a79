import { stringify } from "yaml";
import type { Heuristics } from "./heuristics.js";

/** Learnt heuristics as entries for `.github/iffy.yml`, where they give the same findings. */
export function heuristicsAsYaml({ allow, weights, demoted }: Heuristics): string {
  const rules = Object.fromEntries(demoted.map((rule) => [rule, "check-run"]));
  const sections = Object.entries({ rules, allow, weights }).filter(([, entries]) => Object.keys(entries).length > 0);
  if (sections.length === 0) return "# Votes have taught iffy nothing here yet.\n";
  const yaml = stringify(Object.fromEntries(sections), { lineWidth: 0, aliasDuplicateObjects: false });
  return `# What votes taught iffy, for .github/iffy.yml\n${yaml}`;
}
