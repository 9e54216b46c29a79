import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "@jest/globals";
import fc from "fast-check";
import { aliasVerdict } from "../../src/core/aliases/query.js";
import { open } from "../core/engine.js";
import { compiler } from "../equivalence/compiler.js";
import { harnessOf, programs } from "./programs.js";

const folder = mkdtempSync(join(tmpdir(), "iffy-alias-"));
afterAll(() => rmSync(folder, { recursive: true }));

if (compiler)
  test("no run of a random program contradicts a must or a no", () => {
    const counts = { must: 0, may: 0, no: 0 };
    const binary = join(folder, "program");
    for (const program of fc.sample(programs, { seed: 6, numRuns: 25 })) {
      execFileSync(compiler, ["-w", "-x", "c", "-", "-o", binary], { input: harnessOf(program) });
      const file = open(program.replace(/PROBE.*/g, ";"));
      for (const [, line, areEqual] of execFileSync(binary, { encoding: "utf8" }).matchAll(/(\d+) (\d)/g)) {
        const pointers = /PROBE\((.*), (.*)\);/.exec(program.split("\n")[line - 1]).slice(1);
        const verdict = aliasVerdict({ file, headers: [], line: Number(line), pointers });
        counts[verdict]++;
        expect({ program, line, verdict }).not.toEqual({ program, line, verdict: areEqual === "1" ? "no" : "must" });
      }
    }
    expect(counts.must).toBeGreaterThan(5);
    expect(counts.no).toBeGreaterThan(30);
  });

test("the order of the two pointers does not matter", () => {
  for (const program of fc.sample(programs, { seed: 7, numRuns: 5 })) {
    const question = { file: open(program.replace(/PROBE.*/g, ";")), headers: [], line: program.split("\n").length };
    expect(aliasVerdict({ ...question, pointers: ["p", "x->data"] })).toBe(
      aliasVerdict({ ...question, pointers: ["x->data", "p"] }),
    );
  }
});
