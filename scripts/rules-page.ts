/** `docs/rules.md`, made from the rules' own files.  */

import { fileURLToPath } from "node:url";
import type { Rule } from "../src/core/rules/rule.js";

export const pagePath = fileURLToPath(new URL("../docs/rules.md", import.meta.url));

const introduction = `# Rules

<!-- Written by \`npm run rules\` from src/core/rules. Edit the rules, not this page. -->

Each finding names its rule and has a confidence: the estimated chance that a maintainer would change the line. Findings
of 0.8 and more are reported; [settings](settings.md) lower that or turn a rule off. A rule gives its harmless
look-alikes a lower confidence. \`iffy rules NAME\` prints all of a rule's examples.`;

const sections = {
  "near miss": ["Near misses", "One small slip away from what was meant."],
  proof: ["Proofs", "These follow from the declarations, types, macros and statements around the condition."],
  convention: ["Conventions", "These are learnt from the repository. The comment gives the count and a typical use."],
  debt: [
    "Technical debt",
    `Correct, but hard to read. Only a finding with a much simpler form is reported by default; the
rest appear at \`confidence: 0.1\`. MP-CodeCheck lists nine classes of debt:

1. Pointer checks: \`null-guard-inverted\`, \`use-before-guard\`, \`checked-after-use\`, \`address-as-truth\`
2. Unclear arithmetic: \`arithmetic-precedence\`, \`overflow-test\`, \`unclear-grouping\`
3. Casts: \`stacked-casts\`, \`overflow-test\`
4. Many disjoint predicates: \`many-unrelated-tests\`
5. Wasteful logic: \`roundabout-bit-logic\`, \`dead-operand\`, \`duplicate-operand\`
6. Too many or too few parentheses: \`unclear-grouping\`
7. Operations particular to C++: \`work-in-condition\`
8. Arithmetic mixed with truth values: \`truth-as-number\`, \`negation-precedence\`
9. Potential bugs: every near miss, proof and convention`,
  ],
  anomaly: ["Anomalies", "Rarity alone is weak evidence, so these appear at `confidence: 0.3` or lower."],
};

function describe({ name, summary, why, examples: { flagged, clean, habit, was } }: Rule): string {
  const parts = Object.entries({
    "Elsewhere in the repository": habit,
    Before: was,
    Flagged: flagged[0],
    "Not flagged": clean[0],
  });
  const code = parts.flatMap(([title, text]) => (text ? `// ${title}\n${text.replaceAll("\n\n", "\n")}` : []));
  return `### ${name}\n\n${summary} ${why}\n\n\`\`\`c\n${code.join("\n")}\n\`\`\``;
}

export function rulesPage(rules: readonly Rule[]): string {
  const parts = Object.entries(sections).flatMap(([kind, [title, text]]) => [
    `## ${title}\n\n${text}`,
    ...rules.filter(({ evidence }) => evidence === kind).map(describe),
  ]);
  return `${[introduction, ...parts].join("\n\n")}\n`;
}
