/** Applies every heuristic, written or learnt, to what the rules found in one condition. */

import type { Finding } from "../finding.js";
import type { Site } from "../judging/site.js";
import type { Settings } from "../settings.js";
import { applyHeuristics, customRule, type Heuristics, isOverlapping } from "./heuristics.js";
import { flaggedAt, isAllowedAt } from "./written.js";

/** Adds what `flag` entries find, drops what is allowed or turned off, and re-estimates the rest. */
export function sift(site: Site, candidates: Finding[], settings: Settings, heuristics?: Heuristics): Finding[] {
  if (candidates.length === 0 && settings.flag.length === 0) return candidates;
  const kept: Finding[] = [];
  const allowed: Finding[] = [];
  for (const finding of [...flaggedAt(site, settings), ...candidates]) {
    if (settings.rules[finding.rule] === "off") continue;
    const weighed = isAllowedAt(site, settings, finding) ? undefined : applyHeuristics(finding, settings, heuristics);
    if (weighed) kept.push(weighed);
    else allowed.push(finding);
  }
  // A weaker finding about the same code is the same complaint in other words.
  return kept.filter(
    (finding) =>
      !allowed.some(
        (other) =>
          other.rule !== customRule &&
          other.confidence >= (finding.ruleConfidence ?? finding.confidence) &&
          isOverlapping(finding, other),
      ),
  );
}
