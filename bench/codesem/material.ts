/** CodeSem's rows as examples for the networks, with the second stage's labels from iffy's analysers. */

import type { SourceFile } from "../../src/core/source/source-file.js";
import type { FunctionBody } from "../../src/core/syntax/function-body.js";
import { groupBy } from "../tables.js";
import { aliasVerdicts, equivalenceFeatures } from "./analysis.js";
import { type Fragment, type FragmentPair, statementsOf } from "./data/fragments.js";
import type { PointerPair } from "./data/pointers.js";
import { pairKey, type Split } from "./data/split.js";
import type { Code, Example, Material } from "./networks/training.js";
import { aliasClasses, equivalenceClasses } from "./rows.js";

/** The second stage takes the questions of CodeSem's own, and not their labels. */
export async function aliasMaterial(rows: Split<PointerPair> & { unlabelled: PointerPair[] }): Promise<Material> {
  const exampleOf = ({ key, question, definitions, label }: PointerPair): Example => ({
    key,
    code: [{ body: () => onlyBodyIn(question.file), definitions }],
    label: aliasClasses.indexOf(label),
  });
  const verdicts = await aliasVerdicts(rows.unlabelled);
  const specialised = rows.unlabelled.map((row, at) => exampleOf({ ...row, label: verdicts[at]! }));
  return { classes: aliasClasses, specialised, ...examplesOf(rows, exampleOf) };
}

/** The second stage takes other pairs of each training cluster, labelled by random testing as the paper's are. */
export async function equivalenceMaterial(rows: Split<FragmentPair>): Promise<Material> {
  const codes = new Map<string, Code>();
  const codeOf = (fragment: Fragment): Code => {
    if (!codes.has(fragment.key)) codes.set(fragment.key, { body: () => onlyBodyIn(statementsOf(fragment)) });
    return codes.get(fragment.key)!;
  };
  const exampleOf = ({ key, fragments, label }: Omit<FragmentPair, "project" | "group">): Example => ({
    key,
    code: fragments.map(codeOf),
    label: equivalenceClasses.indexOf(label),
  });
  const known = new Set([...rows.train, ...rows.validation].map(({ key }) => key));
  const others = groupBy(rows.train, ({ group }) => group)
    .map(([, pairs]) => [...new Set(pairs.flatMap(({ fragments }) => fragments))])
    .flatMap((cluster) =>
      cluster.flatMap((a, at) => cluster.slice(at + 1, at + 9).map((b): [Fragment, Fragment] => [a, b])),
    )
    .map((fragments) => ({ fragments, key: pairKey(fragments[0].key, fragments[1].key) }))
    .filter(({ key, fragments: [a, b] }) => a.key !== b.key && !known.has(key));
  const specialised = (await equivalenceFeatures(others)).flatMap(({ "name sameValues": agreement }, at) =>
    agreement === -1 ? [] : exampleOf({ ...others[at]!, label: agreement === 1 ? "equivalent" : "different" }),
  );
  return { classes: equivalenceClasses, specialised, ...examplesOf(rows, exampleOf) };
}

function examplesOf<Item>({ train, validation, test }: Split<Item>, exampleOf: (row: Item) => Example): Split<Example> {
  return { train: train.map(exampleOf), validation: validation.map(exampleOf), test: test.map(exampleOf) };
}

function onlyBodyIn(file: SourceFile): FunctionBody {
  return file.bodyOf(file.outline.functions[0]!);
}
