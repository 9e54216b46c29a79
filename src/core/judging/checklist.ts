/** The checks that are worth running under some settings, arranged so that a condition meets only those that fit it. */

import { type Heuristics, noHeuristics, withOdds } from "../heuristics/heuristics.js";
import { rules } from "../rules/index.js";
import type { Rule } from "../rules/rule.js";
import type { Settings } from "../settings.js";

interface Check<Run> {
  rule: Rule;
  check: NonNullable<Run>;
}

export interface Checklist {
  /** No report below this confidence can become a finding. */
  floor: number;
  whole: Check<Rule["check"]>[];
  byLabel: Map<string, Check<NonNullable<Rule["checkPart"]>["check"]>[]>;
  ofFaults: Check<Rule["checkFault"]>[];
}

let latest: Checklist | undefined;

export function checklistFor(floor: number): Checklist {
  if (latest?.floor === floor) return latest;
  const checklist: Checklist = { floor, whole: [], byLabel: new Map(), ofFaults: [] };
  const { whole, byLabel, ofFaults } = checklist;
  for (const rule of rules) {
    const { ceiling = 1, check, checkPart, checkFault } = rule;
    if (ceiling < floor) continue;
    if (check) whole.push({ rule, check });
    if (checkFault) ofFaults.push({ rule, check: checkFault });
    for (const label of checkPart?.labels ?? [])
      byLabel.set(label, [...(byLabel.get(label) ?? []), { rule, check: checkPart!.check }]);
  }
  return (latest = checklist);
}

/** The least confidence that all of one rule's weights together could lift to the threshold. */
export function floorOf(settings: Settings, heuristics: Heuristics = noHeuristics): number {
  const lifts = [...settings.weights, ...heuristics.weights].filter(({ odds }) => odds > 1);
  if (lifts.length === 0) return settings.confidence;
  const mostOddsOf = ({ name }: Rule): number =>
    lifts.reduce((product, { rule = name, odds }) => (rule === name ? product * odds : product), 1);
  // A little less, so that rounding loses nothing.
  return withOdds(settings.confidence, 1 / Math.max(...rules.map(mostOddsOf))) * 0.999 || 0;
}
