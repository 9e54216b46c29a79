import { readFileSync } from "node:fs";
import { describe, expect, test } from "@jest/globals";
import { listPath, rulesList } from "../../scripts/rules-list.js";
import { pagePath, rulesPage } from "../../scripts/rules-page.js";
import { rules } from "../../src/core/rules/index.js";
import { defaultSettings } from "../../src/core/settings.js";
import { fileOf, habitFiles, open, reportsIn } from "./engine.js";

describe.each(rules)("$name", ({ name, evidence, examples, ceiling = 1 }) => {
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
    expect(finding.confidence).toBeLessThanOrEqual(ceiling);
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

test("the list of rules and their page are as `npm run rules` writes them", () => {
  expect(readFileSync(listPath, "utf8")).toBe(rulesList());
  expect(readFileSync(pagePath, "utf8")).toBe(rulesPage(rules));
});
