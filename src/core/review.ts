/** The pipeline: files and knowledge in, findings out. At most one finding is given for a condition. */

import type { Rewrite } from "./equivalence/rewrites/rewrite.js";
import type { Finding, Skipped, Stats } from "./finding.js";
import type { Heuristics } from "./heuristics/heuristics.js";
import { sift } from "./heuristics/sift.js";
import { candidatesAt } from "./judging/candidates.js";
import { checklistFor, floorOf } from "./judging/checklist.js";
import { faultsByCondition } from "./judging/pointer-faults.js";
import { isIgnored, linesOf, newConditions, type Revision } from "./judging/selection.js";
import { Site } from "./judging/site.js";
import type { Knowledge } from "./knowledge/knowledge.js";
import { asReviewed } from "./meaning/asserts.js";
import { withDefinitionsOf } from "./meaning/names.js";
import { Scopes } from "./meaning/scopes.js";
import type { Settings } from "./settings.js";
import type { SourceFile } from "./source/source-file.js";
import type { Condition } from "./syntax/locate.js";
import { exceededLimit } from "./syntax/parser.js";

export interface ReviewInput {
  files: SourceFile[];
  knowledge: Knowledge;
  settings: Settings;
  heuristics?: Heuristics;
  /** With it, only the conditions that the change added or altered are reviewed. */
  change?: Revision;
  /** The conditions that the change rewrote, if it is meant to keep their behaviour. */
  rewrites?: ReadonlyMap<Condition, Rewrite>;
}

export interface Review {
  /** Most confident first. */
  findings: Finding[];
  /** What `iffy-ignore` comments keep from being reported. */
  silenced: Finding[];
  skipped: Skipped[];
  stats: Stats;
}

export function review(input: ReviewInput): Review {
  const { files, change } = input;
  const stats = { files: files.length, lines: 0, conditions: 0, unparsed: 0 };
  const result: Review = { findings: [], silenced: [], skipped: [], stats };
  const knowledge = change ? withDefinitionsOf(files, input.knowledge) : input.knowledge;
  const chosen = change && newConditions(files, change);
  const floor = floorOf(input.settings, input.heuristics);

  for (const file of files) {
    stats.lines += file.lineCount;
    const scopes = new Scopes(file, knowledge, input.settings.target);
    // A `?:` within a condition is judged twice: as a part of it, and on its own.
    const reported = new Set<string>();
    const report = (site: Site): void => {
      const candidates = judge(site, input, floor).filter(({ confidence }) => confidence >= input.settings.confidence);
      const heard = candidates.find(({ rule }) => !isIgnored(file, site.condition, rule));
      const finding = heard ?? candidates[0];
      if (!finding) return;
      const place = `${finding.line}:${finding.column}`;
      if (!reported.has(place)) (heard ? result.findings : result.silenced).push(finding);
      reported.add(place);
    };
    const faults = faultsByCondition(file, scopes, change, chosen);
    for (const located of file.conditions) {
      const rewrite = input.rewrites?.get(located);
      const condition =
        chosen?.has(located) === false && rewrite?.verdict !== "differs"
          ? undefined
          : asReviewed(located, scopes.names);
      if (!condition) continue;
      stats.conditions++;
      const { tokens, first, last } = condition;
      const scope = scopes.around(condition);
      const root = scope.body ? scope.body.parse(first, last) : file.parser.parse(tokens, first, last);
      if (!root) {
        stats.unparsed++;
        const reason = `a condition ${exceededLimit(tokens, first, last) ?? "that does not parse"}`;
        result.skipped.push({ path: file.path, line: linesOf(file, condition)[0], reason });
        continue;
      }
      report(new Site(scope, condition, root, faults.get(located), rewrite));
    }
    for (const [condition, found] of faults)
      if (condition.kind === "statement") report(new Site(scopes.around(condition), condition, found[0]!.at, found));
  }
  result.findings.sort(byConfidence);
  return result;
}

/** All that could be said of a condition, from the confidence `floor` up, most confident first. */
export function judge(
  site: Site,
  { settings, heuristics }: Pick<ReviewInput, "settings" | "heuristics">,
  floor = 0,
): Finding[] {
  return sift(site, candidatesAt(site, checklistFor(floor)), settings, heuristics).sort(byConfidence);
}

function byConfidence(one: Finding, other: Finding): number {
  return other.confidence - one.confidence;
}
