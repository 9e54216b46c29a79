import { junctions, operandsOf } from "../../syntax/forms.js";
import { relationOf } from "../../syntax/outcomes.js";
import { withOperator } from "../../syntax/rewrite.js";
import { isSame, textOf } from "../../syntax/tree.js";
import { on, quote, type Rule } from "../rule.js";

const ranges = new Set(["'0''9'", "'a''z'", "'A''Z'", "'a''f'", "'A''F'", "'0''7'"]);

export const characterRange: Rule = {
  name: "character-range",
  summary: "A range of digits or letters leaves out its first or last one.",
  why: "`c < '9'` rejects `9`, and `c > 'a'` rejects `a`.",
  evidence: "near miss",
  examples: {
    flagged: ["c >= '0' && c < '9'", "*s < '0' || '9' <= *s", "c > 'a' && c <= 'z'"],
    clean: ["c >= '0' && c <= '9'", "*s < '0' || '9' < *s", "c > '0' && c <= '9'"],
  },
  checkPart: on(junctions, (part) => {
    const tests = [operandsOf(part.left, part.operator).at(-1)!, part.right];
    if (!tests.every((test) => test.kind === "binary" && (test.left.kind === "char" || test.right.kind === "char")))
      return undefined;
    // Seen from inside the range.
    const ends = tests.map((test) => ({ test, ...relationOf({ test, truth: part.operator === "&&" }) }));
    const [low, high] = [">", "<"].map((sign) => ends.find(({ operator, bound }) => bound && operator[0] === sign));
    if (!low || !high || !isSame(low.subject, high.subject) || !ranges.has(textOf(low.bound!) + textOf(high.bound!)))
      return undefined;
    // Leaving out `0` is how a number's first digit is tested.
    const open = [high, low].find(({ operator, bound }) => operator.length === 1 && textOf(bound!) !== "'0'");
    if (open?.test.kind !== "binary") return undefined;
    const { operator } = open.test;
    return {
      at: open.test,
      confidence: 0.9,
      headline: `This leaves ${quote(open.bound!)} itself out of the range ${quote(low.bound!)} to ${quote(high.bound!)}.`,
      fix: withOperator(open.test, operator.endsWith("=") ? operator[0]! : `${operator}=`),
    };
  }),
};
