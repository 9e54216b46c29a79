import { describe, expect, test } from "@jest/globals";
import { aliasVerdict } from "../../src/core/aliases/query.js";
import { open } from "../core/engine.js";
// Its test needs a compiler, and a suite of its own would be empty without one.
import "./runs.js";

const PRELUDE = `struct node { int value; int *data; struct node *next; };
union either { int *one; int *other; };
int a, b, *g;
#define inner() (p = &b)
#define outer() inner()
static int *same(int *p) { return p; }
static int *fresh(void) { return malloc(sizeof(int)); }
static void set(int **slot, int *to) { *slot = to; }
static void walk(int **slot, int n) { if (n) walk(slot, n - 1); else *slot = &a; }
`;

/** The verdict at the line that holds `@`. */
function verdictIn(text, pointers, path = "a.c") {
  const line = text.slice(0, text.indexOf("@")).split("\n").length;
  return aliasVerdict({ file: open(text.replace("@", ""), path), headers: [], line, pointers });
}

function verdictAfter(statements, one, other, path) {
  const body = statements.includes("@") ? statements.replace("@", "\n@") : `${statements}\n@`;
  return verdictIn(
    `${PRELUDE}void f(int *in, int *out, struct node *n, int c) {\nint *p, *q;\n${body}\n}\n`,
    [one, other],
    path,
  );
}

describe.each(
  Object.entries({
    order: [
      ["p = &a; q = p;", "p", "q", "must"],
      ["p = &a; q = p; p = &b;", "p", "q", "no"],
      ["p = &a; q = p; @p = &b;", "p", "q", "must"],
      ["p = in;", "p", "in", "must"],
      ["", "in", "out", "may"],
      ["", "in", "&a", "may"],
      ["", "in", "&c", "no"],
    ],
    branches: [
      ["p = c ? &a : &b;", "p", "&a", "may"],
      ["if (c) p = q = &a; else p = q = &b;", "p", "q", "must"],
      ["p = &b; if (c) p = &a; if (c) { @act(); }", "p", "&a", "must"],
      ["if (in != out) return;", "in", "out", "must"],
      ["p = &a; if (c) goto end; p = &b; end:;", "p", "&b", "may"],
      ["p = &a; switch (c) { case 1: p = &b; case 2: @break; }", "p", "&b", "may"],
      ["p = &a;\n#ifdef OTHER\np = &b;\n#endif\nact();", "p", "&b", "may"],
    ],
    loops: [
      ["p = q = in; while (more()) p++;", "p", "q", "may"],
      ["p = q = in; while (more()) act();", "p", "q", "must"],
      ["p = &a; q = &b; while (more()) { int *t = p; p = q; q = t; }", "p", "&b", "may"],
      ["q = &a; while (more()) { p = malloc(4); @q = p; }", "p", "q", "no"],
    ],
    fields: [
      ["struct node s; s.data = &a; s.next = n;", "s.data", "&a", "must"],
      ["struct node s = { 0, &a, 0 }, t = s; s.data = &b;", "t.data", "&a", "must"],
      ["struct node *m = n; m->data = &a;", "n->data", "&a", "must"],
      ["n->data = &a; n->next->data = &b;", "n->data", "&a", "may"],
      ["", "&n->data", "&n->next", "no"],
      ["", "n", "&n->value", "must"],
      ["union either u; u.one = &a; u.other = &b;", "u.one", "&b", "may"],
      ["int *v[2] = { &a, &b };", "v[0]", "v[1]", "no"],
      ["int *v[2] = { &a, &b }; v[c] = &b;", "v[0]", "&b", "may"],
      ["p = in + 2; q = p - 1;", "q", "&in[1]", "must"],
    ],
    conversions: [
      ["p = (int *)0x80000000; q = (int *)0x80000000;", "p", "q", "may"],
      ["", "in", "(int *)-1", "may"],
      ["p = (int *)4096 + 1; q = (int *)4100;", "p", "q", "may"],
      ["p = (int *)((char *)in + 4) - 1;", "p", "in", "may"],
      ["p = in + (char)c; q = in + c;", "p", "q", "may"],
      ["char low = c; p = &b; if (c) p = &a; if (low) return;", "p", "&b", "may"],
      ["long wide = c; p = &b; if (c) p = &a; if (wide) return;", "p", "&b", "must"],
      ["p = &b; if (c < 5) p = &a; if (c < 5u) return;", "p", "&b", "may"],
      ["double x = get(); p = &b; if (x < 1) p = &a; if (x >= 1) return;", "p", "&a", "may"],
      ["int m[3][2]; p = &m[1][1]; q = &m[2][1];", "p", "q", "no"],
    ],
    calls: [
      ["p = &a; outer();", "p", "&a", "may"],
      ["p = same(&a); q = same(&b);", "p", "q", "no"],
      ["p = fresh(); q = fresh();", "p", "q", "no"],
      ["set(&p, &a);", "p", "&a", "must"],
      ["void (*hook)(int **, int *) = set; hook(&p, &b);", "p", "&b", "must"],
      ["p = &b; walk(&p, c);", "p", "&c", "no"],
      ["p = &a; unknown(&p);", "p", "&a", "may"],
      ["g = p = &a; unknown();", "g", "p", "may"],
      ["p = &a; unknown(p);", "p", "&a", "must"],
      ["p = &a; ADVANCE(p);", "p", "&a", "may"],
      ["p = realloc(in, 8);", "p", "in", "may"],
    ],
  }),
)("%s", (_, cases) => {
  test.each(cases)("after %j, %s and %s: %s", (statements, one, other, verdict) => {
    expect(verdictAfter(statements, one, other)).toBe(verdict);
  });
});

test.each([
  ["int *&r = p; p = &a; r = &b;", "p", "&b", "must"],
  ["p = new int; q = new int;", "p", "q", "no"],
  ["p = &a; unknown(p);", "p", "&a", "may"],
  ["p = &a; auto move = [&] { p = &b; }; move();", "p", "&a", "may"],
])("in C++, after %j, %s and %s: %s", (statements, one, other, verdict) => {
  expect(verdictAfter(statements, one, other, "a.cpp")).toBe(verdict);
});

test("a static function is judged by its callers, and any other for all callers", () => {
  const rest = "void g(int *p, int *q) {\n@act();\n}\nvoid f(void) { int x, y; g(&x, &y); }";
  expect(verdictIn(`static ${rest}`, ["p", "q"])).toBe("no");
  expect(verdictIn(rest, ["p", "q"])).toBe("may");
});

test("the file's own function is not taken for the standard one of that name", () => {
  const text = "int a, b, *g;\nstatic void close(void) { g = &b; }\nvoid f(void) {\ng = &a; close();\n@act();\n}";
  expect(verdictIn(text, ["g", "&b"])).toBe("must");
});
