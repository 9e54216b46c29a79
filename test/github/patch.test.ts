import { expect, test } from "@jest/globals";
import { createPatch } from "diff";
import fc from "fast-check";
import { isShown, parseHunks, touchedLines, undo } from "../../src/github/patch.js";

const seeded = { seed: 1, numRuns: 500 };
const patchOf = (before, after) =>
  createPatch("", before, after, "", "", { context: 3 })
    .replace(/^.*?^(?=@@)/ms, "")
    .replace(/\n$/, "");

// Lines that look like parts of a patch, or hold what some readers take for a line break.
const line = fc.constantFrom(
  "a",
  "b",
  "c",
  "",
  " ",
  "a\r",
  "\r",
  "-- x",
  "++ x",
  "@@ -1 +1 @@",
  "\\ x",
  "a\fb",
  "a\u2028b",
  "diff --git a b",
);
const file = fc
  .tuple(fc.array(line, { maxLength: 30 }), fc.constantFrom("", "\n"))
  .map(([lines, end]) => lines.join("\n") + end);

test("undoing a patch gives the text before it", () => {
  fc.assert(
    fc.property(file, file, (before, after) => {
      fc.pre(before !== after);
      const undone = undo(parseHunks(patchOf(before, after))!, after);
      expect(undone?.replace(/\n+$/, "")).toBe(before.replace(/\n+$/, ""));
    }),
    seeded,
  );
});

test("every line that is new is touched and shown", () => {
  fc.assert(
    fc.property(fc.array(fc.option(line), { minLength: 1, maxLength: 60 }), (slots) => {
      fc.pre(slots.includes(null));
      const before = slots.flatMap((text) => (text === null ? [] : `${text}\n`)).join("");
      const after = slots.map((text, index) => `${text ?? `new ${index}`}\n`).join("");
      const hunks = parseHunks(patchOf(before, after))!;
      const added = slots.flatMap((text, index) => (text === null ? index + 1 : []));
      expect([...touchedLines(hunks)]).toEqual(added);
      expect(added.filter((number) => !isShown(hunks, number, number))).toEqual([]);
    }),
    seeded,
  );
});

test("a damaged patch is refused or read, and never throws", () => {
  const noise = fc.oneof(
    fc.string(),
    fc.constantFrom("\n", "@@ -9999999999 +9999999999 @@\n", "@@", "\n@@ x\n", "\n--- a\n+++ b\n"),
  );
  fc.assert(
    fc.property(file, file, fc.nat(), fc.nat(20), noise, (before, after, at, cut, inserted) => {
      const patch = patchOf(before, after);
      const start = at % (patch.length + 1);
      const hunks = parseHunks(patch.slice(0, start) + inserted + patch.slice(start + cut)) ?? [];
      expect([...touchedLines(hunks)].every((number) => Number.isInteger(number))).toBe(true);
      expect(["string", "undefined"]).toContain(typeof undo(hunks, after));
    }),
    { ...seeded, numRuns: 2000 },
  );
});

test("a patch that is cut short, or describes another text, is refused", () => {
  expect(parseHunks("@@ -1,3 +1,3 @@\n a\n-b")).toBeUndefined();
  expect(undo(parseHunks("@@ -1,2 +1,2 @@\n a\n-b\n+c")!, "a\nd\n")).toBeUndefined();
});

test("a deletion touches the lines around it, and a replacement only its own", () => {
  expect([...touchedLines(parseHunks("@@ -1,4 +1,3 @@\n a\n b\n-c\n d")!)]).toEqual([2, 3]);
  expect([...touchedLines(parseHunks("@@ -1,3 +1,3 @@\n a\n-b\n+c\n d")!)]).toEqual([2]);
});
