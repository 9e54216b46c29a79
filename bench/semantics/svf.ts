/** Asks `iffy alias` about each assertion of SVF's Test-Suite. The assertions are blanked out of the code it reads. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type AliasQuestion, aliasVerdict, type AliasVerdict } from "../../src/core/aliases/query.js";
import { dialectOf } from "../../src/core/source/dialect.js";
import { SourceFile } from "../../src/core/source/source-file.js";
import { splitAtCommas } from "../../src/core/syntax/ambiguities.js";
import type { Parser } from "../../src/core/syntax/parser.js";
import { includedBy } from "../../src/runtime/includes.js";
import { loadParser } from "../../src/runtime/parser.js";
import { corpusPath } from "../corpora.js";
import { groupBy, percent, printTable } from "../tables.js";

const scored = ["basic_c_tests", "fs_tests", "cs_tests"];
const others = ["path_tests", "basic_cpp_tests", "failed_tests"];
const verdicts: AliasVerdict[] = ["must", "may", "no"];
const labels: Record<string, AliasVerdict> = { MUSTALIAS: "must", MAYALIAS: "may", NOALIAS: "no" };

interface Answer {
  folder: string;
  place: string;
  pointers: [string, string];
  question: AliasQuestion;
  label: AliasVerdict;
  verdict: AliasVerdict;
}

export async function svfAnswers(): Promise<Answer[]> {
  const parser = await loadParser();
  return [...scored, ...others].flatMap((folder) =>
    readdirSync(corpusPath("svf", "src", folder))
      .filter((name) => dialectOf(name))
      .flatMap((name) => answersFor(parser, folder, name)),
  );
}

export async function runSvf({ list = false } = {}): Promise<void> {
  const answers = await svfAnswers();
  const main = answers.filter(({ folder }) => scored.includes(folder));
  const scoreOf = (name: string, group: Answer[]) => {
    const strict = group.filter(({ label }) => label !== "may");
    const exact = strict.filter(({ label, verdict }) => label === verdict).length;
    const opposite = strict.filter(({ label, verdict }) => verdict !== label && verdict !== "may").length;
    return [name, strict.length, exact, percent(exact, strict.length, 1), opposite];
  };
  const folders = groupBy(answers, ({ folder }) => folder).map(([folder, group]) => scoreOf(folder, group));
  printTable(
    "SVF's Test-Suite: must and no-alias assertions",
    ["Folder", "Assertions", "Exact", "Share", "Opposite"],
    folders.toSpliced(scored.length, 0, scoreOf("those three", main)),
  );
  for (const [title, group] of [
    [scored, main],
    [others, answers.filter((answer) => !main.includes(answer))],
  ] as const) {
    const count = (label: AliasVerdict, verdict: AliasVerdict) =>
      group.filter((answer) => answer.label === label && answer.verdict === verdict).length;
    printTable(
      `Labels against answers: ${title.join(", ")}`,
      ["Label", ...verdicts],
      verdicts.map((label) => [label, ...verdicts.map((verdict) => count(label, verdict))]),
    );
  }
  if (!list) return;
  for (const { place, pointers, label, verdict } of answers)
    if (label !== verdict) console.log(`${place}: ${pointers.join(", ")}: labelled ${label}, answered ${verdict}`);
}

function answersFor(parser: Parser, folder: string, name: string): Answer[] {
  const path = join(corpusPath("svf", "src", folder), name);
  const original = new SourceFile(parser, path, dialectOf(name)!, readFileSync(path, "utf8"));
  const { tokens } = original;
  const questions = [];
  let { text } = original;
  for (let token = 0; token < tokens.count; token++) {
    if (!/ALIAS$/.test(tokens.word(token)) || !original.functionAt(token)) continue;
    const close = tokens.partner(token + 1);
    const [start, end] = [tokens.start(token), tokens.end(close)];
    text = text.slice(0, start) + text.slice(start, end).replace(/\S/g, " ") + text.slice(end);
    const pointers = splitAtCommas(tokens, token + 2, close - 1).map((range) => tokens.spell(...range));
    const label = labels[tokens.word(token)];
    if (label) questions.push({ line: original.lineAt(start), pointers: pointers as [string, string], label });
  }
  const file = new SourceFile(parser, path, original.dialect, text);
  const headers = includedBy(file);
  return questions.map(({ line, pointers, label }) => {
    const question = { file, headers, line, pointers };
    return { folder, place: `${folder}/${name}:${line}`, pointers, question, label, verdict: aliasVerdict(question) };
  });
}
