/** Random expressions over mixed types, each worked out by the checker and by a compiler. */

import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { compareFunction } from "../../src/core/equivalence/query.js";
import { questionOf } from "./compare.js";
import { compileAndRun, compiler } from "./compiler.js";

const type = fc.constantFrom("int", "unsigned", "signed char", "unsigned char", "short", "long long", "unsigned long");
const literal = fc.constantFrom("0", "1", "2", "7", "31", "255", "-1", "1u", "0x80000000", "4294967296", "'a'");
const operator = fc.constantFrom(..."+ - * / % & | ^ << >> < <= > >= == != && ||".split(" "));
const { expression } = fc.letrec<{ expression: string }>((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3, depthSize: "xlarge" },
    fc.oneof(fc.constantFrom("a", "b"), literal),
    {
      weight: 5,
      arbitrary: fc.tuple(tie("expression"), operator, tie("expression")).map((parts) => `(${parts.join(" ")})`),
    },
    fc
      .tuple(
        fc.oneof(
          fc.constantFrom("!", "~", "-"),
          type.map((name) => `(${name})`),
        ),
        tie("expression"),
      )
      .map(([before, operand]) => `(${before} ${operand})`),
    fc.tuple(tie("expression"), tie("expression"), tie("expression")).map(([x, y, z]) => `(${x} ? ${y} : ${z})`),
  ),
}));
const value = fc.constantFrom(0, 1, 2, 5, 100, 127);

const cases = fc
  .sample(fc.tuple(type, type, value, value, expression), { seed: 1, numRuns: 200 })
  .flatMap(([one, other, a, b, text]) => {
    const definition = (name: string, result: string) => `long long ${name}(${one} x, ${other} y) {
    ${one} a = ~x; ${other} b = y; return x == ${a} && y == ${b} ? (long long)${result} : 777; }`;
    const comparison = compareFunction(questionOf(definition("f", `«${text}¦777»`)), () => "unknown");
    return comparison.verdict === "different" ? { text, definition, call: `(${a}, ${b})`, claim: comparison.old } : [];
  });

test("most have a value, and the rest are undefined", () => {
  expect(cases.length).toBeGreaterThan(130);
  expect(cases.length).toBeLessThan(200);
});

if (compiler) {
  test("the compiler finds the same values, and no undefined behaviour", () => {
    const definitions = cases.map(({ definition, text }, at) => definition(`f${at}`, text));
    const calls = cases.map(({ call }, at) => `printf("returns %lld\\n", f${at}${call});`);
    const printed = compileAndRun(`${definitions.join("\n")}\nint main(void) { ${calls.join("\n")} }`).split("\n");
    expect(cases.filter(({ claim }, at) => claim !== printed[at])).toEqual([]);
  });
}
