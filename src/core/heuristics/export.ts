import type { Heuristics } from "./heuristics.js";

/** Learnt heuristics as entries for `.github/iffy.yml`, where they give the same findings. */
export function heuristicsAsYaml({ allow, demote, weights }: Heuristics): string {
  const sections = Object.entries({ allow, demote, weights }).filter(([, entries]) => entries.length > 0);
  if (sections.length === 0) return "# Votes have taught iffy nothing here yet.\n";
  const yaml = sections.map(([name, entries]) => `${name}:\n${entries.map(listItem).join("")}`);
  return `# What votes taught iffy, for .github/iffy.yml\n${yaml.join("")}`;
}

/** JSON's values are YAML's too, and are written many times faster than by the `yaml` package. */
function listItem(entry: object): string {
  const fields = Object.entries(entry).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return `  - ${fields.join("\n    ")}\n`;
}
