import { statSync } from "node:fs";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { isTestCode } from "../../models/sources.js";
import type { Fact, Scope } from "../../src/core/knowledge/knowledge.js";
import { encodeModel } from "../../src/core/knowledge/model-writer.js";
import { Header, modelProblem, openModel } from "../../src/core/knowledge/model.js";
import { supportOf } from "../../src/core/blocks/anomaly.js";
import { type LearntFile, learnForBase } from "../../src/runtime/tasks.js";
import { FactTable } from "../../src/core/knowledge/table.js";
import { BASE_MODEL_PATH } from "../../src/runtime/base-model.js";
import { codec, readModelFile } from "../../src/runtime/model-file.js";

const counts = { files: 1, lines: 1, conditions: 1, unparsed: 0 };
type File = { path: string; facts: Fact[]; project?: number };

function tableOf(files: File[], scope: Scope = "repository"): FactTable {
  const table = new FactTable(scope);
  for (const { path, facts, project } of files) table.add(path, { ...counts, facts }, project);
  return table;
}

function encode(files: File[]): Promise<Uint8Array> {
  return encodeModel(tableOf(files), { scope: "repository", ...counts }, codec);
}

/** What a table and a model must answer, worked out plainly. */
function talliesOf(files: File[], key: string) {
  const rows = files
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
    .flatMap(({ path, facts }) => facts.filter((fact) => fact.key === key).map((fact) => ({ path, ...fact })));
  return [...new Set(rows.map(({ value }) => value))].sort().map((value) => {
    const holders = rows.filter((row) => row.value === value);
    const count = holders.reduce((sum, row) => sum + row.count, 0);
    const example = { path: holders[0]!.path, line: holders[0]!.line };
    return { scope: "repository", value, count, files: holders.length, example };
  });
}

const text = fc.string({
  unit: fc.constantFrom("a", "b", " ", "\x01", "é", "\uFEFF", "😀", "x".repeat(60)),
  maxLength: 3,
});
const fact = fc.record({ key: text, value: text, count: fc.integer({ min: 1, max: 1e6 }), line: fc.nat(1e6) });
const facts = fc.uniqueArray(fact, { selector: ({ key, value }) => `${key}\t${value}`, maxLength: 200, size: "max" });
const someFiles = fc.uniqueArray(fc.record({ path: text, facts }), { selector: ({ path }) => path, maxLength: 8 });

test("a table and its model give every file's facts, summed, and the same bytes in any order", async () => {
  const property = fc.asyncProperty(someFiles, async (files) => {
    const bytes = await encode(files);
    const keys = [...new Set(files.flatMap(({ facts }) => facts.map(({ key }) => key))), "absent"];
    for (const knowledge of [tableOf(files), openModel(bytes, codec)]) {
      const answers = keys.map((key) => knowledge.lookup(key).toSorted((a, b) => (a.value < b.value ? -1 : 1)));
      expect(answers).toEqual(keys.map((key) => talliesOf(files, key)));
    }
    expect(Buffer.compare(await encode(files.toReversed()), bytes)).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test("a key with more values than a block or a chunk holds is read whole", async () => {
  const many = Array.from({ length: 30_000 }, (_, at) => ({ key: "k", value: `${at * 7919}`, count: 1, line: at }));
  const files = [{ path: "a.c", facts: [...many, { key: "l", value: "", count: 1, line: 1 }] }];
  expect(openModel(await encode(files), codec).lookup("k")).toEqual(tableOf(files).lookup("k"));
  expect(tableOf(files).lookup("k")).toHaveLength(30_000);
});

test("a base model counts projects, drops what few files hold, and names no path", async () => {
  const common = { key: "pattern:k", value: "common", count: 5, line: 1 };
  const files = [
    { path: "secret/a.c", project: 0, facts: [common, { ...common, value: "rare" }] },
    { path: "secret/b.c", project: 0, facts: [common] },
    { path: "secret/c.c", project: 29, facts: [common] },
  ];
  const bytes = await encodeModel(tableOf(files, "base"), { scope: "base", ...counts }, codec, 2);
  expect(openModel(bytes, codec).lookup("pattern:k")).toEqual([
    { scope: "base", value: "common", count: 15, files: 3, projects: 2 ** 29 + 1 },
  ]);
});

test("a project that writes a pattern with many names supports it once", () => {
  const facts = ["1", "2", "3"].map((value) => ({ key: "pattern:k", value, count: 9, line: 1 }));
  const table = tableOf([{ path: "a.c", project: 4, facts }], "base");
  expect(supportOf({ pattern: "k", origin: "0" }, table)).toMatchObject({ baseCount: 27, weight: 1 });
});

test("the base model learns no name but the standard libraries'", async () => {
  const source = "void f(void) { if (getc(in) == EOF || strlen(s) > OUR_LIMIT || ours() < 0 || p->kind == OURS) g(); }";
  const [learnt] = await learnForBase([{ path: "a.h", bytes: Buffer.from(source) }]);
  const { buffer } = (learnt as LearntFile<Int32Array>).facts;
  expect(Buffer.from(buffer).includes("result:getc\t== EOF")).toBe(true);
  expect(Buffer.from(buffer).toString("latin1")).not.toMatch(/our|kind/i);
});

test("a model that is cut short, damaged or of another version is refused", async () => {
  const bytes = await encode([{ path: "a.c", facts: [{ key: "k", value: "v", count: 1, line: 1 }] }]);
  const flipped = (at: number) => bytes.map((byte, index) => (index === at ? byte ^ 1 : byte));
  expect(modelProblem(bytes, codec)).toBeUndefined();
  for (let at = 0; at < bytes.length; at++) {
    expect(modelProblem(bytes.subarray(0, at), codec)).toBeDefined();
    expect(modelProblem(flipped(at), codec)).toBeDefined();
  }
  expect(modelProblem(flipped(Header.format), codec)).toContain("another version");
  expect(modelProblem(flipped(Header.facts), codec)).toContain("another version");
});

test("the shipped base model suits this version, is under 5 MB and has learnt over 50 million lines", () => {
  expect(statSync(BASE_MODEL_PATH).size).toBeLessThan(5e6);
  expect(openModel(readModelFile(BASE_MODEL_PATH), codec).summary.lines).toBeGreaterThan(50e6);
});

test("the base model leaves out test suites, and only those", () => {
  const tests = [
    "gcc/testsuite/a.c",
    "nptl/tst-join.c",
    "absl/cord_test.cc",
    "sw/qa/a.cxx",
    "src/test/regress/a.c",
    "llvm/unittests/A.cpp",
    "a/ParserTest.cpp",
    "tools/testing/selftests/a.c",
  ];
  const code = ["kernel/debug.c", "lib/latest.c", "net/attest.c", "drivers/qat/a.c", "lib/bug.c"];
  expect([...tests, ...code].filter(isTestCode)).toEqual(tests);
});
