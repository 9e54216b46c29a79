import { expect, test } from "@jest/globals";
import { curveOf, falsePositiveRate } from "../../bench/feedback/curve.js";
import { simulate } from "../../bench/feedback/simulate.js";

/** Findings that all differ, and that no threshold can tell apart. */
function findings(rule: string, count: number) {
  return Array.from({ length: count }, (_, index) => {
    const id = `${rule}${index}`;
    return { rule, confidence: 0.5, fingerprint: id, pattern: id, names: [], path: `${id}.c` };
  });
}

test("votes on other findings remove a noisy rule, which neither baseline can", () => {
  const corpus = findings("noisy", 200).map((finding) => ({ project: "lib", finding, useful: false }));
  const curve = curveOf([simulate({ corpus, bugs: findings("sound", 20), unjudged: [] }, 0.1, 1)]);
  const [start, end] = [curve[0], curve.at(-1)];
  expect(falsePositiveRate(start.refinement)).toBeGreaterThan(0.8);
  expect(end.refinement).toEqual({ ...start.refinement, noise: 0 });
  // Had a measured finding been voted on, muting would have hidden it.
  expect(end.muting).toEqual(start.refinement);
  expect(end.threshold).toEqual(start.refinement);
});
