import { confidenceOf, subjectOf, throughOf, whereAndWhy } from "./wording.js";
import type { Rule } from "../rule.js";

export const doubleFree: Rule = {
  name: "double-free",
  summary: "Memory is freed twice, through one pointer or through a copy.",
  why: "The second call corrupts the allocator, or frees what another part of the program has since been given.",
  evidence: "proof",
  examples: {
    flagged: [
      "void f(char *p) { char *q = p; free(p); free(q); }",
      "void f(struct conn *c, char *name) { c->name = name; free(name); free(c->name); }",
      "int f(char *p) { if (step(p) < 0) { free(p); goto out; } step(p); out: free(p); return 0; }",
      "void f(char *p, int n) { if (n > 9) free(p); for (int i = 0; i < n; i++) count++; free(p); }",
      "void f(char *p) { if (step()) { free(p); goto unlock; } return; unlock: leave(&lock); out: free(p); }",
      "#define DROP(x) do { free(x); (x) = NULL; } while (0)\n\nvoid f(char *p) { char *q = p; DROP(p); DROP(q); }",
    ],
    clean: [
      "void f(char *p) { free(p); p = NULL; free(p); }",
      "void f(char *p, int copy) { char *q = copy ? strdup(p) : p; if (q != p) free(q); free(p); }",
      "void f(char *p, int n) { char *q = p; if (n) { p = NULL; free(q); } free(p); }",
      "void drop(struct node *n) { unlink_node(n); free(n); }\n\nvoid f(struct list *l) { while (l->first) drop(l->first); }",
      "void clear(List *l) { while (l->first != nullptr) delete l->first; }",
      "void f(char *p) { if (is_last()) free(p); for (;;) { if (is_kept()) free(p); if (is_done()) return; p = next(); } }",
      "void f(char *p) { if (is_last()) free(p); while (more()) if (is_done()) return; free(p); }",
      "void f(char **v, int n) { for (int i = 0; i < n; i++) free(v[i]); free(v); }",
      "#define DROP(x) do { free(x); (x) = NULL; } while (0)\n\nvoid f(char *p) { DROP(p); DROP(p); }",
    ],
  },
  checkFault(fault, site) {
    if (fault.kind !== "dangling" || fault.reallocated || fault.use !== "freed") return undefined;
    return {
      at: fault.at,
      confidence: confidenceOf(fault),
      headline: `${subjectOf(fault)} is freed, but its memory was already freed${throughOf(fault)}.`,
      consequence: "Freeing it twice corrupts the heap.",
      evidence: whereAndWhy(fault, site.file),
    };
  },
};
