/** A rule is a pure function from a condition to evidence. It neither ranks nor posts. */

import type { Place } from "../finding.js";
import type { Site } from "../judging/site.js";
import { code } from "../markdown.js";
import type { PointerFault } from "../pointers/faults.js";
import type { Label, Labelled } from "../syntax/forms.js";
import { type Expression, textOf } from "../syntax/tree.js";

export interface Rule {
  name: string;
  summary: string;
  why: string;
  evidence: "near miss" | "proof" | "convention" | "anomaly" | "debt";
  /** Each is a condition, statements, or a whole file. They run as tests and make the rules page. */
  examples: {
    flagged: string[];
    clean: string[];
    /** Statements that many other files hold. */
    habit?: string;
    /** What each example was before a refactoring. */
    was?: string;
  };
  /** The most confidence that it ever gives, if that is low. It does not run where that would not be heard. */
  ceiling?: number;
  /** Runs once for each condition. A report below `floor` is not heard, so the work for one may be spared. */
  check?: (site: Site, floor: number) => Report | undefined;
  /** Made by `on`. */
  checkPart?: { labels: readonly Label[]; check: (part: Expression, site: Site) => Report | undefined };
  /** Runs for each fault that the aliases show, in a condition or in another statement. */
  checkFault?: (fault: PointerFault, site: Site) => Report | undefined;
}

export interface Report {
  at: Expression;
  confidence: number;
  /** What is wrong, in one sentence. */
  headline: string;
  /** What follows from it. */
  consequence?: string;
  evidence?: string;
  example?: Place;
  /** The likeliest repair of `at`, without its parentheses. Only where one is clearly the likeliest. */
  fix?: string;
  /** The fix keeps the behaviour. */
  equivalent?: boolean;
  /** Some write this on purpose, so a pattern that is common in the organisation is left alone. */
  mayBeIdiom?: boolean;
}

/** A check for each expression in a condition that has one of the labels, the whole condition included. */
export function on<const Wanted extends Label>(
  labels: readonly Wanted[],
  check: (part: Labelled<Wanted>, site: Site) => Report | undefined,
): Rule["checkPart"] {
  return { labels, check: check as (part: Expression, site: Site) => Report | undefined };
}

/** A table of confidences: that of the first row whose case applies. */
export function graded(...rows: [...[applies: unknown, confidence: number][], otherwise: number]): number {
  const row = rows.find((each) => typeof each === "number" || each[0])!;
  return typeof row === "number" ? row : row[1];
}

const longestQuote = 100;

/** Source text for a message. */
export function quote(source: Expression | string): string {
  const text = typeof source === "string" ? source : textOf(source);
  return code(text.length > longestQuote ? `${text.slice(0, longestQuote - 1)}…` : text);
}
