/** A rule is a pure function from a condition to evidence. It neither ranks nor posts. */

import type { Place } from "../finding.js";
import type { Site } from "../judging/site.js";
import { code } from "../markdown.js";
import type { PointerFault } from "../pointers/faults.js";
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
  /** Runs once for each condition. */
  check?: (site: Site) => Report | undefined;
  /** Runs for the condition and for each expression within it. */
  checkPart?: (part: Expression, site: Site) => Report | undefined;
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

const longestQuote = 100;

/** Source text for a message. */
export function quote(source: Expression | string): string {
  const text = typeof source === "string" ? source : textOf(source);
  return code(text.length > longestQuote ? `${text.slice(0, longestQuote - 1)}…` : text);
}
