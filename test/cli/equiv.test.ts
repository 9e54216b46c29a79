import { expect, test } from "@jest/globals";
import { Sandbox } from "./sandbox.js";

const returning = (value: string) => `int f(unsigned len)\n{\n  return ${value};\n}\n`;
const sandbox = new Sandbox({
  "old.c": returning("len % 4 > 0"),
  "same.c": `\uFEFF${returning("(len & 3) != 0").replaceAll("\n", "\r\n")}`,
  "other.c": returning("len % 4 > 1"),
  "call.c": returning("odd(len)"),
  "twice.cpp": `${returning("1")}int f(long len) { return 2; }\n`,
  "a/f.c": `#include "f.h"\n${returning("len > LIMIT")}int g(int n) { return help(n); }\n`,
  "a/f.h": "#define LIMIT 4\nstatic inline int help(int n) { return n; }\n",
  "b/f.c": `#include "f.h"\n${returning("len > LIMIT")}int g(int n) { return help(n); }\n`,
  "b/f.h": "#define LIMIT 5\nstatic inline int help(int n) { return -n; }\n",
});

test.each([
  ["same.c", 0, "equivalent: both versions of f do the same for every input\n"],
  ["other.c", 1, "different: with len = 1\n  the old f returns 1\n  the new f returns 0\n"],
])("compares with %s, and exits with %i", (path, status, stdout) => {
  expect(sandbox.iffy(`equiv old.c ${path} --function f`)).toEqual({ status, stdout, stderr: "" });
});

test("what is not decided gets a prediction, marked as one", () => {
  const { verdict, reason, prediction } = sandbox.json("equiv old.c call.c --function f");
  expect([verdict, reason]).toEqual([
    "unknown",
    "any difference rests on a function, a type or a value that is not known",
  ]);
  expect(prediction.equivalent + prediction.different).toBeCloseTo(1);
  const stdout = `unknown: ${reason}\nprediction, not a proof: different (${Math.round(100 * prediction.different)}%)\n`;
  expect(sandbox.iffy("equiv old.c call.c --function f")).toEqual({ status: 1, stdout, stderr: "" });
});

test("each version has its own headers", () => {
  const answer = { verdict: "different", counterexample: { len: 5 }, old: "returns 1", new: "returns 0" };
  expect(sandbox.json("equiv a/f.c b/f.c --function f")).toEqual(answer);
  expect(sandbox.json("equiv a/f.c b/f.c --function g").verdict).toBe("unknown");
});

test.each([
  ["old.c same.c --function g", "old.c defines no function named g (it defines f)"],
  ["old.c twice.cpp --function f", "twice.cpp defines f more than once, on lines 1, 5"],
  ["old.c gone.c --function f", "gone.c: no such file or directory"],
])("names the mistake in %s", (line, message) => {
  expect(sandbox.iffy(`equiv ${line}`)).toEqual({ status: 2, stdout: "", stderr: `iffy: ${message}\n` });
});
