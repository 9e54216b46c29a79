import { createRequire } from "node:module";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { Language, Parser as TreeSitter } from "web-tree-sitter";
import { blocksOf } from "../../src/core/blocks/blocks.js";
import { learn } from "../../src/core/knowledge/learn.js";
import { canHoldTogether } from "../../src/core/meaning/logic.js";
import { Scopes } from "../../src/core/meaning/scopes.js";
import { review } from "../../src/core/review.js";
import { defaultSettings } from "../../src/core/settings.js";
import { knowledgeOf, open, parser } from "./engine.js";

const runs = (numRuns) => ({ seed: 1, numRuns });
const joined = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
    .map((words) => words.join(" "));
const some = (words) => fc.constantFrom(...words.split(" "));

const { expression, statement } = fc.letrec((tie) => {
  const [value, body] = [tie("expression"), tie("statement")];
  return {
    expression: fc.oneof(
      { maxDepth: 4 },
      some("a b c 0 7 LIMIT ')' \"if(\""),
      joined(value, some("&& || == != < >= + * & |"), value),
      joined("!", value),
      joined("(", value, "+ 1 )"),
      joined("get (", value, ")"),
      joined(some("a b"), some("-> ."), "field"),
    ),
    statement: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("act ( ) ;", "/* if (a) */ ;"),
      joined(some("if while"), "(", value, ")", body),
      joined("if (", value, ") {", body, "} else", body),
      joined("do {", body, "} while (", value, ") ;"),
      joined("for ( a = 0 ;", value, "; a ++ )", body),
      joined("{", body, body, "}"),
    ),
  };
});

test("locating agrees with a full tree-sitter parse", async () => {
  const grammar = createRequire(import.meta.url).resolve("tree-sitter-wasms/out/tree-sitter-c.wasm");
  const whole = new TreeSitter().setLanguage(await Language.load(grammar));
  const check = (body) => {
    const text = `void f(void) { ${body} }`;
    const { rootNode } = whole.parse(text);
    fc.pre(!rootNode.hasError);
    const expected = rootNode
      .descendantsOfType(["if_statement", "while_statement", "do_statement", "for_statement"])
      .map((node) => [node.type, node.childForFieldName("condition")])
      .sort(([, one], [, other]) => one.startIndex - other.startIndex)
      .map(([type, node]) => (type === "for_statement" ? node.text : node.text.slice(2, -2)));
    expect(open(text).conditions.map(({ tokens, first, last }) => tokens.spell(first, last))).toEqual(expected);
  };
  fc.assert(fc.property(statement, check), runs(300));
});

test("patterns ignore names, layout and surplus parentheses", () => {
  const patterns = (text) => blocksOf(parser.parseText(text, "c")).map(({ pattern }) => pattern);
  const renamed = { a: "zebra", b: "apple", c: "mango", get: "fetch", field: "part", LIMIT: "MOST" };
  const check = (text) => {
    const words = text.split(" ").map((word) => renamed[word] ?? word);
    expect(patterns(`((${words.join("\n/* , */\t")}))`)).toEqual(patterns(text));
  };
  fc.assert(fc.property(expression, check), runs(300));
});

test("tests are never said to exclude each other when some input passes them", () => {
  const { test: formula } = fc.letrec((tie) => ({
    test: fc.oneof(
      { maxDepth: 3 },
      joined(some("a b"), some("== != < <= > >="), some("a b -1 0 1 3")),
      joined("(", tie("test"), some("&& ||"), tie("test"), ")"),
      joined("! (", tie("test"), ")"),
    ),
  }));
  const values = [-2, -1, 0, 1, 2, 3, 4];
  const holds = (node, input) => {
    if (node.kind === "name") return input[node.name];
    if (node.kind === "number") return Number(node.text);
    if (node.kind === "unary") return node.operator === "!" ? !holds(node.operand, input) : -holds(node.operand, input);
    const [x, y] = [holds(node.left, input), holds(node.right, input)];
    return {
      "==": x === y,
      "!=": x !== y,
      "<": x < y,
      "<=": x <= y,
      ">": x > y,
      ">=": x >= y,
      "&&": x && y,
      "||": x || y,
    }[node.operator];
  };
  let proofs = 0;
  const check = (one, other) => {
    const file = open(`void f(int a, int b) { if (${one} && ${other}) act(); }`);
    const [condition] = file.conditions;
    const root = parser.parse(condition.tokens, condition.first, condition.last);
    const scope = new Scopes(file, knowledgeOf([])).around(condition);
    if (canHoldTogether(scope, [{ test: root, truth: true }], "distinct")) return;
    proofs++;
    for (const a of values) for (const b of values) expect(holds(root, { a, b })).toBe(false);
  };
  fc.assert(fc.property(formula, formula, check), runs(500));
  expect(proofs).toBeGreaterThan(10);
});

test("any run of tokens is reviewed, and findings lie within the file", () => {
  const word = fc.oneof(
    some("if else while for do return switch case goto assert free sizeof struct enum int char unsigned auto template"),
    some("( ) ( ) { } [ ] ; ; , ? : :: < > >> = == != ! && || & | * -> . ++ - a a b p 0 1 MAX NULL"),
    fc.constantFrom(
      "\n#if A\n",
      "\n#else\n",
      "\n#endif\n",
      "\n#define M(x) ",
      "\\\n",
      "/*",
      "*/",
      "//",
      '"',
      "'",
      'R"(',
      "\r\n",
    ),
    statement,
  );
  const check = (words, path) => {
    const file = open(`void f(int a, char *p) { ${words.join(" ")}`, path);
    expect(learn(file).lines).toBe(file.lineCount);
    const { findings } = review({
      files: [file],
      knowledge: knowledgeOf([file]),
      settings: { ...defaultSettings, confidence: 0 },
    });
    for (const { line, endLine } of findings)
      expect(1 <= line && line <= endLine && endLine <= file.lineCount).toBe(true);
  };
  fc.assert(fc.property(fc.array(word, { maxLength: 60, size: "max" }), some("a.c a.cpp a.h"), check), runs(300));
});

test("a literal with a raw tab or line break is learnt on one line, under its own key", () => {
  const file = open('const char *a = {"x\ty"};\nconst char *b = {R"(x\ny)"};\n', "a.hpp");
  expect(learn(file).facts.map(({ key, value }) => [key, value])).toEqual([
    ["name:a", ': const char *a = {"x y"} '],
    ["name:b", ': const char *b = {R"(x y)"} '],
  ]);
});
