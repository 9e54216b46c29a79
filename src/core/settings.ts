/** A repository's settings. Their reader, `settings-file.ts`, is apart because its libraries are slow to load. */

import type { Allow, Flag, Selector, Weight } from "./heuristics/entries.js";

export interface Settings {
  /** Paths in gitignore syntax that neither teach nor get comments. */
  ignore: string[];
  rules: Record<string, "on" | "off" | "check-run">;
  /** The least confidence that is reported. */
  confidence: number;
  maxComments: number;
  drafts: boolean;
  review: "automatic" | "on-demand";
  report: "comments" | "check-run";
  failOnFindings: boolean;
  target?: { bits?: 32 | 64; char?: "signed" | "unsigned" };
  allow: Allow[];
  demote: Selector[];
  flag: Flag[];
  weights: Weight[];
}

export const defaultSettings: Settings = {
  ignore: [],
  rules: {},
  confidence: 0.8,
  maxComments: 10,
  drafts: false,
  review: "automatic",
  report: "comments",
  failOnFindings: false,
  allow: [],
  demote: [],
  flag: [],
  weights: [],
};
