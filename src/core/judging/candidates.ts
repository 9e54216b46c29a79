/** Runs the rules on one condition, and weighs what they report against the pattern table. */

import { conditionsLearnt, supportOf } from "../blocks/anomaly.js";
import type { Finding } from "../finding.js";
import { rules } from "../rules/index.js";
import type { Report } from "../rules/rule.js";
import { isTestPath } from "../source/exclusions.js";
import { findingOf } from "./findings.js";
import type { Site } from "./site.js";

/** This many other files with the same odd pattern make it a habit. */
const habitualFiles = 8;

/** With the same fields in each, which V8 reads several times faster. */
const checks = rules.map(({ name, check, checkPart, checkFault }) => ({ name, check, checkPart, checkFault }));

/** Each rule's most confident report. */
export function candidatesAt(site: Site): Finding[] {
  const candidates: Finding[] = [];
  for (const { name, check, checkPart, checkFault } of checks) {
    if (site.condition.kind === "statement" && !checkFault) continue;
    let best = check?.(site);
    if (checkFault) for (const fault of site.faults) best ??= checkFault(fault, site);
    if (checkPart) {
      for (const part of site.parts) {
        const report = checkPart(part, site);
        if (report && report.confidence > (best?.confidence ?? 0)) best = report;
      }
    }
    if (best) candidates.push(findingOf(site, name, weighed(eased(best, site), site)));
  }
  return candidates;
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
  return { ...report, evidence: `this shape appears nowhere else in ${learnt.toLocaleString("en")} conditions here` };
}
