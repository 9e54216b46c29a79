import { describe, expect, test } from "@jest/globals";
import type { Heuristics } from "../../src/core/heuristics/heuristics.js";
import { noKnowledge } from "../../src/core/knowledge/knowledge.js";
import { review } from "../../src/core/review.js";
import { parseSettings } from "../../src/core/settings-file.js";
import { SourceFile } from "../../src/core/source/source-file.js";
import { loadParser } from "../../src/runtime/parser.js";

const parser = await loadParser();

function findings(entries: object, statement: string, path = "src/a.c", heuristics?: Heuristics) {
  const { settings, problems } = parseSettings(parser, JSON.stringify(entries));
  expect(problems).toEqual([]);
  const file = new SourceFile(parser, path, path.endsWith(".c") ? "c" : "cpp", `void f(void) {\n${statement}\n}\n`);
  return review({ files: [file], knowledge: noKnowledge, settings, heuristics }).findings;
}

function flagged(entry: object, condition: string, path?: string) {
  const all = findings({ flag: [{ message: "No.", ...entry }] }, `if (${condition}) g();`, path);
  return all.find(({ rule }) => rule === "custom");
}

describe("flag", () => {
  test.each([
    ["strlen($s) == 0", "ready && strlen(user->name) == 0", true],
    ["strlen($s) == 0", "( strlen( (name) ) /* none */ ==\n0 )", true],
    ["strlen($s) == 0", "0 == strlen(name)", true],
    ["strlen($s) == 0", "strlen(name) != 0", false],
    ["strlen($s) == 0", "strlen(name) == 1", false],
    ["strlen($s) == 0", "wcslen(name) == 0", false],
    ["$n < limit", "limit > used", true],
    ["$n < limit", "limit < used", false],
    ["$a - $b", "x + y > 3", false],
    ["same($a, $a)", "same(p->x, (p -> x))", true],
    ["same($a, $a)", "same(p->x, p->y)", false],
    ["same($_, $_)", "same(p->x, p->y)", true],
    ["same($a)", "same(x, y)", false],
    ["log($format, ...)", "log(a)", true],
    ["log($format, ...)", "log(a, b, c)", true],
    ["log($format, ...)", "log()", false],
    ["$a == $b && use($a)", "x == y && use(y)", true],
    ["$p && *$p", "ready && text && *text && more", true],
    ["$p && *$p", "(ready || text) && *text", false],
    ["$a->$f < $b->$f", "x->size < y->size", true],
    ["$a->$f < $b->$f", "x->size < y->used", false],
    ["$f($x) == ERROR", "open(path) == ERROR", true],
    ["(int) $x", "(int)size > 3", true],
    ["(int) $x", "(long)size > 3", false],
    ["$n++", "++count > 3", false],
    ['is($x, "$HOME")', 'is(name, "$HOME")', true],
    ["$n < sizeof(struct header)", "length < sizeof (struct header)", true],
  ])("%s in %s: %s", (match, condition, isFound) => {
    expect(flagged({ match }, condition) !== undefined).toBe(isFound);
  });

  test.each([
    ["strlen($s) == 0", "!*$s", "strlen(name) == 0", "!*name"],
    ["strlen($s) == 0", "!*$s", "strlen(name + 1) == 0", "!*(name + 1)"],
    ["strlen($s) == 0", "$s[0] == '\\0'", "ok && strlen(*names) == 0", "ok && (*names)[0] == '\\0'"],
    ["streq($a, $b)", "strcmp($a, $b) == 0", "!streq(x, y + 1)", "!(strcmp(x, y + 1) == 0)"],
    ["streq($a, $b)", "strcmp($a, $b) == 0", "ok && streq(x, y)", "ok && strcmp(x, y) == 0"],
    ["minus($a, $b)", "$a - $b", "minus(w - x, y - z) > 3", "w - x - (y - z) > 3"],
    ["minus($a)", "-$a", "minus(-x) > 3", "-(-x) > 3"],
    ["likely($a)", "$a", "ok && likely(x || y)", "ok && (x || y)"],
    ["$p && *$p", "has_text($p)", "ok && s && *s && more", "ok && has_text(s) && more"],
    ["$p && *$p", "$p[0] || spare", "ok && s && *s", "ok && (s[0] || spare)"],
  ])("%s → %s rewrites %s", (match, rewrite, condition, fixed) => {
    expect(flagged({ match, rewrite }, condition)?.suggestion).toBe(`if (${fixed}) g();`);
  });

  test("it reads C++, and keeps to its path", () => {
    const entry = { match: "$v.size() == 0", rewrite: "$v.empty()", path: "src/" };
    expect(flagged(entry, "this->items.size() == 0", "src/a.cc")?.suggestion).toBe("if (this->items.empty()) g();");
    expect(flagged(entry, "items.size() == 0", "test/a.cc")).toBeUndefined();
  });

  test("the message names the code, and stays text", () => {
    const message = "Test `$s[0]`, not all of $s. Ask @ann <b>now</b>, see #12 or https://example.com/x.";
    expect(flagged({ match: "strlen($s)", message }, "strlen(name) > 0")).toMatchObject({
      line: 2,
      column: 5,
      headline: "Test `name[0]`, not all of `name`.",
      message: "Test `name[0]`, not all of `name`. Ask `@ann` `<b>now</b>`, see `#12` or `https://example.com/x`.",
    });
  });

  test("iffy-ignore, allow and rules silence it", () => {
    const flag = [{ match: "old($x)", message: "No." }];
    expect(findings({ flag }, "if (old(x)) g();")).toHaveLength(1);
    expect(findings({ flag }, "if (old(x)) g(); // iffy-ignore")).toEqual([]);
    expect(findings({ flag, allow: [{ match: "old(x)" }] }, "if (old(x)) g();")).toEqual([]);
    expect(findings({ flag, rules: { custom: "off" } }, "if (old(x)) g();")).toEqual([]);
  });
});

describe("allow", () => {
  test.each([
    [{ match: "!count > $n" }, "if (!count > 5) g();", 0],
    [{ match: "!count > $n" }, "if (!total > 5) g();", 1],
    [{ match: "!size($x)" }, "if (!size(list) > 5) g();", 0],
    [{ match: "TRACE($x)" }, "if (TRACE(!count > 5)) g();", 0],
    [{ match: "CHECK($x)" }, "CHECK(!count > 5);", 0],
    [{ match: "ready($x)" }, "if (ready(x) && !count > 5) g();", 1],
    [{ match: "!count > $n", path: "test/" }, "if (!count > 5) g();", 1],
    [{ match: "!count > $n", rule: "custom" }, "if (!count > 5) g();", 1],
    [{ rule: "negation-precedence", path: "src/" }, "if (!count > 5) g();", 0],
    [{ names: ["size"] }, "if (!size(list) > 5) g();", 0],
  ])("%j leaves, in %s, %i", (entry, statement, count) => {
    expect(findings({ allow: [entry] }, statement)).toHaveLength(count);
  });
});
