/** The forms of a heuristic. People write them in their settings and votes produce them, so an export is exact. */

import { z } from "zod";

const Text = z.string().trim().min(1);

/** Picks the findings that agree with every field given. */
export const Selector = z
  .strictObject({
    rule: Text,
    pattern: Text,
    /** Functions, macros or constants that the faulty part names, all of them. */
    names: z.array(Text).min(1),
    /** In gitignore syntax. */
    path: Text,
    fingerprint: Text,
    /** The most confidence that the rule itself gave. */
    upTo: z.number().min(0).max(1),
  })
  .partial();
export type Selector = z.infer<typeof Selector>;

function selectsSome(entry: object): boolean {
  return Object.keys(entry).some((key) => key !== "reason");
}

export const Allow = Selector.extend({
  /** A C expression with `$placeholders`. */
  match: Text.optional(),
  reason: Text.optional(),
}).refine(selectsSome, "expected at least one of match, rule, pattern, names, path, fingerprint and upTo");
export type Allow = z.infer<typeof Allow>;

export const Demote = Selector.extend({ reason: Text.optional() }).refine(
  selectsSome,
  "expected at least one of rule, pattern, names, path, fingerprint and upTo",
);

export const Flag = z.strictObject({ match: Text, message: Text, rewrite: Text.optional(), path: Text.optional() });
export type Flag = z.infer<typeof Flag>;

/** Multiplies the odds of the findings that it selects. */
export const Weight = Selector.extend({ odds: z.number().positive(), reason: Text.optional() });
export type Weight = z.infer<typeof Weight>;
