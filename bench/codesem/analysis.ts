/** What iffy's analysers say of CodeSem's rows: verdicts, and features for the small model. */

import { aliasVerdict, type AliasVerdict } from "../../src/core/aliases/query.js";
import type { Comparison } from "../../src/core/equivalence/compare.js";
import { compareFunction, versionOf } from "../../src/core/equivalence/query.js";
import { type Features, featuresOf, overlap, profileOf } from "../../src/core/prediction/features.js";
import { T } from "../../src/core/syntax/token-kinds.js";
import { withSolver } from "../../src/runtime/solver.js";
import { cached } from "./data/cache.js";
import { type FragmentPair, fragmentName, inputsOf, sourceOf } from "./data/fragments.js";
import type { PointerPair } from "./data/pointers.js";

const target = { bits: 64, char: "signed" } as const;

/** Both fragments are given the inputs of both, matched by name. */
export function equivalenceVerdicts(pairs: FragmentPair[]): Promise<Comparison["verdict"][]> {
  return cached("equivalence-verdicts", pairs, async ({ fragments: [a, b] }) => {
    const inputs = new Map([...inputsOf(a.text), ...inputsOf(b.text)]);
    const question = { old: sourceOf(a, inputs), now: sourceOf(b, inputs), name: fragmentName, target };
    return (await withSolver((solver) => compareFunction(question, solver))).verdict;
  });
}

export async function equivalenceFeatures(pairs: Pick<FragmentPair, "fragments">[]): Promise<Features[]> {
  const fragments = [...new Map(pairs.flatMap((pair) => pair.fragments.map((each) => [each.key, each]))).values()];
  const profiles = await cached("profiles", fragments, (each) =>
    profileOf(versionOf(sourceOf(each), fragmentName, target)),
  );
  const byKey = new Map(fragments.map(({ key }, at) => [key, profiles[at]!]));
  return pairs.map(({ fragments: [a, b] }) => featuresOf(byKey.get(a.key)!, byKey.get(b.key)!));
}

export function aliasVerdicts(pairs: PointerPair[]): Promise<AliasVerdict[]> {
  return cached("alias-verdicts", pairs, ({ question }) => {
    try {
      return aliasVerdict(question);
    } catch (error) {
      // A field, or a name that only a header declares.
      if (/nothing named|not an expression/.test((error as Error).message)) return "may";
      throw error;
    }
  });
}

export async function aliasFeatures(pairs: PointerPair[]): Promise<Features[]> {
  const verdicts = await aliasVerdicts(pairs);
  return pairs.map((pair, at) => aliasFeaturesOf(pair, verdicts[at]!));
}

/** The verdict, and how the two are declared, defined and used. The order in which they are asked about is no feature. */
export function aliasFeaturesOf(
  { question: { file }, definitions }: Pick<PointerPair, "question" | "definitions">,
  verdict: AliasVerdict,
): Features {
  const { tokens, outline } = file;
  const places = definitions.toSorted((a, b) => a - b);
  const body = file.bodyOf(outline.functions.findLast(({ first }) => first <= places[1]!)!);
  const wordsOf = (first: number, last: number): string[] => tokens.canonical(first, last).split(" ");
  const [early, late] = places.map((token) => {
    const name = tokens.word(token);
    const statement = token > body.root.first ? body.statementAt(token) : undefined;
    const local = body.localsAt(name, token + 1)[0];
    const mentions = body.mentionsOf(name);
    const writes = mentions.filter((mention) => tokens.kind(mention + 1) === T.Assign);
    const valueAt = (write: number): string[] => wordsOf(write + 2, body.statementAt(write).last);
    const value = writes.includes(token) ? valueAt(token) : [];
    const statements = mentions.map((mention) => body.statementAt(mention));
    const features = {
      isParameter: local !== undefined && !local.statement,
      isDeclaredHere: local?.declaration.token === token,
      isPointer: local?.declaration.type.kind === "pointer",
      isArray: local?.declaration.type.kind === "array",
      escapes: body.escapes(name),
      mentions: mentions.length,
      writes: writes.length,
      valueLength: value.length,
      valueCalls: value[1] === "(",
      valueReadsField: value.includes("->"),
      valueTakesAddress: value[0] === "&",
      isFollowed: mentions.some((mention) => tokens.is(mention + 1, "->")),
    };
    const words = statement
      ? wordsOf(statement.first, (statement.children[0]?.first ?? statement.last + 1) - 1)
      : [name];
    return { name, local, statement, statements, words, value, values: writes.flatMap(valueAt), features };
  });
  const typeOf = (side: typeof early): string =>
    JSON.stringify(side!.local?.declaration.type, (key, value: unknown) => (key === "tokens" ? undefined : value));
  const features = {
    must: verdict === "must",
    no: verdict === "no",
    words: overlap(early!.words, late!.words),
    lines: file.lineAt(tokens.start(places[1]!)) - file.lineAt(tokens.start(places[0]!)),
    sameName: early!.name === late!.name,
    sameType: typeOf(early) === typeOf(late),
    sameStatement: early!.statement === late!.statement,
    sharedStatements: overlap(early!.statements, late!.statements),
    definedFromEarly: late!.value.includes(early!.name),
    everFromEarly: late!.values.includes(early!.name),
    everFromLate: early!.values.includes(late!.name),
    ...Object.fromEntries(Object.entries(early!.features).map(([name, value]) => [`early ${name}`, value])),
    ...Object.fromEntries(Object.entries(late!.features).map(([name, value]) => [`late ${name}`, value])),
  };
  return Object.fromEntries(Object.entries(features).map(([name, value]) => [name, Number(value)]));
}
