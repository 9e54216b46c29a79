import { expect, test } from "@jest/globals";
import { findHit, readCases } from "../../bench/recall/cases.js";
import type { Finding } from "../../src/core/finding.js";

const bug = { ...readCases()[0]!, id: "unjudged", line: 10, endLine: 11, fixedLine: 20, fixedEndLine: 20 };

function finding(rule: string, line: number, endLine = line) {
  return { rule, line, endLine } as Finding;
}

test.each([
  ["a finding that overlaps the faulty lines is a hit", [finding("a", 9, 10)], [], "a"],
  ["a finding beside them is not", [finding("a", 9), finding("a", 12)], [], undefined],
  ["nor is one that its rule repeats on the fixed lines", [finding("a", 10)], [finding("a", 20)], undefined],
  [
    "another rule, or another line, after the fix is no matter",
    [finding("a", 11)],
    [finding("b", 20), finding("a", 11)],
    "a",
  ],
])("%s", (_, faulty, fixed, rule) => {
  expect(findHit(bug, faulty, () => fixed)?.finding.rule).toBe(rule);
});

test("a hit without a verdict is unjudged", () => {
  expect(findHit(bug, [finding("a", 10)], () => [])).toEqual({ finding: finding("a", 10), namesFault: undefined });
});
