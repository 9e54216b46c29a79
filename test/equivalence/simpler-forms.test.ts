/** What the rules offer as a simpler form, and `--fix` applies, is put to the checker. */

import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { rules } from "../../src/core/rules/index.js";
import { open, reportsIn } from "../core/engine.js";
import { compare } from "./compare.js";

const debt = new Set(rules.filter(({ evidence }) => evidence === "debt").map(({ name }) => name));

/** Each simpler form as a pair of versions. The function is the last line. */
function simplificationsOf(text: string): string[] {
  return reportsIn(open(text)).flatMap(({ rule, fix }) => {
    if (!fix || !(fix.equivalent || debt.has(rule))) return [];
    const [start, end] = [fix.column, fix.endColumn].map((column) => text.lastIndexOf("\n") + column);
    return `${text.slice(0, start)}«${text.slice(start, end)}¦${fix.text}»${text.slice(end)}`;
  });
}

async function unproved(pairs: string[]): Promise<string[]> {
  const left: string[] = [];
  for (const pair of pairs) if ((await compare(pair, {})).verdict !== "equivalent") left.push(pair);
  return left;
}

const type = fc.constantFrom("int", "unsigned", "signed char", "unsigned char", "unsigned short", "long long");
const name = fc.constantFrom("a", "b", "c");

test("bit logic keeps its value, wherever it stands", async () => {
  const atom = fc.tuple(fc.constantFrom("", "~"), name).map((parts) => parts.join(""));
  const joined = (part) => fc.tuple(part, fc.constantFrom("&", "|", "^"), part).map((parts) => `(${parts.join(" ")})`);
  const formula = fc.tuple(joined(atom), fc.constantFrom("&", "|", "^"), joined(atom)).map((parts) => parts.join(" "));
  const place = fc.constantFrom("#", "# && d", "d || #", "!(#)", "(#) == d", "(#) > 0", "(d ? # : 1) == 2");
  const cases = fc.sample(fc.tuple(type, formula, place), { seed: 1, numRuns: 800 });
  const texts = cases.map(
    ([kind, logic, around]) =>
      `int f(${kind} a, ${kind} b, ${kind} c, int d) { if (${around.replace("#", logic)}) return 1; return 0; }`,
  );
  const pairs = texts.flatMap(simplificationsOf);
  expect(pairs.length).toBeGreaterThan(20);
  expect(await unproved(pairs)).toEqual([]);
});

test("added parentheses keep the grouping", async () => {
  const operator = fc.constantFrom("||", "&&", "|", "&", "^", "+", "-", "<<", ">>", "==", "<");
  const rows = fc.sample(fc.tuple(name, operator, name, operator, name, operator, name), { seed: 1, numRuns: 80 });
  const pairs = rows
    .map((row) => `int f(unsigned a, int b, unsigned char c) { if (${row.join(" ")}) return 1; return 0; }`)
    .flatMap(simplificationsOf);
  expect(pairs.length).toBeGreaterThan(20);
  expect(await unproved(pairs)).toEqual([]);
});

test.each([
  "int f(int a, int b) { if ((a & ~b) | (~a & b)) return 1; return 0; }",
  "int f(int *a, int *b, int *m) { if ((~*a & *m & *b) | (*a & *m & ~*b)) return 1; return 0; }",
  "#define EITHER a || b\nint f(int a, int b, int c, int d) { if (EITHER && c || d) return 1; return 0; }",
  "#define SUM 1 + 2\nint f(int a) { if ((a & ~SUM) | (~a & SUM)) return 1; return 0; }",
  "int f(int a, int b) { if ((a & ~LOW) | (~a & LOW)) return 1; return 0; }",
  "int f(int a) { if ((a & ~1u) | (~a & 1u)) return 1; return 0; }",
  "int f(long long a) { if ((a & ~1u) | (~a & 1u)) return 1; return 0; }",
  "int f(unsigned a, my_t b) { if ((a & ~b) | (~a & b)) return 1; return 0; }",
])("no unproved form is offered for %s", async (text) => {
  expect(await unproved(simplificationsOf(text))).toEqual([]);
});
