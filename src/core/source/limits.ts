/** Past one of these, the file or condition is skipped and named. Each lies well above what real projects have. */
export const limits = {
  /** SQLite's amalgamation has 9 MB. */
  fileBytes: 16 * 1024 * 1024,
  /** Brackets within a condition, and statements within a function. */
  nesting: 200,
  conditionTokens: 4000,
} as const;
