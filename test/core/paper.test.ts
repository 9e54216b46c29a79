/** The four examples in Figure 4 of the MP-CodeCheck paper, and the blocks of its section 3.1. */

import { expect, test } from "@jest/globals";
import { blocksOf } from "../../src/core/blocks/blocks.js";
import { fileOf, findingsIn, parser } from "./engine.js";

const patternsOf = (condition, kind) =>
  blocksOf(parser.parseText(condition))
    .filter((block) => block.kind === kind)
    .map(({ pattern }) => pattern);

test.each([
  ["NULL == actor == NULL", "chained-comparison", "if (actor == NULL)"],
  ["!now() - started > 14400", "negation-precedence", "if (now() - started > 14400)"],
])("flags %s", (condition, rule, suggestion) => {
  expect(findingsIn(fileOf(condition))).toMatchObject([{ rule, suggestion }]);
});

test("flags the long way to compare masked bits, and suggests the short one once the types prove it", () => {
  const condition = "(~*k & *m & *v) | (*k & *m & ~*v)";
  const suggestion = "if ((*k & *m) != (*v & *m))";
  const [typed] = findingsIn(fileOf(`unsigned char *k, *m, *v;\n\n${condition}`));
  expect(typed).toMatchObject({ rule: "roundabout-bit-logic", suggestion });
  const untyped = findingsIn(fileOf(condition));
  expect(untyped.map((each) => [each.rule, each.suggestion])).toEqual([["roundabout-bit-logic", undefined]]);
});

test("leaves a long list of allowed characters", () => {
  const list = "isalpha(*s) || isdigit(*s) || *s=='-' || *s=='_' || *s=='.' || *s=='/' || IS_UTF8_BYTE(*s)";
  expect(findingsIn(fileOf(list))).toEqual([]);
});

test("a complex block is the tests that share a name", () => {
  expect(patternsOf("lo < x && ready && x < hi", "basic")).toEqual(["a < b", "a", "a < b"]);
  expect(patternsOf("lo < x && ready && x < hi", "complex")).toEqual(["a < b && c < a"]);
});

test("a range is one pattern, whichever way round it is written", () => {
  expect(patternsOf("n > a && b > n", "complex")).toEqual(patternsOf("lo < x && x < hi", "complex"));
});

test("a guard's order is part of its pattern", () => {
  expect(patternsOf("p && p->n", "complex")).not.toEqual(patternsOf("p->n && p", "complex"));
});
