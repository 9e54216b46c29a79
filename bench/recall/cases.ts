/** Real faulty conditions, and what counts as finding one. */

import { z } from "zod";
import type { Finding } from "../../src/core/finding.js";
import { readRows } from "../labels.js";

const Case = z.object({
  id: z.string(),
  repo: z.string(),
  fix: z.string(),
  parent: z.string(),
  path: z.string(),
  line: z.int(),
  endLine: z.int(),
  fixedLine: z.int(),
  fixedEndLine: z.int(),
  language: z.enum(["c", "cpp"]),
  kind: z.string(),
  evidence: z.enum(["expression", "function", "repo", "intent"]),
  cppcheck: z.boolean(),
});
export type Case = z.infer<typeof Case>;

const CaseVerdict = z.object({ id: z.string(), rule: z.string(), namesFault: z.boolean() });

export interface Hit {
  finding: Finding;
  /** Undefined until the comment has been judged. */
  namesFault: boolean | undefined;
}

const verdicts = new Map(
  readRows("case-verdicts.jsonl", CaseVerdict).map(({ id, rule, namesFault }) => [`${id} ${rule}`, namesFault]),
);

export function readCases(): Case[] {
  return readRows("cases.jsonl", Case);
}

export function projectOf(bug: Case): string {
  return bug.repo.split("/")[1]!;
}

/** A finding on the faulty lines whose rule is silent on the fixed lines. Of several, the best judged. */
export function findHit(bug: Case, faulty: Finding[], reviewFixed: () => Finding[]): Hit | undefined {
  const candidates = overlapping(faulty, bug.line, bug.endLine);
  if (candidates.length === 0) return undefined;
  const remaining = new Set(overlapping(reviewFixed(), bug.fixedLine, bug.fixedEndLine).map(({ rule }) => rule));
  const hits = candidates
    .filter(({ rule }) => !remaining.has(rule))
    .map((finding) => ({ finding, namesFault: verdicts.get(`${bug.id} ${finding.rule}`) }));
  return hits.find((hit) => hit.namesFault) ?? hits.find((hit) => hit.namesFault === undefined) ?? hits[0];
}

export function overlapping(findings: Finding[], line: number, endLine: number): Finding[] {
  return findings.filter((finding) => finding.line <= endLine && finding.endLine >= line);
}
