import { expect, test } from "@jest/globals";
import { review } from "../../src/core/review.js";
import { rules } from "../../src/core/rules/index.js";
import { defaultSettings } from "../../src/core/settings.js";
import { fileOf, findingsIn, knowledgeOf, open } from "./engine.js";

function reviewed(file, settings, heuristics?) {
  const knowledge = knowledgeOf([file]);
  return review({ files: [file], knowledge, settings: { ...defaultSettings, ...settings }, heuristics }).findings;
}

test.each([0.12, 0.3, 0.56, 0.8])("the work that a threshold of %d spares changes no finding", (confidence) => {
  for (const snippet of rules.flatMap(({ examples }) => [...examples.flagged, ...examples.clean])) {
    const file = fileOf(snippet);
    const expected = reviewed(file, { confidence: 0 }).filter((finding) => finding.confidence >= confidence);
    expect(reviewed(file, { confidence })).toEqual(expected);
  }
});

test("weights that together lift a weak rule over the threshold make it run", () => {
  const file = fileOf("len + !done > cap");
  const learnt = { allow: [], demote: [], weights: [{ rule: "truth-as-number", odds: 5 }] };
  expect(reviewed(file, {}, learnt)).toEqual([]);
  expect(reviewed(file, { weights: [{ path: "*", odds: 5 }] }, learnt)).toMatchObject([{ rule: "truth-as-number" }]);
});

test.each([
  ["a name that is not ASCII", "größe", "größe->n"],
  ["a name with a splice in it", "item", "it\\\nem->n"],
  ["parentheses", "p", "(p)->n"],
  ["a string function's last argument", "p", 'strcmp("x", p)'],
  ["a string function's first argument", "p", 'strcmp(p, "x")'],
])("a use of a pointer is seen through %s", (_, name, use) => {
  const file = open(`int f(struct s *${name})\n{\nint n = ${use};\nif (!${name}) return 0;\nreturn g(n);\n}\n`);
  expect(findingsIn(file)).toMatchObject([{ rule: "checked-after-use" }]);
});

test("names with the same hash are told apart", () => {
  const source = "int f(struct s *Aa, struct s *BB)\n{\nint n = Aa->n;\nif (!BB) return 0;\nreturn g(n);\n}\n";
  expect(findingsIn(open(source))).toEqual([]);
});

const steps = (statement: string) => Array(120).fill(statement).join("\n");

test.each([
  ["wrong-result-test", `int r = strcmp(a, b);\nif (m) {\n${steps("r = step(p);")}\n} else if (r == 1) act();`],
  ["checked-after-use", `p->n = 0;\nif (m) {\n${steps("step(p);")}\n} else if (!p) act();`],
  ["wrong-result-test", "int r [[maybe_unused]] = strcmp(a, b);\nif (r == 1) act();"],
  ["wrong-result-test", "int r = (strcmp)(a, b);\nif (r == 1) act();"],
  ["null-guard-inverted", "if ((p)->name == NULL && *p->name) act();"],
  ["null-guard-inverted", "if (!p->name) m = *(p)->name;"],
  ["null-guard-inverted", 'if (!a && (strcmp)(a, "x")) act();'],
])("%s is not put off by a long branch or a rare spelling (%#)", (rule, body) => {
  const file = open(`void f(struct s *p, char *a, char *b, int m)\n{\n${body}\n}\n`);
  expect(findingsIn(file)).toMatchObject([{ rule }]);
});

test("a later `if` tests a result again only if its own test names it", () => {
  const after = (next: string) =>
    findingsIn(
      open(`int ok(int x) { if (x) return 1; return 0; }\nvoid f(int x) { int r = ok(x); if (r < 0) return; ${next} }`),
    );
  expect(after("if (x) r++;")).toMatchObject([{ rule: "impossible-result" }]);
  expect(after("if (r) x++;")).toEqual([]);
});

test("a function that is named like a hint but takes two arguments is an ordinary call", () => {
  expect(findingsIn(fileOf("unlikely(errno = 0, parse(s))"))).toEqual([]);
});
