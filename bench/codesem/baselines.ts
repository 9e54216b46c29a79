/** What a network has to beat. Each is fitted to the training projects alone. */

import type { AliasQuestion } from "../../src/core/aliases/query.js";
import type { Features } from "../../src/core/prediction/features.js";
import { type Forest, predict } from "../../src/core/prediction/forest.js";
import { T } from "../../src/core/syntax/token-kinds.js";
import { svfAnswers } from "../semantics/svf.js";
import { countAndShare, groupBy, printTable } from "../tables.js";
import { aliasFeaturesOf } from "./analysis.js";
import { growForest } from "./boosting.js";
import type { Row, Split } from "./data/split.js";

/** The small model, and the answers of each baseline that is fitted, by its name. */
export async function fitBaselines<Item extends Row>(
  classes: readonly string[],
  { train, validation, test }: Split<Item>,
  measure: (rows: Item[]) => Promise<Features[]>,
): Promise<{ forest: Forest; answers: Record<string, string[]> }> {
  const rows = [...train, ...validation];
  const [features, tested] = [await measure(rows), await measure(test)];
  const cases = rows.map(({ label }, at) => ({ label, features: features[at]! }));
  const forest = growForest(classes, cases);
  const byOverlap = growForest(
    classes,
    cases.map(({ label, features: { words } }) => ({ label, features: { words: words! } })),
  );
  const majority = commonestLabel(rows);
  const answers = {
    "Majority class": test.map(() => majority),
    "Token overlap": tested.map((each) => likeliest(byOverlap, each)),
    "Boosted trees on the analyser's features": tested.map((each) => likeliest(forest, each)),
  };
  return { forest, answers };
}

/** SVF's "may" is not the paper's, so only its must and no-alias assertions are scored. */
export async function printSvf(forest: Forest): Promise<void> {
  const answers = (await svfAnswers()).filter(({ label }) => label !== "may");
  const rows = answers.map(({ question, label, verdict }) => {
    const features = aliasFeaturesOf({ question, definitions: definitionsIn(question) }, verdict);
    const { must, no } = predict(forest, features);
    return { label, verdict, estimate: likeliest(forest, features), forced: must! > no! ? "must" : "no" };
  });
  const lineOf = (name: string, own: typeof rows) => {
    const majority = commonestLabel(own);
    const right = (answerOf: (row: (typeof rows)[0]) => string): string =>
      countAndShare(own.filter((row) => answerOf(row) === row.label).length, own.length);
    const columns = (["verdict", "estimate", "forced"] as const).map((column) => right((row) => row[column]));
    return [name, own.length, right(() => majority), ...columns];
  };
  printTable(
    "SVF's must and no-alias assertions",
    ["", "Assertions", "Majority class", "iffy's analyser", "Boosted trees", 'Trees, never "may"'],
    [
      lineOf("All", rows),
      lineOf(
        'Where the analyser says "may"',
        rows.filter(({ verdict }) => verdict === "may"),
      ),
    ],
  );
}

/** For the variable that each pointer starts with, its last assignment before the line, or else its first mention. */
function definitionsIn({ file, line, pointers }: AliasQuestion): [number, number] {
  const { tokens, outline } = file;
  const { start, end } = file.lineRange(line);
  const { first, body } = outline.functions.findLast((each) => tokens.start(each.first) <= end)!;
  const before: number[] = [];
  for (let token = first; token <= body || tokens.start(token) < start; token++) before.push(token);
  const definitions = pointers.map((pointer) => {
    const name = /[A-Za-z_]\w*/.exec(pointer)?.[0] ?? "";
    const mentions = before.filter((token) => tokens.is(token, name));
    return mentions.findLast((token) => tokens.kind(token + 1) === T.Assign) ?? mentions[0] ?? body;
  });
  return definitions as [number, number];
}

function likeliest(forest: Forest, features: Features): string {
  return Object.entries(predict(forest, features)).sort(([, a], [, b]) => b - a)[0]![0];
}

function commonestLabel(rows: { label: string }[]): string {
  return groupBy(rows, ({ label }) => label).sort(([, a], [, b]) => b.length - a.length)[0]![0];
}
