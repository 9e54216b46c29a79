/** The engine on snippets: a condition, statements, or a whole file. */

import { compareRewrites, findRewrites } from "../../src/core/equivalence/rewrites/rewrites.js";
import { faultsByCondition } from "../../src/core/judging/pointer-faults.js";
import { Site } from "../../src/core/judging/site.js";
import { noKnowledge } from "../../src/core/knowledge/knowledge.js";
import { learn } from "../../src/core/knowledge/learn.js";
import { FactTable } from "../../src/core/knowledge/table.js";
import { Scopes } from "../../src/core/meaning/scopes.js";
import { judge, review } from "../../src/core/review.js";
import { defaultSettings } from "../../src/core/settings.js";
import { isSkipped, openSource } from "../../src/core/source/source-file.js";
import { loadParser } from "../../src/runtime/parser.js";

export const parser = await loadParser();

export function open(text, path = "src/a.c") {
  const file = openSource(parser, path, Buffer.from(text));
  if (isSkipped(file)) throw new Error(file.reason);
  return file;
}

/** What stands before a blank line is at file level. */
export function fileOf(snippet) {
  const parts = snippet.split("\n\n");
  const last = parts.pop();
  const isFunction = /^\w[\w *]* \*?\w+\(.*\) \{/.test(last) && !/^(?:if|else|while|for|do)\b/.test(last);
  const statements = /[;}]$/.test(last) ? last : `if (${last})\n  act();`;
  const text = [...parts, isFunction ? last : `void run(void)\n{\n${statements}\n}`].join("\n\n");
  return open(`${text}\n`, /::|\bauto\b|nullptr/.test(snippet) ? "src/a.cpp" : "src/a.c");
}

export function knowledgeOf(files) {
  const table = new FactTable();
  for (const file of files) table.add(file.path, learn(file));
  return table;
}

export function habitFiles(habit, count = 12) {
  return Array.from({ length: count }, (_, n) => open(`void other${n}(void)\n{\n${habit}\n}\n`, `lib/${n}.c`));
}

/** What a review at default settings says, having learnt from the file and the others. */
export function findingsIn(file, others = []) {
  return review({ files: [file], knowledge: knowledgeOf([file, ...others]), settings: defaultSettings }).findings;
}

/** Every rule's report, at any confidence. */
export function reportsIn(file, others = [], before?) {
  const rewrites = before && rewritesOf(before, file);
  const scopes = new Scopes(file, knowledgeOf([file, ...others]));
  const faults = faultsByCondition(file, scopes);
  return [...new Set([...file.conditions, ...faults.keys()])].flatMap((condition) => {
    const { tokens, first, last, kind } = condition;
    const root = kind === "statement" ? faults.get(condition)[0].at : parser.parse(tokens, first, last);
    if (!root) throw new Error(`does not parse: ${tokens.spell(first, last)}`);
    return judge(new Site(scopes.around(condition), condition, root, faults.get(condition), rewrites?.get(condition)), {
      settings: defaultSettings,
    });
  });
}

/** How the conditions that were rewritten compare. Without a solver, each question to one goes unanswered. */
export function rewritesOf(old, now, solver = (_script: string) => "unknown") {
  const lines = new Set(Array.from({ length: now.lineCount }, (_, index) => index + 1));
  const rewritten = findRewrites([[old, now]], new Map([[now.path, lines]]));
  return compareRewrites(rewritten, {
    changed: [[old], [now]],
    knowledge: noKnowledge,
    isIncomplete: () => false,
    target: undefined,
    solver,
    isRefactoring: true,
  })!;
}
