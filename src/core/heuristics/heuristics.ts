/** Applies heuristics, written or learnt, to what the rules found. */

import ignore, { type Ignore } from "ignore";
import type { Finding, Span } from "../finding.js";
import type { Settings } from "../settings.js";
import type { Selector, Weight } from "./entries.js";

/** What votes taught, as it applies to one repository. */
export interface Heuristics {
  allow: Selector[];
  weights: Weight[];
  /** What goes to the check run only. */
  demote: Selector[];
}

export const noHeuristics: Heuristics = { allow: [], weights: [], demote: [] };

/** The rule of the findings that `flag` entries give. */
export const customRule = "custom";

/** What a selector looks at. The confidence is the rule's own. */
export type Traits = Pick<Finding, "rule" | "pattern" | "names" | "path" | "fingerprint" | "confidence">;

export function traitsOf({ rule, pattern, names, path, fingerprint, confidence, ruleConfidence }: Finding): Traits {
  return { rule, pattern, names, path, fingerprint, confidence: ruleConfidence ?? confidence };
}

/** The finding with its confidence re-estimated, or undefined if it is allowed. */
export function applyHeuristics(
  finding: Finding,
  settings: Settings,
  heuristics: Heuristics = noHeuristics,
): Finding | undefined {
  if (heuristics.allow.some((entry) => selects(entry, finding))) return undefined;
  if (settings.allow.some((entry) => entry.match === undefined && selects(entry, finding))) return undefined;
  // A learnt weight that was exported to the settings must not count twice.
  const weights = new Map(
    [...heuristics.weights, ...settings.weights]
      .filter((weight) => selects(weight, finding))
      .map((weight) => [selectorKey(weight), weight.odds]),
  );
  if (weights.size === 0) return finding;
  const odds = [...weights.values()].reduce((product, factor) => product * factor);
  return { ...finding, confidence: withOdds(finding.confidence, odds), ruleConfidence: finding.confidence };
}

/** Whether the finding stays out of comments. A rule that the settings turn `on` is never demoted by votes. */
export function isCheckRunOnly(finding: Finding, settings: Settings, heuristics: Heuristics = noHeuristics): boolean {
  const state = settings.rules[finding.rule];
  const demotions = state === "on" ? settings.demote : [...settings.demote, ...heuristics.demote];
  return state === "check-run" || demotions.some((entry) => selects(entry, traitsOf(finding)));
}

export function isOverlapping(one: Span, other: Span): boolean {
  const precedes = (a: Span, b: Span): boolean => (a.endLine - b.line || a.endColumn - b.column) <= 0;
  return !precedes(one, other) && !precedes(other, one);
}

export function selects(selector: Selector, finding: Traits): boolean {
  return (
    (selector.rule === undefined || selector.rule === finding.rule) &&
    (selector.fingerprint === undefined || selector.fingerprint === finding.fingerprint) &&
    (selector.pattern === undefined || selector.pattern === finding.pattern) &&
    (selector.upTo === undefined || finding.confidence <= selector.upTo) &&
    (selector.names ?? []).every((name) => finding.names.includes(name)) &&
    coversPath(selector, finding.path)
  );
}

export function selectorKey({ rule, pattern, names, path, fingerprint, upTo }: Selector): string {
  return JSON.stringify([rule, pattern, names, path, fingerprint, upTo]);
}

export function withOdds(confidence: number, odds: number): number {
  return (confidence * odds) / (confidence * odds + 1 - confidence);
}

const globs = new WeakMap<object, Ignore>();

export function coversPath(entry: { path?: string }, path: string): boolean {
  if (entry.path === undefined) return true;
  const glob = globs.get(entry) ?? ignore({ ignorecase: false, allowRelativePaths: true }).add(entry.path);
  globs.set(entry, glob);
  return glob.ignores(path);
}
