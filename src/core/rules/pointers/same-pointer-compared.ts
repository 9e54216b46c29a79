import { quote, type Rule } from "../rule.js";

export const samePointerCompared: Rule = {
  name: "same-pointer-compared",
  summary: "Two names that must hold the same pointer are compared.",
  why: "One was copied from the other and neither has changed, so the test has only one outcome.",
  evidence: "proof",
  examples: {
    flagged: [
      "void f(char *p) { char *start = p; skip_blanks(p); if (p == start) fail(); }",
      "void f(char *p) { char *a = p; char *b = p; if (a != b) fail(); }",
    ],
    clean: [
      "void f(char *p) { char *start = p; skip_blanks(&p); if (p == start) fail(); }",
      "void f(char *p) { char *start = p; while (*p) { if (p == start) mark(); p++; } }",
      "void f(char *p) { char *start = p; char **cursor = &p; ++*cursor; if (p == start) fail(); }",
      "void f(char *p) { char *start = p; SKIP_BLANKS(p); if (p == start) fail(); }",
      "void f(char *p) { char *start = p; use(p); assert(p == start); }",
    ],
  },
  checkFault(fault, { condition }) {
    // An assertion is meant to hold.
    if (fault.kind !== "same pointer" || condition.kind === "assert" || condition.kind === "statement")
      return undefined;
    const { at } = fault;
    return {
      at,
      confidence: 0.88,
      headline: `${quote(at.left)} and ${quote(at.right)} always hold the same pointer here.`,
      consequence: `Neither has changed since it was copied, so ${quote(at)} is always ${at.operator === "=="}.`,
    };
  },
};
