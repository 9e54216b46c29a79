import type { Site } from "../../judging/site.js";
import { hasLooseMacro } from "../../meaning/loose-macros.js";
import { isBinary } from "../../syntax/forms.js";
import { grouping, rewrite } from "../../syntax/rewrite.js";
import { type Expression, textOf } from "../../syntax/tree.js";
import { quote, type Report, type Rule } from "../rule.js";

/** Inner operators whose precedence over the outer one readers have to look up. */
const obscure: Record<string, string[]> = {
  "||": ["&&"],
  "|": ["&", "^", "+", "-"],
  "&": ["+", "-"],
  "^": ["&", "+", "-"],
  "<<": ["+", "-"],
  ">>": ["+", "-"],
};

export const unclearGrouping: Rule = {
  name: "unclear-grouping",
  summary: "Too few parentheses, or too many, hide how a condition groups.",
  why: "Few readers remember that `+` binds tighter than `<<`, or count three closing parentheses right.",
  evidence: "debt",
  ceiling: 0.25,
  examples: {
    flagged: ["x < 1 << n - 1", "a && b || c", "(((ready))) && more"],
    clean: ["x < 1 << (n - 1)", "(a && b) || c"],
  },
  check(site) {
    const reports = site.parts.flatMap((part) => unclearAt(part, site) ?? []);
    return reports.find(({ fix }) => fix) ?? reports[0];
  },
};

function unclearAt(part: Expression, { root, scope }: Site): Report | undefined {
  if (part.parens > 1 && part !== root && part.kind !== "assignment")
    return {
      at: part,
      confidence: 0.15,
      headline: `${quote(part)} has ${part.parens} pairs of parentheses, where one would do.`,
    };
  if (part.kind !== "binary" || !obscure[part.operator]) return undefined;
  const inner = [part.left, part.right].find((side) => side.parens === 0 && isBinary(side, ...obscure[part.operator]!));
  if (!inner || hasLooseMacro(scope, part)) return undefined;
  return {
    at: part,
    confidence: 0.25,
    headline: `This groups as ${quote(`(${textOf(inner)})`)}, which parentheses would show.`,
    fix: rewrite(part, ...grouping(inner, inner)),
    equivalent: true,
  };
}
