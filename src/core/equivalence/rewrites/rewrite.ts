/** What a review says of a rewritten condition, and whether its pull request promised that there is nothing to say. */

import type { Place } from "../../finding.js";

export type RewriteVerdict =
  | { verdict: "same" }
  /** `when` is a condition, or empty; `old` and `new` are what each version then does, such as "returns 3". */
  | { verdict: "differs"; when: string; old: string; new: string }
  | { verdict: "unknown" };

export type Rewrite = Place & RewriteVerdict & { condition: string; was: string[] };

const promise = /\bno[- ](?:functional|behaviou?r(?:al)?|logic(?:al)?)[- ]changes?\b|[[(]NFCI?[\])]|\bNFCI?\.?$/i;
const refactoring =
  /(?<![\w`'"])(?:re-?factor(?:s|ed|ings?)?|clean(?:s|ed|ing)?[- ]?ups?|tidy(?:[- ]?ups?)?)(?![\w`'"]|\(\)|\.[ch])/i;
/** Letting go of resources is called clean-up too. */
const resourceCleanup =
  /\b(?:on|in|at|during|after|before|missing|proper(?:ly)?|the)\s+clean[- ]?up\b|\bclean[- ]?up\s+(?:(?:\S+\s+){0,4}(?:on|at|upon|before|when|if)|paths?|handlers?|callbacks?)\b/gi;
const otherWork = /\b(?:(?:bug)?fix\w*|bugs?|add(?:s|ed)?|feat|implement\w*|support|allow|revert)\b/i;

/** Whether the title or a label says that behaviour stays as it is. "Refactor and fix the parser" does not. */
export function claimsRefactoring({ title, labels }: { title: string; labels: string[] }): boolean {
  if ([title, ...labels].some((text) => promise.test(text)) || labels.some((label) => refactoring.test(label)))
    return true;
  if (/^(?:refactor|clean-?up)(?:\([^)]*\))?:/i.test(title)) return true;
  return refactoring.test(title.replace(resourceCleanup, "")) && !otherWork.test(title);
}
