/** How the conditions on a line are read, and what is known about them. */

import { ANOMALY_THRESHOLD, anomalyScore, supportOf } from "./blocks/anomaly.js";
import { blockText, nearestPattern } from "./blocks/nearest.js";
import type { Finding } from "./finding.js";
import { faultsByCondition } from "./judging/pointer-faults.js";
import { linesOf } from "./judging/selection.js";
import { Site } from "./judging/site.js";
import type { Knowledge } from "./knowledge/knowledge.js";
import { Scopes } from "./meaning/scopes.js";
import { judge } from "./review.js";
import type { Settings } from "./settings.js";
import type { SourceFile } from "./source/source-file.js";
import type { ConditionKind } from "./syntax/locate.js";

export interface Explanation {
  condition: string;
  kind: ConditionKind;
  line: number;
  /** The counts leave out the block itself and its copies. */
  blocks: {
    kind: "basic" | "complex";
    text: string;
    pattern: string;
    count: number;
    baseCount: number;
    score: number;
  }[];
  /** That of the most anomalous block. */
  score: number;
  threshold: number;
  nearest?: { text: string; pattern: string; count: number };
  /** Those under the confidence setting too. */
  findings: Finding[];
}

export function explain(file: SourceFile, line: number, knowledge: Knowledge, settings: Settings): Explanation[] {
  const scopes = new Scopes(file, knowledge, settings.target);
  const faults = faultsByCondition(file, scopes);
  return [...new Set([...file.conditions, ...faults.keys()])].flatMap((condition) => {
    const [first, last] = linesOf(file, condition);
    if (line < first || last < line) return [];
    const found = faults.get(condition);
    const root =
      condition.kind === "statement"
        ? found![0]!.at
        : file.parser.parse(condition.tokens, condition.first, condition.last);
    return root ? explainSite(new Site(scopes.around(condition), condition, root, found), first, settings) : [];
  });
}

function explainSite(site: Site, line: number, settings: Settings): Explanation {
  const { file, condition, knowledge } = site;
  const blocks = site.blocks.map((block) => {
    const support = supportOf(block, knowledge);
    const { count, baseCount } = support;
    const score = anomalyScore(block, support);
    return { kind: block.kind, text: blockText(block), pattern: block.pattern, count, baseCount, score };
  });
  const score = blocks.reduce((most, block) => Math.max(most, block.score), 0);
  const oddest = site.blocks[blocks.findIndex((block) => block.score === score)]!;
  const nearest = nearestPattern(oddest, file.parser, knowledge);
  return {
    condition: condition.tokens.spell(condition.first, condition.last),
    kind: condition.kind,
    line,
    blocks,
    score,
    threshold: ANOMALY_THRESHOLD,
    ...(nearest && {
      nearest: {
        text: nearest.text,
        pattern: nearest.pattern,
        count: nearest.support.count + nearest.support.baseCount,
      },
    }),
    findings: judge(site, { settings }),
  };
}
