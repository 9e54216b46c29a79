/** Runs the rules on one condition, and weighs what they report against the pattern table. */

import { conditionsLearnt, supportOf } from "../blocks/anomaly.js";
import type { Finding } from "../finding.js";
import { grouped } from "../numbers.js";
import { rules } from "../rules/index.js";
import { type Report, type Rule } from "../rules/rule.js";
import { isTestPath } from "../source/exclusions.js";
import { labelOf } from "../syntax/forms.js";
import type { Checklist } from "./checklist.js";
import { findingOf } from "./findings.js";
import type { Site } from "./site.js";

/** This many other files with the same odd pattern make it a habit. */
const habitualFiles = 8;

/** Each rule's most confident report, in the order of the rules. */
export function candidatesAt(site: Site, { floor, whole, byLabel, ofFaults }: Checklist): Finding[] {
  const reports: [Rule, Report][] = [];
  for (const fault of site.faults) for (const { rule, check } of ofFaults) keep(reports, rule, check(fault, site));
  if (site.condition.kind !== "statement") {
    for (const { rule, check } of whole) keep(reports, rule, check(site, floor));
    for (const part of site.parts) {
      const checks = byLabel.get(labelOf(part));
      if (checks) for (const { rule, check } of checks) keep(reports, rule, check(part, site));
    }
  }
  return reports.length === 0 ? [] : findingsOf(reports, site, floor);
}

function keep(reports: [Rule, Report][], rule: Rule, report: Report | undefined): void {
  if (!report) return;
  const earlier = reports.find(([other]) => other === rule);
  if (!earlier) reports.push([rule, report]);
  else if (report.confidence > earlier[1].confidence) earlier[1] = report;
}

function findingsOf(reports: [Rule, Report][], site: Site, floor: number): Finding[] {
  return reports
    .filter(([, { confidence }]) => confidence >= floor)
    .sort(([one], [other]) => rules.indexOf(one) - rules.indexOf(other))
    .map(([{ name }, report]) => findingOf(site, name, weighed(eased(report, site), site)));
}

/** Tests do odd things on purpose, so only the surest findings hold there. */
function eased(report: Report, { file }: Site): Report {
  return report.confidence < 0.9 && isTestPath(file.path)
    ? { ...report, confidence: Math.round(report.confidence * 60) / 100 }
    : report;
}

function weighed(report: Report, { blocks, knowledge }: Site): Report {
  const { at, evidence, confidence, mayBeIdiom } = report;
  const block = blocks.find(({ parts }) => parts[0]!.first <= at.first && at.last <= parts.at(-1)!.last);
  if (!block || block.origin === "") return report;
  const { files } = supportOf(block, knowledge);
  if (mayBeIdiom && files >= habitualFiles) {
    return { ...report, confidence: confidence / 2, evidence: `${files} other files here have this shape too` };
  }
  const learnt = conditionsLearnt(knowledge);
  if (evidence || files > 0 || learnt < 1000) return report;
  return { ...report, evidence: `this shape appears nowhere else in ${grouped(learnt)} conditions here` };
}
