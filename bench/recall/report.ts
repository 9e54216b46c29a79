import type { Finding } from "../../src/core/finding.js";
import { excerpt } from "../excerpt.js";
import { partOf } from "../labels.js";
import { countAndShare, groupBy, printTable, type Row } from "../tables.js";
import { type Case, type Hit, projectOf } from "./cases.js";
import type { Outcome, Version } from "./outcomes.js";

const header = ["", "cases", "cppcheck", "iffy", "other fault", "base model only", "no knowledge"];

export function printRecall(outcomes: Outcome[]): void {
  const parts = groupBy(outcomes, ({ bug }) => partOf(projectOf(bug)));
  const byKind = rowsBy(outcomes, (bug) => bug.kind);
  printTable("Recall by kind", header, byKind);
  printTable("Recall by project", header, rowsBy(outcomes, projectOf));
  const groups = parts.length > 1 ? [...parts, ["all", outcomes] as const] : parts;
  const byPart = groups.flatMap(([part, group]) => [
    row(`**${part}**`, group),
    ...rowsBy(group, (bug) => `evidence: ${bug.evidence}`),
    ...rowsBy(group, (bug) => `language: ${bug.language}`),
  ]);
  printTable("Recall by part, evidence and language", header, byPart);
  console.log(`
cppcheck counts any hit. iffy counts only the hits judged to name the real fault, and "+N" is hits that have no verdict.
The last two columns are iffy without what it learnt from the project, and without the base model as well.`);
}

function rowsBy(outcomes: Outcome[], keyOf: (bug: Case) => string): Row[] {
  return groupBy(outcomes, ({ bug }) => keyOf(bug))
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([name, members]) => row(name, members));
}

function row(name: string, outcomes: Outcome[]): Row {
  const count = (hitOf: (outcome: Outcome) => Hit | undefined, namesFault: boolean | undefined): number =>
    outcomes.map(hitOf).filter((hit) => hit && hit.namesFault === namesFault).length;
  const recall = (hitOf: (outcome: Outcome) => Hit | undefined): string => {
    const unjudged = count(hitOf, undefined);
    return countAndShare(count(hitOf, true), outcomes.length) + (unjudged > 0 ? ` +${unjudged}` : "");
  };
  return [
    name,
    outcomes.length,
    countAndShare(outcomes.filter(({ bug }) => bug.cppcheck).length, outcomes.length),
    recall(({ hit }) => hit),
    count(({ hit }) => hit, false),
    recall(({ baseModelHit }) => baseModelHit),
    recall(({ noKnowledgeHit }) => noKnowledgeHit),
  ];
}

export const listings = {
  all: () => true,
  hits: ({ hit }: Outcome) => hit !== undefined && hit.namesFault !== false,
  misses: ({ hit }: Outcome) => hit === undefined || hit.namesFault === false,
};

/** Each case with its comment, its faulty lines and its fixed lines. */
export function printCases(outcomes: Outcome[], contextLines: number): void {
  for (const outcome of outcomes.toSorted((a, b) => a.bug.kind.localeCompare(b.bug.kind))) {
    const { bug, hit, miss } = outcome;
    const finding = hit?.finding ?? miss?.finding;
    console.log(`${bug.id} ${bug.kind} ${bug.evidence} [${hit ? statusOf(hit) : `miss, ${miss!.reason}`}]`);
    if (finding) console.log(`  ${finding.rule} ${finding.confidence.toFixed(2)} ${commentOf(finding)}`);
    printCode(outcome, contextLines);
  }
}

/** Each under the first fields of its verdict. It covers every column of the tables, since they share verdicts. */
export function printUnjudged(outcomes: Outcome[], contextLines: number): void {
  for (const outcome of outcomes) {
    const hits = [outcome.hit, outcome.baseModelHit, outcome.noKnowledgeHit];
    const unjudged = hits.flatMap((hit) => (hit && hit.namesFault === undefined ? [hit.finding] : []));
    for (const [rule, [finding]] of groupBy(unjudged, (each) => each.rule)) {
      console.log(`${JSON.stringify({ id: outcome.bug.id, rule })}\n  ${commentOf(finding!)}`);
      printCode(outcome, contextLines);
    }
  }
}

function statusOf({ namesFault }: Hit): string {
  if (namesFault === undefined) return "hit, unjudged";
  return namesFault ? "hit" : "miss, other fault";
}

function commentOf({ message, evidence }: Finding): string {
  return evidence ? `${message} (${evidence})` : message;
}

function printCode({ faulty, fixed }: Outcome, contextLines: number): void {
  const textOf = ({ bytes }: Version): string => new TextDecoder().decode(bytes);
  console.log(excerpt(textOf(faulty), faulty, "-", contextLines));
  console.log(`${excerpt(textOf(fixed), fixed, "+", 0)}\n`);
}
