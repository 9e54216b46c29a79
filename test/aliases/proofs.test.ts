import { describe, expect, test } from "@jest/globals";
import { open, reportsIn } from "../core/engine.js";

const PRELUDE = `struct pair { int a, b; };
struct box { int n, size; int *slot; struct pair in; union { int whole; char low; }; };
union word { int whole; char low; };
int total, other;
`;
const PARAMETERS = "struct box *s, struct box *t, struct pair *pair, int *p, int **pp, void (**hooks)(void)";

/** Whether the second of two equal tests is called settled, with those statements between them. */
function isSettled(before, tested, between, path) {
  const body = `int n = get();\n${before}\nif (${tested} < 4) return;\n${between}\nif (${tested} < 4) act();`;
  const file = open(`${PRELUDE}void f(${PARAMETERS})\n{\n${body}\n}\n`, path);
  return reportsIn(file).some(({ rule }) => rule === "settled-by-earlier-test");
}

const inC = [
  ["p = &n;", "n", "*p = 0;"],
  ["p = &n;", "n", "--*p;"],
  ["p = &n;", "n", "(*p)--;"],
  ["p = &n;", "n", "--p[0];"],
  ["p = &n;", "n", "*p++ = 0;"],
  ["p = &n; pp = &p;", "n", "**pp = 0;"],
  ["s->slot = &n;", "n", "*s->slot = 0;"],
  ["s->slot = &n;", "n", "s->slot[0] -= 9;"],
  ["s->slot = &n;", "n", "reset(s);"],
  ["p = &n;", "*p", "n = 0;"],
  ["p = &n;", "p[0]", "--n;"],
  ["", "*p", "total = 0;"],
  ["", "*p", "s->n = 0;"],
  ["", "total", "*p = 0;"],
  ["", "total", "(*hooks)();"],
  ["", "total", "hooks[1]();"],
  ["", "s->n", "t->n = 0;"],
  ["", "s->n", "*s->slot = 0;"],
  ["", "s->n", "*t = *s;"],
  ["", "pair->a", "s->in = t->in;"],
  ["struct pair own; pair = &own;", "pair->a", "own = s->in;"],
  ["struct pair own = s->in; p = &own.a;", "own.a", "*p = 0;"],
  ["", "s->whole", "s->low = 0;"],
  ["union word w = next();", "w.whole", "w.low = 0;"],
  ["union { int whole; char low; } w = { n };", "w.whole", "w.low = 0;"],
];

const inCpp = [
  ["int &r = n;", "n", "r = 0;"],
  ["int &r = n;", "r", "n = 0;"],
  ["auto &r = s->n;", "s->n", "r--;"],
  ["auto &r = s->n;", "r", "s->n = 0;"],
  ["int &r = n;", "n", "std::cin >> r;"],
  ["auto clear = [&] { n = 0; };", "n", "clear();"],
  ["", "total", "reset<int>();"],
  ["Counter *c = make();", "total", "delete c;"],
];

describe.each([
  ["a.c", inC],
  ["a.cpp", inCpp],
])("in %s", (path, cases) => {
  test.each(cases)("after %j, a test of %s is reopened by %j", (before, tested, between) => {
    expect(isSettled(before, tested, ";", path)).toBe(true);
    expect(isSettled(before, tested, between, path)).toBe(false);
  });
});

test.each([
  ["n", "*p = 0; s->n2 = 0; reset(s);"],
  ["s->n", "s->size = 0; t->size++; total = 1;"],
  ["s->n", "int copy = 0, *none = 0; copy++;"],
  ["total", "other = 0; s->n = 0;"],
  ["*p", "n++;"],
])("a test of %s stays settled across %j", (tested, between) => {
  expect(isSettled("", tested, between, "a.c")).toBe(true);
});

test("a pointer that was written through its address is worth testing again", () => {
  const start = "char *a = malloc(4), *b, **slot = &a; if (!a) return;";
  const rulesOn = (between) =>
    reportsIn(open(`void f(char *c) { ${start} ${between} b = malloc(8); if (!a) return; }`)).map(({ rule }) => rule);
  expect(rulesOn("")).toContain("wrong-variable-checked");
  expect(rulesOn("*slot = c;")).not.toContain("wrong-variable-checked");
});
