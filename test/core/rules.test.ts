import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { rules } from "../../src/core/rules/index.js";
import { defaultSettings } from "../../src/core/settings.js";
import { fileOf, habitFiles, open, reportsIn } from "./engine.js";
import { pagePath, rulesPage } from "./rules-page.js";

describe.each(rules)("$name", ({ name, evidence, examples }) => {
  const others = examples.habit ? habitFiles(examples.habit) : [];
  const reportsOn = (file) =>
    reportsIn(file, others, examples.was && fileOf(examples.was)).filter(({ rule }) => rule === name);
  // Debt and anomalies are shown at a lower setting; all other rules post by default.
  const least = evidence === "debt" || evidence === "anomaly" ? 0.1 : defaultSettings.confidence;
  const shown = (file) => reportsOn(file).filter(({ confidence }) => confidence >= least);

  test.each(examples.flagged)("flags %j", (snippet) => {
    const file = fileOf(snippet);
    const [finding] = shown(file);
    expect(finding?.message).toMatch(/\.$/);
    expect(finding.message).not.toMatch(/undefined`|\[object/);
    if (finding.suggestion === undefined) return;
    const lines = file.text.split("\n");
    lines.splice(finding.line - 1, finding.endLine - finding.line + 1, finding.suggestion);
    expect(shown(open(lines.join("\n"), file.path))).toEqual([]);
  });

  test.each(examples.clean)("leaves %j", (snippet) => {
    expect(shown(fileOf(snippet))).toEqual([]);
  });
});

test("the rules page is as `npm run docs:rules` writes it", () => {
  expect(readFileSync(pagePath, "utf8")).toBe(rulesPage());
});

test("every file of a rule is in the list", () => {
  const folder = new URL("../../src/core/rules/", import.meta.url);
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts") && readFileSync(new URL(path, folder), "utf8").includes(": Rule = {"))
    .map((path) => basename(path, ".ts"));
  expect(names.toSorted()).toEqual(rules.map(({ name }) => name).toSorted());
});
