import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "@jest/globals";
import { Ajv } from "ajv";
import { codeFrame } from "../../src/cli/formats/code-frame.js";
import type { Finding } from "../../src/core/finding.js";
import { FAULTY, Sandbox } from "./sandbox.js";

function sarifErrors(log: unknown) {
  const path = createRequire(import.meta.url).resolve("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  // The schema is draft 4, which differs from ajv's only in these two keys.
  const { $schema: _draft, id: _id, ...schema } = JSON.parse(readFileSync(path, "utf8"));
  const isUri = (text: string) => /^[\w\-.~:/?#@!$&'()*+,;=%]*$/.test(text);
  const formats = { uri: isUri, "uri-reference": isUri, "date-time": true } as const;
  const validate = new Ajv({ strict: false, unicodeRegExp: false, formats }).compile(schema);
  return validate(log) ? [] : validate.errors;
}

test("SARIF is valid, has the fix, and keeps its fingerprints when lines move", () => {
  const sandbox = Sandbox.repository({ "src/a é.c": FAULTY, "binary.c": "\0" });
  const log = JSON.parse(sandbox.iffy("check --format sarif").stdout);
  expect(sarifErrors(log)).toEqual([]);
  const [{ results, tool, invocations }] = log.runs;
  const artifactLocation = { uri: "src/a%20%C3%A9.c" };
  expect(results).toMatchObject([
    {
      ruleId: "negation-precedence",
      locations: [{ physicalLocation: { artifactLocation, region: { startLine: 2, startColumn: 7 } } }],
      fixes: [{ artifactChanges: [{ artifactLocation, replacements: [{ deletedRegion: { startLine: 2 } }] }] }],
    },
  ]);
  expect(tool.driver.rules).toContainEqual(expect.objectContaining({ id: "negation-precedence" }));
  expect(invocations[0].toolExecutionNotifications[0].message.text).toContain("binary.c: skipped: binary file");

  sandbox.write({ "src/a é.c": `// Moved.\n${FAULTY.replace("  if", "\tif")}` });
  const [moved] = JSON.parse(sandbox.iffy("check --format sarif", { from: "src" }).stdout).runs[0].results;
  expect(moved.partialFingerprints).toEqual(results[0].partialFingerprints);
  expect(moved.locations[0].physicalLocation).toMatchObject({ artifactLocation, region: { startLine: 3 } });
});

test("an annotation is one line with the path from the root, and no file name can start a command", () => {
  const sandbox = Sandbox.repository({ "src/a,b%.c": FAULTY, "src/::error::x.c": "\0", "src/##[error]x.c": "\0" });
  const { stdout, stderr } = sandbox.iffy("check --format github", { from: "src" });
  expect(stdout).toMatch(
    /^::warning file=src\/a%2Cb%25\.c,line=2,endLine=2,col=7,endColumn=\d+,title=iffy%3A .+::.+\n/,
  );
  // The runner reads commands on both streams: `::` at the start of a line, and `##[` anywhere outside one.
  const others = (stdout + stderr).split("\n").slice(1);
  expect(others.filter((line) => /^\s*::|##\[/.test(line) && !line.startsWith("::notice "))).toEqual([]);
  expect(stdout).toContain("::error::x.c: skipped: binary file");
});

test("the underline follows tabs and wide characters, and control characters are not printed", () => {
  const line = "\t/* 漢\x1b */ if (a = 1)";
  const finding = { line: 1, endLine: 1, column: 15, endColumn: 20 } as Finding;
  expect(codeFrame(finding, [line]).join("\n")).toBe(
    `    1 | \t/* 漢\uFFFD */ if (a = 1)\n      | \t${" ".repeat(14)}^^^^^`,
  );
});

test.each([
  ["ー", 2],
  ["ｶ", 1],
  ["e\u0301", 1],
])("the underline gives %s a width of %i", (character, width) => {
  const finding = { line: 1, endLine: 1, column: character.length + 1, endColumn: character.length + 2 } as Finding;
  expect(codeFrame(finding, [`${character}x`])[0]).toMatch(new RegExp(`\\| {${1 + width}}\\^$`));
});
