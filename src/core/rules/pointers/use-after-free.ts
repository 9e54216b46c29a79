import { confidenceOf, subjectOf, throughOf, whereAndWhy } from "./wording.js";
import type { Rule } from "../rule.js";

export const useAfterFree: Rule = {
  name: "use-after-free",
  summary: "A pointer is used or tested after it, or a copy of it, was freed.",
  why: "Freeing memory changes no pointer to it. Each still passes a null test, and leads to memory that may be reused.",
  evidence: "proof",
  examples: {
    flagged: [
      "int f(struct node *p) { struct node *q = p; free(p); return q->size; }",
      "void f(char *p) { char *q = p; free(p); p = NULL; if (q) puts(q); }",
      "void f(struct node *p) { p->size = 0; free(p); if (p) count++; }",
      'void f(char *path) { free(path); LOG_ERROR("cannot open %s", path); }',
      "int f(struct node *p) { TRACE(p->size); free(p); unlock(); count++; return p->size; }",
      "void f(char *p) { free(p); if (p != NULL) count++; }",
      "int f(char *p) { char *q, **slot = &q; *slot = p; free(p); return *q; }",
      "int f(char *p, int n) { char *q = p; if (n) { q = NULL; return 1; } free(p); return *q; }",
      "void f(struct node *p) { for (; p; p = p->next) free(p); }",
      "void f(struct conn *c) { char *name = c->name; free(c->name); c->name = NULL; puts(name); }",
      "void f(struct conn *c) { struct conn *same = c; free(c->name); puts(same->name); }",
      "int f(struct node *p, int bad) { if (bad) { free(p); goto out; } step(p); out: return p->size; }",
      "static void drop(struct node *n) { if (!n) return; free(n->name); free(n); }\n\nint f(struct node *p) { drop(p); return p->size; }",
      "int f(Node *p) { auto q = p; delete p; return q->size(); }",
    ],
    clean: [
      "void f(struct node *p) { while (p) { struct node *next = p->next; free(p); p = next; } }",
      "int f(char *key) { char *found = look_up(key); free(found); return found != NULL; }",
      "void f(struct pool *s) { char *job; do { job = pop(s); free(job); } while (job); }",
      "void f(char *p) { if (is_bad()) free(p); return_if_fail(!is_bad()); puts(p); }",
      "#define need(x) do { if (!(x)) return; } while (0)\n\nvoid f(char *p) { if (!ready()) free(p); need(ready()); puts(p); }",
      "void f(char *p) { free(p); RENEW(p, 8); *p = 0; }",
      "void f(struct table *t, char *p) { free(p); table_remove(t, p); }",
      "void f(struct set *p, int n) { free(p); p = malloc(struct_size(p, items, n)); }",
      "void f(char *p) { int done = 0; do { if (next()) { free(p); done = 1; fail(&n); n--; } } while (!done); if (n >= 0) *p = 0; }",
      'void f(char *p) { free(p); EXPECT_DEATH(*p = 0, "use after free"); }',
      "void f(char *p) { char *q = p; while (taken(q)) { if (q != p) free(q); q = rename_copy(p); } }",
      "void f(char *p) { free(p); p = malloc(8); if (p) *p = 0; }",
      "void f(char *p, int own) { if (own) free(p); if (!own) puts(p); }",
      "void f(struct conn *c) { if (is_done(c)) free(c); if (is_open()) c->size = 0; }",
      "void f(char *p, int bad) { if (bad) { free(p); fail_hard(); } puts(p); }",
      "void f(struct conn *c) { free(c->name); rename_conn(c); puts(c->name); }",
      "void f(struct list *l, struct node *p) { free(p); if (l->last == p) l->last = NULL; }",
      'void f(char *p) { free(p); printf("freed %p\\n", p); }',
      "void f(char *p) { char *q = p; char **r = &q; free(p); *r = NULL; if (q) puts(q); }",
      "static void put(struct node *n) { if (--n->refs) return; free(n); }\n\nint f(struct node *p) { put(p); return p->size; }",
      "void f(char *p) {\n#ifdef EAGER\nfree(p);\n#else\nputs(p);\n#endif\n}",
      "void f(struct fs *fs, struct node *node) { delete(fs, node); put(fs->root, node); }",
    ],
  },
  checkFault(fault, site) {
    if (fault.kind !== "dangling" || fault.reallocated || fault.use === "freed") return undefined;
    const isTest = fault.use === "tested";
    return {
      at: fault.at,
      // `p ? "some" : "none"` asks about the past.
      confidence: confidenceOf({
        ...fault,
        mayBeFlag: fault.mayBeFlag || (isTest && site.condition.kind === "ternary"),
      }),
      headline: `${subjectOf(fault)} is ${isTest || fault.use === "returned" ? fault.use : "used"} after its memory was freed${throughOf(fault)}.`,
      consequence: isTest
        ? "Freeing does not make it null, so the test takes it for a valid pointer."
        : "The memory may hold something else by then.",
      evidence: whereAndWhy(fault, site.file),
    };
  },
};
