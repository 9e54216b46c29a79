import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { rules } from "../../src/core/rules/index.js";
import { findingsIn, open } from "../core/engine.js";

const examples = rules
  .filter(({ checkFault }) => checkFault)
  .flatMap(({ examples }) => [...examples.flagged, ...examples.clean]);
const insertions = [
  "",
  "",
  "(",
  ")",
  "{",
  "}",
  "[",
  "*",
  "&",
  "=",
  ";",
  ",",
  "->",
  "delete",
  "goto",
  "while",
  "if",
  "else",
  "free",
];

test("code with tokens missing or misplaced is reviewed without an error", () => {
  const edits = fc.array(fc.tuple(fc.nat(999), fc.nat(2), fc.constantFrom(...insertions)), {
    minLength: 1,
    maxLength: 3,
  });
  fc.assert(
    fc.property(
      fc.constantFrom(...examples),
      edits,
      fc.constantFrom("a.c", "a.cpp", "a.h"),
      (example, changes, path) => {
        const words = example.match(/"[^"]*"|\w+|->|[=!]=|[^ ]/g);
        for (const [at, removed, inserted] of changes) words.splice(at % words.length, removed, inserted);
        for (const { message } of findingsIn(open(words.join(" "), path))) expect(message).not.toContain("undefined`");
      },
    ),
    { seed: 6, numRuns: 500 },
  );
});
