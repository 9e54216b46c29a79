/** An estimate for when `compareFunction` says "unknown". It is no evidence, so no review rests on it. */

import { type EquivalenceQuestion, versionOf } from "../equivalence/query.js";
import { targetsOf } from "../equivalence/targets.js";
import { featuresOf, profileOf } from "./features.js";
import { type Forest, predict } from "./forest.js";

export type EquivalencePredictor = Forest<"equivalent" | "different">;

/** Each verdict's probability. */
export type Prediction = Record<"equivalent" | "different", number>;

export function predictEquivalence(predictor: EquivalencePredictor, question: EquivalenceQuestion): Prediction {
  const target = targetsOf(question.target)[0]!;
  const [old, now] = [question.old, question.now].map((source) => profileOf(versionOf(source, question.name, target)));
  const { equivalent } = predict(predictor, featuresOf(old!, now!));
  // Whole percents, and never certainty.
  const percent = Math.min(99, Math.max(1, Math.round(100 * equivalent)));
  return { equivalent: percent / 100, different: (100 - percent) / 100 };
}
