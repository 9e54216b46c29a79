import { describe, expect, test } from "@jest/globals";
import { compareFunction } from "../../src/core/equivalence/query.js";
import { compare, questionOf, versionsOf } from "./compare.js";
import { bearsOut, compiler } from "./compiler.js";
import { different, equivalentAtSight, equivalentBySolver, neverDifferent, neverEquivalent, unknown } from "./pairs.js";

function noSolver(): never {
  throw new Error("the solver was asked");
}

test.each(equivalentAtSight)("proves without the solver: %s", (pair) => {
  expect(compareFunction(questionOf(pair), noSolver)).toEqual({ verdict: "equivalent" });
});

test.each(equivalentBySolver)("proves: %s", async (pair) => {
  expect(await compare(pair)).toEqual({ verdict: "equivalent" });
});

test.each(different)("refutes: %s", async (pair) => {
  expect(await compare(pair)).toMatchObject({ verdict: "different" });
});

test.each(unknown)("does not decide: %s", async (pair, reason) => {
  expect(await compare(pair)).toMatchObject({ verdict: "unknown", reason: expect.stringMatching(reason) });
});

test.each(neverEquivalent)("does not prove: %s", async (pair) => {
  expect((await compare(pair)).verdict).not.toBe("equivalent");
});

test.each(neverDifferent)("does not refute: %s", async (pair) => {
  expect((await compare(pair)).verdict).not.toBe("different");
});

test.each([
  ["int f(int len) { return «len > 0|len >= 0»; }", { len: 0 }, "returns 0", "returns 1"],
  ["void f(int n) { if (n «>|>=» 7) send(n); }", { n: 7 }, "calls nothing", "calls send(7)"],
  ['void f(void) { «puts("a")|printf("b")»; }', {}, 'prints "a\\n"', 'prints "b"'],
  ["int f(double x) { return «x == x|1»; }", { x: "NaN" }, "returns 0", "returns 1"],
])("gives the input and what each version does: %s", (pair, counterexample, old, now) => {
  expect(compareFunction(questionOf(pair), noSolver)).toEqual({ verdict: "different", counterexample, old, new: now });
});

test.each([
  ["int f(char c) { return «c < 0|(c & 128) != 0»; }", "64 bits with unsigned char"],
  ["int f(unsigned a) { return «(long)a|(long long)a» < 0; }", "32 bits with signed char"],
])("a proof must hold on every target, unless one is named: %s", async (pair, target) => {
  expect(await compare(pair)).toEqual({ verdict: "equivalent" });
  expect(await compare(pair, {})).toEqual({
    verdict: "unknown",
    reason: expect.stringContaining(`on ${target} they differ`),
  });
});

if (compiler) {
  describe("compiled and run", () => {
    test.each(different)("the counterexample holds: %s", async (pair) => {
      const { counterexample, old: before, new: after } = await compare(pair);
      const [old, now] = versionsOf(pair);
      expect(bearsOut(old, counterexample, before)).toBe(true);
      expect(bearsOut(now, counterexample, after)).toBe(true);
      expect(bearsOut(now, counterexample, before)).toBe(false);
    });
  });
}
