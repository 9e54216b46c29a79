/** A block's anomaly score, from how rare its pattern is and how complex. */

import { Key } from "../knowledge/keys.js";
import { type Knowledge, projectsHolding, type Scope, type Tally } from "../knowledge/knowledge.js";
import { isBinary, isComparison, isJunction, isTest, isUnary } from "../syntax/forms.js";
import { childrenOf, type Expression } from "../syntax/tree.js";
import type { Block } from "./blocks.js";

/** A pattern that nobody has written reaches it at a complexity of 4, as in `!a() - b`. */
export const ANOMALY_THRESHOLD = 1000;

/** How widely others write a pattern. */
export interface Support {
  count: number;
  files: number;
  baseCount: number;
  /** Files here, and projects in the base model. Repeats within one of those add nothing. */
  weight: number;
}

export function supportOf({ pattern, origin }: Pick<Block, "pattern" | "origin">, knowledge: Knowledge): Support {
  const others = knowledge.lookup(Key.pattern + pattern).filter(({ value }) => origin === "" || value !== origin);
  const sum = (scope: Scope, measure: (tally: Tally) => number): number =>
    others.reduce((total, tally) => total + (tally.scope === scope ? measure(tally) : 0), 0);
  const here = (measure: (tally: Tally) => number): number =>
    Math.max(sum("repository", measure), sum("organisation", measure));
  const files = here((tally) => tally.files);
  return {
    count: here((tally) => tally.count),
    files,
    baseCount: sum("base", (tally) => tally.count),
    weight: files + projectsHolding(others),
  };
}

export function anomalyScore(block: Block, support: Support): number {
  return (complexityOf(block) * ANOMALY_THRESHOLD) / 4 / (1 + support.weight);
}

/** For a complex block, that of its hardest part and the tie: a long list of simple tests stays simple. */
export function complexityOf({ kind, parts }: Block): number {
  return parts.reduce((most, part) => Math.max(most, effort(part)), 0) + (kind === "complex" ? 1 : 0);
}

/** One for each operator, and two more wherever a truth value is used as a number. */
function effort(expression: Expression): number {
  if (["call", "sizeof", "member", "index"].includes(expression.kind)) return 0;
  const children = childrenOf(expression);
  const computes = expression.kind === "binary" && !isJunction(expression) && !isBinary(expression, ",");
  const mixes = (computes || isUnary(expression, "~")) && children.some(isTest);
  const surcharge = isComparison(expression) ? 2 : 2.5;
  const own = Number(children.length > 0 && !isUnary(expression, "*")) + (mixes ? surcharge : 0);
  return children.reduce((total, child) => total + effort(child), own);
}

/** How many conditions were learnt from, outside the base model. */
export function conditionsLearnt(knowledge: Knowledge): number {
  return knowledge
    .lookup(Key.conditions)
    .reduce((most, { scope, count }) => (scope === "base" ? most : Math.max(most, count)), 0);
}
