import { describe, expect, test } from "@jest/globals";
import { noKnowledge } from "../../src/core/knowledge/knowledge.js";
import { review } from "../../src/core/review.js";
import { defaultSettings } from "../../src/core/settings.js";
import { fileOf, findingsIn, open } from "./engine.js";

function blamed(before, after) {
  const [old, file] = [fileOf(before), fileOf(after)];
  const kept = new Set(old.text.split("\n"));
  const added = file.text.split("\n").flatMap((text, index) => (kept.has(text) ? [] : index + 1));
  const change = { before: [old], addedLines: new Map([[file.path, new Set(added)]]) };
  const { findings } = review({ files: [file], knowledge: noKnowledge, settings: defaultSettings, change });
  return findings.map(({ rule }) => rule);
}

describe("a change that leaves the test itself alone", () => {
  test.each([
    ["if (err)\n  return;", "if (err);\n  return;", "stray-semicolon"],
    ["for (i = 0; i < n; i++) {\n  act(i);\n}", "for (i = 0; i < n; i++); {\n  act(i);\n}", "stray-semicolon"],
    ["for (i = 0; i < n; i++)\n  act(i);", "for (i = 0; i < n; i--)\n  act(i);", "loop-mismatch"],
    ["for (i = 0; i < n;\n  i++)\n  act(i);", "for (i = 0; i < n;\n  i--)\n  act(i);", "loop-mismatch"],
  ])("is blamed for turning %j into %j", (before, after, rule) => {
    expect(blamed(before, after)).toEqual([rule]);
  });

  test.each([
    ["if (!n > 5) act();", "if (!n > 5) other();"],
    ["if (!n > 5)\n  act();", "if (!n > 5) {\n  act();\n}"],
    ["if (!n > 5) act();", "do { act(); } while (!n > 5);"],
    ["for (i = 0; !i < n; i++) act();", "for (int i = 0; !i < n;\n  i++) act();"],
  ])("is not blamed for turning %j into %j", (before, after) => {
    expect(findingsIn(fileOf(after))).toHaveLength(1);
    expect(blamed(before, after)).toEqual([]);
  });
});

describe("iffy-ignore", () => {
  test.each([
    "// iffy-ignore\nif (!n > 5) act();",
    "// iffy-ignore: a reason that\n// takes two lines\nif (!n > 5) act();",
    "/* iffy-ignore: a reason that\n   takes two lines */\nif (!n > 5) act();",
    "/* This is meant.\n   iffy-ignore */\nif (!n > 5) act();",
    "/*\n * iffy-ignore\n */\nif (!n > 5) act();",
    "if (\n  !n > 5\n) { // iffy-ignore\n  act();\n}",
  ])("silences %j", (code) => {
    expect(findingsIn(fileOf(code))).toEqual([]);
    expect(findingsIn(fileOf(code.replace("iffy-ignore", "")))).toHaveLength(1);
  });

  test.each([
    "act(); // iffy-ignore\nif (!n > 5) act();",
    "act(); /* iffy-ignore:\n  meant */\nif (!n > 5) act();",
    "// iffy-ignore\nact();\nif (!n > 5) act();",
    "/* iffy-ignore */ act(); /* meant */\nif (!n > 5) act();",
    "if (!n > 5)\n  act(); // iffy-ignore\nact();",
    'if (!n > 5) get("http://host/iffy-ignore");',
  ])("leaves %j", (code) => {
    expect(findingsIn(fileOf(code))).toHaveLength(1);
  });
});

test("iffy-ignore with names silences only those rules", () => {
  const rulesIn = (comment) =>
    findingsIn(open(`void f(int n) { if (!n > 4) g(); } // ${comment}`)).map(({ rule }) => rule);
  expect(rulesIn("iffy-ignore(dead-operand, negation-precedence): known")).toEqual([]);
  expect(rulesIn("iffy-ignore(dead-operand)")).toEqual(["negation-precedence"]);
  expect(rulesIn("iffy-ignore (on purpose)")).toEqual([]);
});
