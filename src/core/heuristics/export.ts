import { stringify } from "yaml";
import type { Heuristics } from "./heuristics.js";

/** Learnt heuristics as entries for `.github/iffy.yml`, where they give the same findings. */
export function heuristicsAsYaml({ allow, demote, weights }: Heuristics): string {
  const sections = Object.entries({ allow, demote, weights }).filter(([, entries]) => entries.length > 0);
  if (sections.length === 0) return "# Votes have taught iffy nothing here yet.\n";
  const yaml = stringify(Object.fromEntries(sections), { lineWidth: 0, aliasDuplicateObjects: false });
  return `# What votes taught iffy, for .github/iffy.yml\n${yaml}`;
}
