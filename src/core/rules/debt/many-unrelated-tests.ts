import type { Rule } from "../rule.js";

const mostTests = 7;

export const manyUnrelatedTests: Rule = {
  name: "many-unrelated-tests",
  summary: "A condition joins many tests that share no variable.",
  why: "When it fails, nothing says which test did. A long list of tests on one variable is fine.",
  evidence: "debt",
  ceiling: 0.1,
  examples: {
    flagged: ["!a || b < 0 || c > 9 || !d || e == 2 || f != 3 || !g || h"],
    clean: ["c == 1 || c == 2 || c == 3 || c == 4 || c == 5 || c == 6 || c == 7 || c == 8"],
  },
  check({ root, blocks }) {
    if (blocks.length <= mostTests) return undefined;
    const tied = new Set(blocks.flatMap(({ kind, parts }) => (kind === "complex" ? parts : [])));
    const unrelated = blocks.filter(({ kind, parts }) => kind === "basic" && !tied.has(parts[0]!)).length;
    return unrelated > mostTests
      ? { at: root, confidence: 0.1, headline: `This joins ${unrelated} tests that share no variable.` }
      : undefined;
  },
};
