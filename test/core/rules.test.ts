import { describe, expect, test } from "@jest/globals";
import { rules } from "../../src/core/rules/index.js";
import { defaultSettings } from "../../src/core/settings.js";
import { fileOf, habitFiles, open, reportsIn } from "./engine.js";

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
