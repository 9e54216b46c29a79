import { isRepeatable } from "../../meaning/effects.js";
import { isTestPath } from "../../source/exclusions.js";
import { comparators, isBinary, isComparison, isEquality, lastNameOf } from "../../syntax/forms.js";
import { type Expression, isSame } from "../../syntax/tree.js";
import { graded, on, quote, type Rule } from "../rule.js";

export const selfComparison: Rule = {
  name: "self-comparison",
  summary: "A value is compared with itself.",
  why: "The outcome is the same for every input; one side names the wrong variable.",
  evidence: "proof",
  examples: {
    flagged: ["a->id == a->id", "a1 >= a1", "!strcmp(a->name, a->name)", "int n = get();\nif (n != n) act();"],
    clean: [
      "x != x",
      "double d = get();\nif (d == d) act();",
      "next(p) == next(p)",
      "LIMIT == LIMIT",
      "std::string s;\nassert(s == s);",
    ],
  },
  checkPart: on([...comparators, "-", "^", "call"], (part, site) => {
    const { scope, condition } = site;
    const pair = comparedPair(part);
    if (!pair || !isSame(...pair) || scope.isConstant(pair[0]) || !isRepeatable(scope, pair[0])) return undefined;
    if (part.tokens.crossesDirective(part.first, part.last)) return undefined;
    const [value] = pair;
    const type = scope.typeOf(value);
    // `x != x` is the test for NaN, and a test of an operator compares an object with itself.
    const isNotFloat = type
      ? type.kind !== "float"
      : /id$|name|item|type|index|count|len|ptr|subject|kind|size|flags/i.test(lastNameOf(value) ?? "");
    const mayTestNaN =
      isEquality(part) &&
      (!isNotFloat || (type?.kind === "record" && !/string/i.test(type.name)) || site.body?.extent.generic);
    const mayTestOperator =
      condition.kind === "assert" ||
      (condition.kind === "assignment" && part === site.root) ||
      isTestPath(site.file.path);
    if (type?.kind === "float" && part.kind === "binary" && part.operator !== "<" && part.operator !== ">")
      return undefined;
    return {
      at: part,
      confidence: graded(
        [mayTestOperator || !site.body || (value.parens > 0 && isBinary(part, "-")), 0.3],
        [mayTestNaN, 0.5],
        0.96,
      ),
      headline: `${quote(value)} is ${isBinary(part, "-", "^") ? "cancelled by" : "compared with"} itself.`,
      consequence: "The outcome never changes; one side probably names the wrong value.",
    };
  }),
};

function comparedPair(part: Expression): [Expression, Expression] | undefined {
  if (isComparison(part) || isBinary(part, "-", "^")) return [part.left, part.right];
  if (part.kind !== "call" || part.args.length < 2 || part.args.length > 3) return undefined;
  const name = lastNameOf(part.callee) ?? "";
  return /cmpi?$/.test(name) || (part.args.length === 2 && /^(?:\w+_)?(?:equals?|eq)$/.test(name))
    ? [part.args[0]!, part.args[1]!]
    : undefined;
}
