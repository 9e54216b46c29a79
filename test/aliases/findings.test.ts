import { describe, expect, test } from "@jest/globals";
import { revisedBy } from "../../src/core/knowledge/revised.js";
import { review } from "../../src/core/review.js";
import { defaultSettings } from "../../src/core/settings.js";
import { findingsIn, knowledgeOf, open } from "../core/engine.js";

const placesOf = (findings) => findings.map(({ line, rule }) => `${line} ${rule}`);

describe("wrappers from other files", () => {
  const rulesWith = (files, statements) => {
    const others = Object.entries(files).map(([path, text]) => open(String(text), path));
    return findingsIn(open(`void f(struct item *p) { ${statements} }`), others).map(({ rule }) => rule);
  };

  test.each([
    { "a.c": "void item_drop(struct item *i) { free(i->name); free(i); }" },
    { "a.c": "void item_drop(struct item *i) { if (i != NULL) { log_it(); free(i); } }" },
    { "a.c": "void item_drop(void *i) { mem_free(heap, i); }", "b.c": "void mem_free(int h, void *m) { free(m); }" },
    { "a.h": "#define item_drop(i) free((void *)(i))" },
    { "a.h": "#define item_drop free" },
    { "a.h": "static inline void item_drop(struct item *i) { free(i); }" },
  ])("%j frees", (files) => {
    expect(rulesWith(files, "item_drop(p); p->size = 0;")).toEqual(["use-after-free"]);
  });

  test.each([
    {},
    { "a.c": "void item_free() { free(last); }\nvoid item_drop(void *i) { item_free(); }" },
    { "a.c": "void item_drop(struct item *i) { free(i->name); }" },
    { "a.c": "void item_drop(struct item *i) { if (--i->users == 0) free(i); }" },
    { "a.c": "void item_drop(struct item *i) { if (i->is_static) return; free(i); }" },
    { "a.c": "void item_drop(struct item *i) { i = i->next; free(i); }" },
    { "a.c": "static void item_drop(struct item *i) { free(i); }" },
    { "a.c": "void item_drop(struct item *i) { item_free(i); }", "b.c": "void item_free(void *i) { item_drop(i); }" },
  ])("%j proves nothing", (files) => {
    expect(rulesWith(files, "item_drop(p); p->size = 0;")).toEqual([]);
  });

  test("a deallocator frees, whatever it does in other builds", () => {
    const text = "void zfree(void *m) {\n#ifdef SIZED\nfree(m);\n#else\nfree((char *)m - 8);\n#endif\n}";
    expect(rulesWith({ "a.c": text }, "zfree(p); p->size = 0;")).toEqual(["use-after-free"]);
  });

  test("definitions that disagree prove nothing", () => {
    const files = { "a.c": "void xfree(void *m) { free(m); }", "b.c": "void xfree(void *m) { count++; }" };
    expect(rulesWith(files, "xfree(p); p->size = 0;")).toEqual([]);
  });

  test("allocating and reallocating wrappers are learnt", () => {
    const files = {
      "a.c": `void *grab(size_t n) { void *m = malloc(n); count++; return m; }
        void *grow(size_t n, void *m) { return realloc(m, n); }`,
    };
    const wrongTest = "char *old = p->name; p->name = grab(8); if (!old) return;";
    const stale = "struct item *old = p; p = grow(64, p); old->size = 0;";
    expect([rulesWith(files, wrongTest), rulesWith(files, stale)]).toEqual([
      ["wrong-copy-checked"],
      ["stale-after-realloc"],
    ]);
    expect([rulesWith({}, wrongTest), rulesWith({}, stale)]).toEqual([[], []]);
  });
});

describe("in a change", () => {
  /** Lines that start with `+` are added, and those with `-` removed. */
  function reviewOf(...lines) {
    const all = ["void f(struct item *p) {", "struct item *q = p;", ...lines, "}"];
    const without = (sign) => all.filter((line) => !line.startsWith(sign));
    const [before, after] = ["+", "-"].map((sign) =>
      open(
        without(sign)
          .map((line) => line.replace(/^[-+]/, ""))
          .join("\n"),
      ),
    );
    const added = new Set(without("-").flatMap((line, index) => (line.startsWith("+") ? index + 1 : [])));
    const change = { before: [before], addedLines: new Map([[after.path, added]]) };
    return review({ files: [after], knowledge: knowledgeOf([before]), settings: defaultSettings, change });
  }

  test("an added use is reported at the use", () => {
    expect(placesOf(reviewOf("free(p);", "+q->size = 0;").findings)).toEqual(["4 use-after-free"]);
  });

  test("an added release is reported at the release, and names the use", () => {
    expect(reviewOf("+free(p);", "q->size = 0;").findings).toMatchObject([
      { line: 3, rule: "use-after-free", evidence: "`q->size` on line 4 comes after this" },
    ]);
  });

  test("a fault that was there before is left alone, also when it is laid out anew", () => {
    expect(reviewOf("+count++;", "free(p);", "q->size = 0;").findings).toEqual([]);
    expect(reviewOf("free(p);", "-q->size=0;", "+q->size = 0;").findings).toEqual([]);
  });

  test("a wrapper counts as the change leaves it", () => {
    const frees = open("void drop(struct item *i) { free(i); }", "a.c");
    const counts = open("void drop(struct item *i) { if (--i->users == 0) free(i); }", "a.c");
    const user = open("void f(struct item *p) { drop(p); p->size = 0; }", "b.c");
    const findingsOf = (old, wrapper) => {
      const change = { before: [old], addedLines: new Map(["a.c", "b.c"].map((path) => [path, new Set([1])])) };
      const knowledge = revisedBy([old], [wrapper, user])(knowledgeOf([old]));
      return review({ files: [wrapper, user], knowledge, settings: defaultSettings, change }).findings;
    };
    expect(findingsOf(frees, counts)).toEqual([]);
    expect(placesOf(findingsOf(counts, frees))).toEqual(["1 use-after-free"]);
  });

  test("a condition gets one finding", () => {
    expect(reviewOf("free(p);", "+if (!q->size > 5) act();").findings).toHaveLength(1);
  });

  test("iffy-ignore silences a statement", () => {
    const { findings, silenced } = reviewOf("free(p);", "+free(q); // iffy-ignore");
    expect([findings, placesOf(silenced)]).toEqual([[], ["4 double-free"]]);
  });
});
