import { ANOMALY_THRESHOLD, anomalyScore, complexityOf, supportOf } from "../../blocks/anomaly.js";
import { blockText, nearestPattern } from "../../blocks/nearest.js";
import { grouped } from "../../numbers.js";
import { quote, type Rule } from "../rule.js";

/** The nearest pattern is worth naming only if this many files and projects write it. */
const commonWeight = 10;

export const anomalousBlock: Rule = {
  name: "anomalous-block",
  summary: "A block is complex, and hardly anyone writes its pattern.",
  why: "This is MP-CodeCheck's test. Rarity alone is weak evidence, so it counts for most when a common pattern is one small edit away.",
  evidence: "anomaly",
  ceiling: 0.3,
  examples: {
    habit: "if ((a & b) == (c & d) + e) act();\nif ((bits & low) == (seen & high) + carry) act();",
    flagged: ["(mode & mask) == (want && all) + extra"],
    clean: [
      "(mode & mask) == (want & all) + extra",
      "isalpha(*s) || isdigit(*s) || *s == '-' || *s == '_' || *s == '.' || *s == '/' || IS_UTF8_BYTE(*s)",
    ],
  },
  check({ blocks, knowledge, file }) {
    for (const block of blocks) {
      if (block.origin === "" || complexityOf(block) < 4) continue;
      const support = supportOf(block, knowledge);
      if (anomalyScore(block, support) < ANOMALY_THRESHOLD) continue;
      const nearest = nearestPattern(block, file.parser, knowledge);
      const at = block.parts[0]!;
      const headline = `${quote(blockText(block))} has a shape that is hardly ever written.`;
      if (!nearest || nearest.support.weight < commonWeight) return { at, confidence: 0.1, headline };
      const count = nearest.support.count + nearest.support.baseCount;
      return {
        at,
        confidence: 0.3,
        headline,
        consequence: `One small edit away is ${quote(nearest.text)}.`,
        evidence: `that shape appears ${grouped(count)} times`,
        ...(block.kind === "basic" && at.parens === 0 && { fix: nearest.text }),
      };
    }
    return undefined;
  },
};
