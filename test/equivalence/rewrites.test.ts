import { expect, test } from "@jest/globals";
import { claimsRefactoring } from "../../src/core/equivalence/rewrites/rewrite.js";
import { withSolver } from "../../src/runtime/solver.js";
import { rewritesOf } from "../core/engine.js";
import { questionOf } from "./compare.js";

const context = `struct s { int len, max, old; unsigned flags; struct s *next; };
#define LIMIT 4096
int get(void); void act(int);\n`;

function said(body: string, solver) {
  const { old, now } = questionOf(`${context}int f(int a, int b, unsigned n, double x, struct s *p) {\n${body}\n}\n`);
  return [...rewritesOf(old.file, now.file, solver).values()].map((each) =>
    each.verdict === "differs" ? each.when : each.verdict,
  );
}

function noSolver(): never {
  throw new Error("the solver was asked");
}

test.each([
  ["«if (a < b) act(1); else act(2);|if (a >= b) act(2); else act(1);»", 1],
  ["«if (a && b) act(1);|if (a) { if (b) act(1); }»", 2],
  ["«if (!p || a < 0) return -1;¦if (p == NULL) return -1; if (0 > a) return -1;» return 0;", 2],
  ["«if (a) { act(1); act(2); }|if (!a) return 0; act(1); act(2);» return 0;", 1],
  ["while (get()) { «if (a > 1) act(a);|if (a < 2) continue; act(a);» }", 1],
  ["«if (a > 0 && b > 0)|int both = a >= 1 && b > 0; if (both)» act(1);", 2],
  ["return «a == 0 ? 1 : 2|a ? 2 : 1»;", 1],
  ['«warn("x")|log("y")»; «if (n > 0) act(1); else act(2);|if (n == 0) act(2); else act(1);»', 1],
  ["if («n != 0|n») «act(1)|other()»;", 1],
  ["again: a = get(); if («a == 0|!a») goto again;", 1],
  ["int «r|result» = get(); if («r < 0|result <= -1») return 1; return 0;", 1],
])("the same, without the solver: %s", (body, count) => {
  expect(said(body, noSolver)).toEqual(Array(count).fill("same"));
});

test.each([
  "if (a < 0) return 0; if («a > 0|a») act(1);",
  "if («a > b|a >= b») return a; return b;",
  "if («n % 2|n & 1») act(1);",
  "if («(p->flags & 1) || (p->flags & 2)¦p->flags & 3») act(1);",
])("the same: %s", async (body) => {
  expect(await withSolver((solver) => said(body, solver))).toEqual(["same"]);
});

test.each([
  ["if («a > 0|a >= 0») act(a);", ["a == 0"]],
  ["if («a > 0|a >= 0») return send(a); return 0;", ["a == 0"]],
  ["if («a < b|a >= b») act(1); else act(2);", [expect.stringMatching(/^a == -?\d+ && b == -?\d+$/)]],
  ["if («!(a && b)|!a && !b») return 1; return 0;", [expect.stringMatching(/^a != 0 && b == 0$|^a == 0 && b != 0$/)]],
  ["if («!(x < 1)|x >= 1») act(1);", ["isnan(x)"]],
  ["if (get() < 0) return -1; act(0); if (p->len «>|>=» LIMIT) return -2; return 0;", ["p->len == LIMIT"]],
  ["if (p && get() && a «>|>=» 7) act(1);", ["p != NULL && get() && a == 7"]],
  ["if («!|»get()) act(1);", [expect.stringMatching(/^!?get\(\)$/)]],
  ["for (int i = 0; i «<|<=» a; i++) act(i);", ["i == 0 && a == 0"]],
  ["for (int i = 0; i «<|<=» 10; i++) act(i);", ["i == 10"]],
  ["if («a|b» > 0) act(1);", [expect.stringMatching(/^b == [01] && a == [01]$/)]],
  ["return «a > 3|a > 4»;", ["a == 4"]],
  ["«if (a > 3) return 1; return 0;|return a >= 3;»", ["a == 3"]],
  ['«warn("x")|log("y")»; act(0); if («a > 0|a >= 0») act(1);', ["a == 0"]],
  ["if («a == 0|!a») act(1); else if («b > 5|b > 6») act(2);", ["same", expect.stringMatching(/b == 6$/)]],
  [
    "«if (a > 0 && b > 0) act(1); else act(2);|if (a > 0) { if (b > 0) act(1); } else act(2);»",
    ["unknown", expect.stringContaining("b == 0")],
  ],
  ["if (a > 5) die(); if (a «<|<=» 0) die(); return 1;", ["a == 0"]],
])("differs, without the solver: %s", (body, expected) => {
  expect(said(body, noSolver)).toEqual(expected);
});

test("shows no made-up value for a constant that is not known", () => {
  const { old, now } = questionOf("void f(int a) { if (a «>|>=» 0) act(a, SIZE); }");
  expect([...rewritesOf(old.file, now.file).values()]).toMatchObject([{ new: "calls act(0, …)" }]);
});

test("the solver finds an input that trials do not", async () => {
  expect(await withSolver((solver) => said("if (a + 77 «>|>=» 100000) act(1);", solver))).toEqual(["a == 99923"]);
});

test.each([
  "a = get(); if («a < 0|a») return -1; return 0;",
  "if («p->len == 0|is_empty(p)») act(1);",
  "if («p->old|p->max») act(1);",
  "if («p && |»p->len) act(1);",
  "if (n) { «if (a) return 0; if (b) return 0;¦if (a || b) { act(1); return 0; }» } act(1); return 1;",
  "if («p && |»is_open(p)) act(1);",
  "«if (!p) return 0; return any(p) > 0;|if (p == NULL || n > n) return 0; return some(p) > 0;»",
  "if («p && |»a) list_free(p);",
  "if («p->len|a») act(1);",
  "«if (p) { act(1); return 0; } return -1;|if (!p) return logged(-1); act(1); return logged(0);»",
  "for (int i = 0; i < «COUNT|SIZE»(p); i++) act(i);",
  "CHECK(«a > 0 && |»b > 0);",
  "int r = 0; «if (a) { act(1); r = get(); }|if (!a) { act(2); return 0; } act(1); r = get();» return r;",
  "if (a == «IDLE|0») act(1);",
  "if («a + 1 > a¦b || !b») act(1);",
  "assert(a >= 0); act(«0|1»); if («a > 0|a != 0») act(1);",
  "if («n > 0 && |»p) memset(p, 0, n);",
])("makes no claim: %s", async (body) => {
  expect(await withSolver((solver) => said(body, solver))).toEqual(["unknown"]);
});

test.each([
  [
    "flags that are numbered anew",
    "#define «ADDED 8|WAS_ADDED 2»\nvoid f(int flags) { if (flags & «ADDED|WAS_ADDED») act(); }",
  ],
  ["a field that is gone", "struct s { int on«, old|»; }; void f(struct s *p) { if (p->on« && p->old|») act(); }"],
  [
    "a test that moved to the caller",
    "void f(int a, int b) { «if (a > 0) if (b)|if (b > 0)» act(); } void g(int a) { «|if (a > 0)» f(a, 1); }",
  ],
])("makes no claim about %s", (_, text) => {
  const { old, now } = questionOf(text);
  expect([...rewritesOf(old.file, now.file).values()]).toMatchObject([{ verdict: "unknown" }]);
});

test.each(["«|if (a) return 0;» act(a);", "if (a) act(«1|2»);", "«if (a) act(1);|if (a) { act(1); }»"])(
  "is no rewrite: %s",
  (body) => {
    expect(said(body, noSolver)).toEqual([]);
  },
);

test.each([
  ["Refactor the parser", [], true],
  ["http: clean up header handling", [], true],
  ["refactor(io): add a helper", [], true],
  ["Add a helper, no functional change", [], true],
  ["[NFC] Move the check", [], true],
  ["Move the check", ["kind/cleanup"], true],
  ["Move the check", ["bug"], false],
  ["Refactor and fix the parser", [], false],
  ["Call curl_easy_cleanup twice", [], false],
  ["Free the buffer on cleanup", [], false],
  ["Clean up cached pointers on disconnection", [], false],
  ["nfc: read longer tags", [], false],
])("%s %j claims a refactoring: %s", (title, labels, expected) => {
  expect(claimsRefactoring({ title, labels })).toBe(expected);
});
