/** What iffy says in answer to votes and commands. */

import type { Finding } from "../core/finding.js";
import { describeLesson, type Lesson } from "../core/heuristics/lessons.js";
import { code } from "../core/markdown.js";
import { percent } from "../core/numbers.js";
import { rules } from "../core/rules/index.js";

const waysBack = {
  reaction: "Remove the 👎 to take it back.",
  reply: "Delete the `/iffy ignore` reply to take it back.",
  dashboard: "The vote was cast on the dashboard, and can be taken back there.",
};

/** `lessons` are those that bear on the finding. */
export function foldNote(source: keyof typeof waysBack, lessons: Lesson[]): string {
  return paragraphs(
    "**Marked as not useful.** iffy will not report this finding in this repository again.",
    listed("It has also learnt:", lessons),
    `<sub>${waysBack[source]}</sub>`,
  );
}

export function whyAnswer(finding: Finding, threshold: number, lessons: Lesson[]): string {
  const { confidence, ruleConfidence, evidence, pattern } = finding;
  const rule = rules.find(({ name }) => name === finding.rule);
  if (!rule)
    return "This condition matches a `flag` entry in the repository's or the organisation's `.github/iffy.yml`.";
  const weighed = ruleConfidence === undefined ? "" : ` (${percent(ruleConfidence)} before votes and weights)`;
  const facts = [
    evidence && `- Evidence: ${evidence}`,
    `- Pattern: ${code(pattern)}`,
    `- Confidence: ${percent(confidence)}${weighed}; this repository reports from ${percent(threshold)}`,
  ];
  return paragraphs(
    `**${rule.name}**: ${rule.summary} ${rule.why}`,
    facts.filter(Boolean).join("\n"),
    listed("From votes:", lessons),
    "If the code is meant as it is, react with 👎 or reply `/iffy ignore [reason]`.",
  );
}

export const helpAnswer =
  "iffy knows two commands: `/iffy why` explains this finding, and `/iffy ignore [reason]` marks it as not useful.";

function listed(heading: string, lessons: Lesson[]): string {
  return lessons.length === 0
    ? ""
    : [heading, ...lessons.map((lesson) => `- ${describeLesson(lesson, code)}`)].join("\n");
}

function paragraphs(...texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}
