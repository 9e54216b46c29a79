import { describe, expect, test } from "@jest/globals";
import { lex } from "../../src/core/syntax/lex.js";
import { keywords } from "../../src/core/syntax/token-kinds.js";
import { keyOf } from "../../src/core/syntax/tree.js";
import { findingsIn, open, parser } from "./engine.js";

const inFunction = (code, path) => open(`void f(void) {\n${code}\n}\n`, path);
const located = (file) =>
  file.conditions.filter(({ kind }) => kind !== "argument").map(({ tokens, first, last }) => tokens.spell(first, last));

test("finds every kind of condition", () => {
  const file = inFunction(`
    if (a) b = c ? 1 : 2;
    while (d) do {} while (e);
    for (i = 0; i < n; i++) assert(p);
    ok = x && y;
    return z > 0;`);
  expect(file.conditions.map(({ kind }) => kind)).toEqual([
    ...["if", "ternary", "while", "do", "for", "assert", "assignment", "return"],
  ]);
  expect(located(file)).toEqual(["a", "c", "d", "e", "i < n", "p", "x && y", "z > 0"]);
});

describe.each([
  ["comments", "a.c", "/* if (a) ' */ if /**/ (b /* ) */) f(); // \\\nif (c) f();", ["b"]],
  ["strings", "a.c", `f("if (a = b)", "a//b", '"', '\\'', "\\\\"); if (c == ')') f();`, ["c == ')'"]],
  ["prefixed and joined strings", "a.c", `if (eq(L"a" PRId64 u8"b", U'x')) f();`, [`eq(L"a" PRId64 u8"b", U'x')`]],
  ["raw strings", "a.cpp", `f(R"x(a)" if (b)\n#if 0\n)x"); if (c) f();`, ["c"]],
  ["digit separators", "a.cpp", "if (n > 1'000) f(); if (x < 1e+3 - 0x1p-4) f();", ["n > 1'000", "x < 1e+3 - 0x1p-4"]],
  ["continuations", "a.c", "if (a &&\\\n na\\\r\nme) f();", ["a && name"]],
  ["arms that each open a body", "a.c", "#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\nif (c) f();", ["a", "c", "b"]],
  ["#if 0", "a.c", "#if 0\ndon't { if (a)\n#if X\n#endif\n#else\nif (b) f();\n#endif", ["b"]],
  [
    "macros as statements",
    "a.c",
    "EACH(x, l) { LOCK(m) if IS_OK(x) { } }\nif (CMP(a, b, <)) f();",
    ["IS_OK(x)", "CMP(a, b, <)"],
  ],
  ["a macro's body", "a.c", "#define CHECK(x) \\\n  if (x < 0) return", ["x < 0"]],
  ["constexpr", "a.cpp", "if constexpr (N > 1) f(); if consteval { } if (a) [[likely]] f();", ["N > 1", "a"]],
  ["initialisers", "a.cpp", "if (int n = f(); n > 0) g();", ["n > 0"]],
  [
    "declarations",
    "a.cpp",
    "if (T *p = get()) g(); while (auto m{pop()}) g(); for (; T *q = next();) g();",
    ["get()", "pop()", "next()"],
  ],
  ["lambdas", "a.cpp", "if (any([&](int n) { return n > 0; })) g();", ["any([&](int n) { return n > 0; })", "n > 0"]],
  [
    "templates",
    "a.cpp",
    "if (is_same_v<A, B<C>> && x.template f<N>()) g(); T &&r = h();",
    ["is_same_v<A, B<C>> && x.template f<N>()"],
  ],
  ["folds and <=>", "a.cpp", "if ((... && ok(xs))) g(); if ((a <=> b) < 0) g();", ["(... && ok(xs))", "(a <=> b) < 0"]],
  [
    "GNU extensions",
    "a.c",
    "if (({ typeof(a) t = f(); t; })) x = a ?: b; switch (c) { case 1 ... 5: ; }",
    ["({ typeof(a) t = f(); t; })", "a"],
  ],
  ["C++ keywords as names in C", "a.c", "if (new && class->this == and) f();", ["new && class->this == and"]],
])("%s", (_, path, code, conditions) => {
  const file = inFunction(code, path);
  test("hide no condition and make none up", () => expect(located(file)).toEqual(conditions));
  test("parse, and get no finding", () => {
    for (const { tokens, first, last } of file.conditions) expect(parser.parse(tokens, first, last)).toBeDefined();
    expect(findingsIn(file)).toEqual([]);
  });
});

test("declarations hold no conditions", () => {
  const text = "struct A { A &operator=(A &&other); };\ntemplate <class T = B<C>, class U = D<T &&>> void f(T &&t);";
  expect(located(open(text, "a.cpp"))).toEqual([]);
});

test.each([
  ["(p) && p->n > 0", "(p && (p->n > 0))"],
  ["doc.parse<0>(p)", "doc.parse<0>(p)"],
  ["a < b && c > (d)", "((a < b) && (c > d))"],
  ["not a and b not_eq c", "((! a) && (b != c))"],
  ["(size_t)-1 == (n) - 1", "((( size_t ) - 1) == (n - 1))"],
])("reads %s as a compiler would", (text, key) => {
  expect(keyOf(parser.parseText(text))).toBe(key);
});

test.each([
  ["K&R parameters", "a.c", "int f(a, b) int a; unsigned b; { while (b >= 0) b--; }", "unsigned-below-zero"],
  ["a .h that is C++", "a.h", "class A { bool f() { return get<0>(t) > 1 && !n == 5; } };", "negation-precedence"],
  ["a .C that is C++", "a.C", "bool f() { return S<T>::n > 1 && !n == 5; }", "negation-precedence"],
  ["a .C that is C", "A.C", "int f(int new) { return !new == 5; }", "negation-precedence"],
  [
    "an organisation's assertion",
    "a.c",
    "#define MUST(c) if (!(c)) die()\nvoid f() { MUST(k != 1 || k != 2); }",
    "contradictory-tests",
  ],
])("understands %s", (_, path, text, rule) => {
  expect(findingsIn(open(text, path))).toMatchObject([{ rule }]);
});

test("arms of an #if are alternatives", () => {
  expect(findingsIn(inFunction("if (\n#if A\nn == 1 &&\n#else\nn == 2 &&\n#endif\nok) f();"))).toEqual([]);
});

test("a BOM, CRLF and bytes that are not UTF-8 move nothing", () => {
  const text = "#include <a.h>\n/* 日本 */ void f() {\n\tif (!a\n\t    > 4) g(); }";
  const [clean] = findingsIn(open(text));
  expect(clean).toMatchObject({ line: 3, column: 6, endLine: 4, suggestion: "\tif (!(a\n\t    > 4)) g(); }" });
  expect(findingsIn(open(`\uFEFF${text.replaceAll("\n", "\r\n")}`))).toMatchObject([
    { ...clean, fix: { line: clean.fix.line, column: clean.fix.column } },
  ]);
  expect(findingsIn(open(Buffer.from(text.replace("日本", "café"), "latin1")))).toEqual([clean]);
});

test("every keyword is known to the lexer", () => {
  const tokens = lex(keywords.map(({ word }) => word).join(" "), "cpp");
  expect(keywords.map((_, token) => tokens.kind(token))).toEqual(keywords.map(({ kind }) => kind));
});
