import { earlierLinkOf, nextOf, testsName } from "../../flow/branches.js";
import { isCallee, type Sign, valueBehind } from "../../flow/stores.js";
import type { Site } from "../../judging/site.js";
import { ANY_RESULT, resultsOf } from "../../knowledge/conventions.js";
import { Key } from "../../knowledge/keys.js";
import type { Place } from "../../finding.js";
import { compare } from "../../meaning/logic.js";
import { isLiteral } from "../../syntax/forms.js";
import { relationOf } from "../../syntax/outcomes.js";
import type { Expression } from "../../syntax/tree.js";
import { quote, type Rule } from "../rule.js";

export const impossibleResult: Rule = {
  name: "impossible-result",
  summary: "A function's result is tested for a value that it never returns.",
  why: "Its definition returns a few fixed numbers, and the test has the same outcome for all of them.",
  evidence: "convention",
  examples: {
    flagged: [
      "static int finish(int n) { if (n) return -1; return 0; }\n\nfinish(x) > 0",
      "static int load(int n) { if (n) return 1; return 0; }\n\nload(x) < 0",
    ],
    clean: [
      "static int finish(int n) { if (n) return -1; return 0; }\n\nfinish(x) < 0",
      "static int stub(int n) { return 0; }\n\nstub(x) < 0",
      "static int pass(int n) { if (n) return n; return 0; }\n\npass(x) < 0",
      "static int found(int n) { if (!n) return 0; return 1; }\n\nfound(x) < 0",
    ],
  },
  check(site) {
    const { leaves } = site;
    const isKnownCallee: Sign = (tokens, token) =>
      isCallee(tokens, token) && knownResults(tokens.word(token), site) !== undefined;
    for (const { test } of site.condition.kind === "assert" ? [] : leaves) {
      const { subject, operator, bound } = relationOf({ test, truth: true });
      const value = bound && isLiteral(bound) ? site.scope.valueOf(bound) : undefined;
      const call =
        value === undefined || (value === 0n && (operator === "==" || operator === "!="))
          ? undefined
          : valueBehind(site, subject, isKnownCallee);
      if (call?.kind !== "call" || call.callee.kind !== "name") continue;
      const known = knownResults(call.callee.name, site);
      if (!known || (known.results.includes("negative") && value! < 0n)) continue;
      const outcomes = new Set(
        known.results.map((result) => compare(result === "negative" ? -1n : BigInt(result), operator, value!)),
      );
      const type = site.scope.typeOf(subject);
      if (outcomes.size > 1 || (type && (type.kind !== "integer" || !type.signed))) continue;
      const results = known.results.map((result) => (result === "negative" ? "a negative error" : result));
      // A caller may test each outcome in turn, and one more to be safe.
      const isTestedAgain = subject.kind === "name" && isAmongTests(subject, site);
      return {
        at: test,
        confidence: leaves.length > 1 || isTestedAgain ? 0.5 : 0.86,
        headline: `${quote(`${call.callee.name}()`)} returns only ${results.slice(0, -1).join(", ")} or ${results.at(-1)}, so ${quote(test)} is always ${outcomes.has(true)}.`,
        ...(known.example && { example: known.example }),
      };
    }
    return undefined;
  },
};

function knownResults(
  name: string,
  { file, knowledge, scope }: Site,
): { results: string[]; example?: Place } | undefined {
  const own = file.functionsNamed(name);
  const stored =
    own.length > 0 || scope.isCpp
      ? []
      : knowledge.lookup(Key.returns + name).filter((tally) => tally.scope === "repository");
  const values =
    own.length > 0 ? own.map((extent) => resultsOf(file.tokens, extent)) : stored.map(({ value }) => value);
  const only = values[0] ?? ANY_RESULT;
  if (only === ANY_RESULT || values.some((value) => value !== only) || own.some(({ owner }) => owner !== ""))
    return undefined;
  // In another top folder, it may be another program's function of the same name.
  const topFolder = (path = ""): string => path.slice(0, path.indexOf("/") + 1);
  if (stored.some(({ example }) => topFolder(example?.path) !== topFolder(file.path))) return undefined;
  if (scope.names.definitionsOf(name).some(({ kind }) => kind !== "declaration")) return undefined;
  return { results: only.split(" "), ...(stored[0]?.example && { example: stored[0].example }) };
}

function isAmongTests(variable: Expression, { body, statement }: Site): boolean {
  if (!statement) return false;
  return (
    earlierLinkOf(statement) !== undefined || testsName(body!, statement.children[1] ?? nextOf(statement), variable)
  );
}
