import { expect, test } from "@jest/globals";
import { parseSettings } from "../../src/core/settings-file.js";
import { defaultSettings } from "../../src/core/settings.js";
import { loadParser } from "../../src/runtime/parser.js";

const parser = await loadParser();

test.each([undefined, "", "# nothing yet\n", "ignore:\n  # - old/\n"])("%j gives the defaults", (yaml) => {
  expect(parseSettings(parser, yaml)).toEqual({ settings: defaultSettings, problems: [] });
});

test("a repository's values replace its organisation's, and its lists add to them", () => {
  const shared = "confidence: 0.9\nmaxComments: 3\nignore: [a/]\nrules: {custom: off}\ntarget: {bits: 32}\ntypo: 1";
  const own =
    "\uFEFFconfidence: 0.5\r\nignore: [b/]\r\nrules: {negation-precedence: false}\r\ntarget: {char: signed}\r\n";
  expect(parseSettings(parser, own, shared)).toEqual({
    settings: {
      ...defaultSettings,
      confidence: 0.5,
      maxComments: 3,
      ignore: ["a/", "b/"],
      rules: { custom: "off", "negation-precedence": "off" },
      target: { bits: 32, char: "signed" },
    },
    problems: ["the organisation's typo: unknown key"],
  });
});

test.each([
  ["confidence: 80", /^confidence: .*<=1/],
  ["maxComment: 3", /^maxComment: unknown key$/],
  ["ignore: vendor/", /^ignore: expected array/],
  ["rules: [custom]", /^rules: expected record/],
  ["rules: {negaton-precedence: off}", /^rules.negaton-precedence: no rule has this name$/],
  ["rules: {custom: never}", /^rules.custom: expected on, off or check-run$/],
  ["allow: [{rule: custom, pth: a/}]", /^allow\[0\].pth: unknown key$/],
  ["allow: [{rule: nothing}]", /^allow\[0\].rule: no rule has this name$/],
  ["allow: [{reason: fine}]", /^allow\[0\]: expected at least one of/],
  ["allow: [{match: 'f($x'}]", /^allow\[0\].match: expected a C expression/],
  ["allow: [{match: 'if ($x)'}]", /^allow\[0\].match: /],
  ["allow: [{match: 'f($x);'}]", /^allow\[0\].match: expected a C expression/],
  ["allow: [{match: 'f($x +)'}]", /^allow\[0\].match: iffy cannot read \$x \+ as an expression$/],
  ["allow: [{match: 'std::$f(x)'}]", /^allow\[0\].match: iffy cannot read std::\$f /],
  ["flag: [{match: 'f($x)'}]", /^flag\[0\].message: expected string/],
  ["flag: [{match: 'f($x)', message: No, rewrite: 'g($x) =='}]", /^flag\[0\].rewrite: expected a C expression/],
  ["flag: [{match: 'f($x)', message: No, rewrite: 'g($y)'}]", /^flag\[0\].rewrite: \$y stands for nothing in match$/],
  ["flag: [{match: 'f(...)', message: No, rewrite: 'g(...)'}]", /^flag\[0\].rewrite: iffy cannot read \.\.\. /],
])("the mistake in %s is named, and costs nothing else", (yaml, problem) => {
  expect(parseSettings(parser, `drafts: true\n${yaml}`)).toEqual({
    settings: { ...defaultSettings, drafts: true },
    problems: [expect.stringMatching(problem)],
  });
});

test("several mistakes in one mapping or list leave its other members", () => {
  const yaml =
    "rules: {custom: never, nothing: off, negation-precedence: off}\nallow: [{rule: nothing, pth: a}, {path: b}]";
  const { settings } = parseSettings(parser, yaml);
  expect(settings).toMatchObject({ rules: { "negation-precedence": "off" }, allow: [{ path: "b" }] });
  expect(Object.keys(settings.rules)).toHaveLength(1);
});

test.each(["a: [", "- a", "allow:\n  - match: !ready($x)\n"])("%j is not read at all, and that is said", (yaml) => {
  expect(parseSettings(parser, yaml)).toEqual({
    settings: defaultSettings,
    problems: [expect.stringMatching(/^settings were not read: \S/)],
  });
});
