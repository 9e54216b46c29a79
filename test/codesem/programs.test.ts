import { expect, test } from "@jest/globals";
import { controlDependences, dataDependences, unitsOf } from "../../bench/codesem/programs/flow.js";
import { graphOf, type Representation, representations } from "../../bench/codesem/programs/representations.js";
import { bodyOf } from "./code.js";

/** Each unit is named by its first two tokens. */
function linksIn(code: string) {
  const body = bodyOf(`void f() { ${code} }`);
  const units = unitsOf(body, Infinity);
  const name = (at: number) => (units[at] ? body.tokens.spell(units[at].first, units[at].first + 1) : "end");
  return {
    flow: units.slice(1).map(({ successors }, at) => `${name(at + 1)} → ${successors.map(name).sort().join(", ")}`),
    control: controlDependences(units).map(([from, to]) => `${name(from)} → ${name(to)}`),
  };
}

test.each([
  ["if (x) a; else b; c;", ["if ( → a;, b;", "a; → c;", "b; → c;", "c; → end"]],
  [
    "while (x) { if (y) break; a; } b;",
    ["while ( → b;, if (", "if ( → a;, break;", "break; → b;", "a; → while (", "b; → end"],
  ],
  [
    "do continue; while (x); b;",
    ["do continue → continue;", "continue; → while (", "while ( → b;, do continue", "b; → end"],
  ],
  [
    "switch (x) { case 1: a; default: b; } c;",
    ["switch ( → case 1, default:", "case 1 → a;", "a; → default:", "default: → b;", "b; → c;", "c; → end"],
  ],
  ["goto out; a; out: return;", ["goto out → out:", "a; → out:", "out: → return;", "return; → end"]],
])("control flows through %s", (code, flow) => {
  expect(linksIn(code).flow).toEqual(flow);
});

test("what follows an early return depends on its test, and what follows a merge does not", () => {
  expect(linksIn("if (x) return; a;").control).toEqual(["if ( → return;", "if ( → a;"]);
  expect(linksIn("if (x) a; b;").control).toEqual(["if ( → a;"]);
});

test("a definition reaches the uses that no other definition hides, around loops too", () => {
  const body = bodyOf("int f(int n) {\n int s = n;\n while (g())\n s += 1;\n n = s;\n return n; }");
  const { tokens } = body;
  const name = (token: number) => tokens.word(token) + tokens.text.slice(0, tokens.start(token)).split("\n").length;
  const links = dataDependences(body, unitsOf(body, Infinity)).map((link) => link.map(name).join(" → "));
  expect(links.sort()).toEqual(["n1 → n2", "n5 → n6", "s2 → s4", "s2 → s5", "s4 → s4", "s4 → s5"]);
});

test.each<[Representation, string, string[]]>([
  ["ast", "data", ["p p"]],
  ["ast", "child", ["<function> <if>", "<if> <simple>", "<simple> <assignment>", "<assignment> ="]],
  ["leaves", "control", ["if q"]],
  ["leaves", "next", [") {", "{ if"]],
  ["cfg-tokens", "flow", ["void if", "if q"]],
  ["cfg-ast", "flow", ["<function> <if>", "<if> <simple>"]],
  ["pdg-tokens", "data", ["void if", "void q"]],
  ["pdg-ast", "control", ["<if> <simple>"]],
])("%s has %s edges", (name, kind, expected) => {
  const { words, edges } = graphOf(bodyOf("void f(int *p) { if (p) q = p; }"), name, 100);
  const own = edges.filter(([at]) => representations[name].edges[at] === kind);
  expect(own.map(([, from, to]) => `${words[from]} ${words[to]}`)).toEqual(expect.arrayContaining(expected));
});

test("a long function is cut down to what is near the two definitions", () => {
  const body = bodyOf(`void f() { ${"x++; ".repeat(50)} p = a; g(p); ${"x++; ".repeat(50)} q = b; x++; x++; }`);
  const { words, variables } = graphOf(body, "tokens", 24, [body.mentionsOf("p")[0]!, body.mentionsOf("q")[0]!]);
  expect(words).toHaveLength(24);
  expect(words.join("")).toContain("q=b");
  expect(variables.map((nodes) => nodes.map((node) => words[node]))).toEqual([["p", "p"], ["q"]]);
});
