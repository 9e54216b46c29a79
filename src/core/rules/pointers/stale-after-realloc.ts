import { confidenceOf, whereAndWhy } from "./wording.js";
import { quote, type Rule } from "../rule.js";

export const staleAfterRealloc: Rule = {
  name: "stale-after-realloc",
  summary: "A pointer into a block is used after `realloc` may have moved the block.",
  why: "The block often stays where it is, so the code passes its tests and fails once the block has to move.",
  evidence: "proof",
  examples: {
    flagged: [
      "void f(char *p, int n) { char *end = p + n; p = realloc(p, 2 * n); if (!p) return; *end = 0; }",
      "int f(struct vec *v) { int *old = v->items; v->items = realloc(v->items, 64); return old[0]; }",
      "void f(char *p) { char *q = realloc(p, 64); if (q) free(p); }",
    ],
    clean: [
      "char *f(char *p) { char *q = realloc(p, 64); if (!q) { free(p); return NULL; } return q; }",
      "void f(char *p, char *end) { char *old = p; p = realloc(p, 64); end = p + (end - old); *end = 0; }",
      "void f(char *p) { char *q = realloc(p, 64); if (q) p = q; *p = 0; }",
      "void f(char *p) { char *old = p; p = realloc(p, 64); if (!old) *p = 0; }",
    ],
  },
  checkFault(fault, site) {
    if (fault.kind !== "dangling" || !fault.reallocated) return undefined;
    const call = fault.cause.kind === "call" ? fault.cause.callee : fault.cause;
    return {
      at: fault.at,
      confidence: confidenceOf(fault),
      headline: `${quote(fault.pointer)} still points into the old block after ${quote(call)}.`,
      consequence: "Whenever the block moves, that memory has been freed.",
      evidence: whereAndWhy(fault, site.file),
    };
  },
};
