import { expect, test } from "@jest/globals";
import { growForest } from "../../bench/codesem/boosting.js";
import { inputsOf, statementsOf, withParameters } from "../../bench/codesem/data/fragments.js";
import { firstValueOf } from "../../bench/codesem/data/pointers.js";
import { distinct, sample, split } from "../../bench/codesem/data/split.js";
import { scoresOf } from "../../bench/codesem/scores.js";
import { predictEquivalence } from "../../src/core/prediction/equivalence.js";
import { predict } from "../../src/core/prediction/forest.js";
import { loadPredictor } from "../../src/runtime/predictor.js";
import { bodyOf, fileOf } from "./code.js";

const summing = "int f(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }";

test.each([
  ["equivalent", "int f(int n) { int total = 0, k = 0; while (k < n) { total = total + k; k++; } return total; }"],
  ["different", "int f(int n) { int s = 1; for (int i = 0; i <= n; i++) s *= 3; return s; }"],
] as const)("the shipped predictor leans to %s", (verdict, other) => {
  const [old, now] = [summing, other].map((text) => ({ file: fileOf(text), headers: [] }));
  expect(predictEquivalence(loadPredictor(), { old: old!, now: now!, name: "f" })[verdict]).toBeGreaterThan(0.5);
});

test("code that cannot be run still gets a prediction", () => {
  const source = { file: fileOf("int f(int n) { again: if (g(n--)) goto again; return n; }"), headers: [] };
  const { equivalent, different } = predictEquivalence(loadPredictor(), { old: source, now: source, name: "f" });
  expect(equivalent + different).toBeCloseTo(1);
});

test("boosted trees learn what no one feature tells", () => {
  const cases = Array.from({ length: 300 }, (_, at) => {
    const [x, y] = [at % 10, at % 7];
    return { features: { x, y }, label: x < 4 ? "low" : y < 3 ? "one" : "other" };
  });
  const forest = growForest(["low", "one", "other"], cases);
  expect(cases.filter(({ features, label }) => predict(forest, features)[label as "low"] < 0.8)).toEqual([]);
});

const rowOf = (project: string, key: string, label = "a") => ({ project, key, group: key.slice(0, -1), label });

test("a repeated question is kept once, and one with two labels is dropped", () => {
  const rows = [rowOf("git", "1"), rowOf("git", "1"), rowOf("git", "2"), rowOf("git", "2", "b")];
  expect(distinct(rows)).toEqual([rowOf("git", "1")]);
});

test("a test project is only tested, and a group is never parted", () => {
  const rows = ["git", "tmux"].flatMap((project) =>
    Array.from({ length: 300 }, (_, at) => rowOf(project, project + at)),
  );
  const { train, validation, test: tested } = split(rows);
  expect(tested).toEqual(rows.slice(300));
  expect(validation).not.toEqual([]);
  expect(train.filter(({ group }) => validation.some((row) => row.group === group))).toEqual([]);
  expect(sample(rows, 5)).toHaveLength(10);
});

test("the median is over projects, and the pooled figure over rows", () => {
  const rows = [rowOf("p", "1"), rowOf("p", "2"), rowOf("p", "3"), rowOf("q", "4", "b")];
  expect(scoresOf(rows, ["a", "a", "a", "a"], ["a", "b"])).toEqual(["50.0%", "75.0%", "100 / 0"]);
});

test.each([
  ["char *p; s.p = 0; p = a;", "p = a"],
  ["char *p; get(&p); p = a;", "p);"],
  ["char *p = b; p = a;", "p = b"],
])("the definition that a row means in %s", (code, expected) => {
  const body = bodyOf(`void f() { ${code} }`);
  const token = firstValueOf(body, body.mentionsOf("p")[0]!);
  expect(body.tokens.spell(token, token + 2)).toBe(expected);
});

const fragment = `void __dyc_foo(void)
{ int size ;
  struct size *list ;
  int total ;

  {
  list = __dyc_read_ptr__comp_1size();
  size = __dyc_readpre_byte();
  total = 0;
  total += size;
}
}`;

test("what a fragment reads in becomes its parameters, and models see only its statements", () => {
  const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();
  expect([...inputsOf(fragment).keys()]).toEqual(["list", "size"]);
  expect(squeezed(withParameters(fragment))).toBe(
    "void __dyc_foo(struct size *list, int size) { int total ; { total = 0; total += size; } }",
  );
  expect(squeezed(statementsOf({ key: "", path: "f.c", text: fragment }).text)).toBe(
    "void __dyc_foo(void) { total += size; }",
  );
});
