/** What the check run says: every finding, and all that was not checked. */

import type { Silence } from "../core/change.js";
import type { Rewrite } from "../core/equivalence/rewrites/rewrite.js";
import type { Finding, Skipped, Stats } from "../core/finding.js";
import { code } from "../core/markdown.js";
import { counted } from "../core/numbers.js";
import { quote } from "../core/rules/rule.js";
import type { Annotation, CheckResult } from "./check-runs.js";
import { settingsPath } from "./configuration.js";
import { codeBlock, emphasised, permalink } from "./markdown.js";
import type { PullRequest } from "./pull-requests.js";

export interface Report {
  pull: PullRequest;
  findings: Finding[];
  /** How many more there were. */
  omitted: number;
  /** Those of `findings` that have no comment. */
  uncommented: Finding[];
  /** What the pull request itself keeps from being reported. */
  silences: Silence[];
  rewrites: Rewrite[];
  skipped: Skipped[];
  /** How many changed files GitHub did not list. */
  unlisted: number;
  stats: Stats;
  /** Mistakes in the base branch's settings, and in those that the pull request proposes. */
  problems: string[];
  proposedProblems: string[];
  isTrained: boolean;
  /** A finding is in a file that GitHub takes no comments on. */
  hasNoDiff: boolean;
  /** GitHub would not take the comments. */
  isRefused: boolean;
  failOnFindings: boolean;
}

/** GitHub's limits are 50 annotations a call and 65,535 bytes of text, which the sections share. */
const mostAnnotations = 50;
const sectionBytes = 10_000;
const mostLines = 1000;

export function reviewedResult(report: Report): CheckResult {
  const { pull, findings, skipped, unlisted, failOnFindings } = report;
  const link = ({ path, line }: { path: string; line?: number }): string =>
    line === undefined
      ? code(path)
      : `[${code(`${path}:${line}`)}](${permalink(pull.repository.url, pull.headSha, { path, line })})`;

  const title = [
    findings.length > 0 ? counted(findings.length + report.omitted, "finding") : "No findings",
    skipped.length > 0 && `${skipped.length} skipped`,
    unlisted > 0 && `${counted(unlisted, "file")} left out`,
    report.silences.length > 0 && `${report.silences.length} silenced`,
    report.problems.length + report.proposedProblems.length > 0 && "a mistake in the settings",
  ].filter(Boolean);
  const summary = [
    describeChecked(report),
    unlisted > 0 &&
      `GitHub lists only a pull request's first 3,000 files, which left ${counted(unlisted, "file")} unchecked.`,
    report.omitted > 0 && `The ${counted(report.omitted, "least confident finding")} could not be listed.`,
    report.hasNoDiff && "GitHub shows no diff for some of the files, so findings in those are only listed here.",
    !report.isTrained && "iffy had not finished learning from this repository, so it may have missed its conventions.",
    report.isRefused && "GitHub refused iffy's comments, so the findings are only listed here.",
    problemsSection(`${code(settingsPath)} has a mistake. The review went ahead without these parts:`, report.problems),
    problemsSection(`This pull request's ${code(settingsPath)} has a mistake:`, report.proposedProblems),
  ];
  const text = [
    section("Findings", findings, (finding) => `${link(finding)} ${emphasised(finding)} <sub>${finding.rule}</sub>`, 3),
    section(
      "Rewritten conditions",
      byVerdict(report.rewrites),
      (rewrite) => `${link(rewrite)} ${quote(rewrite.condition)}: ${behaviourOf(rewrite)}`,
    ),
    section("Silenced by this pull request", report.silences, (silence) => `${link(silence)} ${describe(silence)}`),
    section("Not checked", skipped, (entry) => `${link(entry)}: ${entry.reason}`),
  ].filter(Boolean);

  const hasFailed = failOnFindings && findings.length > 0;
  const usual = findings.length > 0 || title.length > 1 ? "neutral" : "success";
  return {
    conclusion: hasFailed ? "failure" : usual,
    title: title.join(", "),
    summary: summary.filter(Boolean).join("\n\n"),
    ...(text.length > 0 && { text: text.join("\n\n") }),
    annotations: report.uncommented.slice(0, mostAnnotations).map((finding) => annotate(finding, hasFailed)),
  };
}

export function waitingResult(cause: "draft" | "on-demand"): CheckResult {
  const [title, summary] =
    cause === "draft"
      ? ["Not reviewed: a draft", "iffy reviews this pull request once it is ready for review."]
      : ["Not reviewed: on demand only", "This repository's settings have iffy review only when asked."];
  return { conclusion: "skipped", title, summary: `${summary} Press **Review now** to review this commit.` };
}

/** Neutral whatever the settings say: iffy's own trouble never blocks a merge. */
export function failedResult(status?: number): CheckResult {
  const cause = status === undefined ? "iffy kept failing" : `GitHub kept answering with status ${status}`;
  return {
    conclusion: "neutral",
    title: "The review failed",
    summary: `${cause}, so this commit was not fully checked. Press **Review now** to try again. iffy's log has the details.`,
  };
}

export const mergeGroupResult: CheckResult = {
  conclusion: "skipped",
  title: "Not reviewed again",
  summary: "iffy reviews each pull request before it joins the merge queue.",
};

export function reviewSummary(comments: number, uncommented: number): string {
  const rest = uncommented > 0 ? ` The check run lists ${uncommented} more.` : "";
  return `iffy found ${counted(comments, "condition")} worth a second look.${rest}`;
}

function describeChecked({ stats, skipped, unlisted }: Report): string {
  if (stats.files === 0)
    return skipped.length + unlisted > 0 ? "Nothing was checked." : "There was no C or C++ to check.";
  const conditions = counted(stats.conditions - stats.unparsed, "new or changed condition");
  return `Checked ${conditions} in ${counted(stats.files, "C or C++ file")}.`;
}

function describe({ by, finding }: Silence): string {
  if (by === "banner") return "is now marked as generated, so it was not checked.";
  if (by === "move") return "was moved to where iffy does not look.";
  return finding ? `\`iffy-ignore\` hides: ${finding.headline}` : "has a new `iffy-ignore`.";
}

/** Differences first, since a long list is cut. */
function byVerdict(rewrites: Rewrite[]): Rewrite[] {
  return ["differs", "unknown", "same"].flatMap((verdict) => rewrites.filter((rewrite) => rewrite.verdict === verdict));
}

function behaviourOf(rewrite: Rewrite): string {
  if (rewrite.verdict === "same") return "same behaviour";
  if (rewrite.verdict === "differs") return `**now differs${rewrite.when && ` when ${code(rewrite.when)}`}**`;
  return "iffy cannot tell whether it behaves the same";
}

function annotate({ path, line, endLine, rule, message }: Finding, hasFailed: boolean): Annotation {
  const level = hasFailed ? "failure" : "warning";
  // Annotations are plain text, so cutting one can break nothing.
  return {
    path,
    start_line: line,
    end_line: endLine,
    annotation_level: level,
    title: rule,
    message: message.slice(0, 4000),
  };
}

function section<Item>(heading: string, items: readonly Item[], render: (item: Item) => string, shares = 1): string {
  if (items.length === 0) return "";
  const lines = items.slice(0, mostLines).map((item) => `- ${render(item)}`);
  return `### ${heading}\n\n${fitted(lines, items.length, shares * sectionBytes, "- ")}`;
}

function problemsSection(introduction: string, problems: readonly string[]): string {
  if (problems.length === 0) return "";
  // A fence grows with the backticks inside it, so the block can be three times as long as its lines.
  return `${introduction}\n\n${codeBlock(fitted(problems, problems.length, sectionBytes / 2, ""))}`;
}

/** Whole lines only: a line cut inside a code span would let the rest of it loose. */
function fitted(lines: readonly string[], total: number, bytes: number, bullet: string): string {
  const kept = lines.filter((line) => {
    const size = Buffer.byteLength(line) + 1;
    if (size > bytes) return false;
    bytes -= size;
    return true;
  });
  if (kept.length < total) kept.push(`${bullet}and ${total - kept.length} more`);
  return kept.join("\n");
}
