/** What a review yields. Lines and columns are 1-based; columns count UTF-16 units, and `endColumn` is exclusive. */

export interface Finding extends Span {
  path: string;
  rule: string;
  /** The estimated chance that a maintainer would change the line. */
  confidence: number;
  /** The rule's own estimate, where weights have changed `confidence`. */
  ruleConfidence?: number;
  /** One sentence, then its consequence. Source text appears only inside Markdown code spans. */
  message: string;
  /** The first sentence of `message`. */
  headline: string;
  /** What the knowledge says, such as "tested `< 0` in 212 of 213 places". */
  evidence?: string;
  /** A typical use in the same repository, as it was learnt. */
  example?: Place;
  /** Lines `line` to `endLine`, whole, as they read once fixed, joined by "\n". */
  suggestion?: string;
  /** The same change as the smallest edit. */
  fix?: Fix;
  /** Identifies the finding by content, so it survives moved lines, new layout and renamed files. */
  fingerprint: string;
  /** The engine's own, where the App has changed `fingerprint`: to what it was earlier, or to tell copies apart. */
  latestFingerprint?: string;
  /** The flagged code on one line, without comments. */
  condition: string;
  /** The normalised form of the faulty part. */
  pattern: string;
  /** The functions, macros and constants that the faulty part names. */
  names: string[];
  /** The enclosing function. */
  function?: string;
  /** The source lines around it, from `line` on. The App keeps them for its dashboard. */
  excerpt?: { line: number; lines: string[] };
}

export interface Span {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Place {
  path: string;
  line: number;
}

export interface Fix extends Span {
  text: string;
  /** Proved to keep the behaviour, as opposed to repairing it. */
  equivalent: boolean;
}

/** A file, or one condition in it, that was not checked. */
export interface Skipped {
  path: string;
  line?: number;
  /** Reads after "skipped: ", such as "binary file". */
  reason: string;
}

export interface Stats {
  files: number;
  lines: number;
  conditions: number;
  unparsed: number;
}
