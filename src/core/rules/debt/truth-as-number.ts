import { isBinary, isTest } from "../../syntax/forms.js";
import { on, quote, type Rule } from "../rule.js";

export const truthAsNumber: Rule = {
  name: "truth-as-number",
  summary: "The outcome of a test is used in arithmetic.",
  why: "It works, as 0 or 1, but reads like a slip.",
  evidence: "debt",
  ceiling: 0.15,
  examples: { flagged: ["len + !done > cap"], clean: ["!a + !b > 1", "len + (done ? 0 : 1) > cap"] },
  checkPart: on(["+", "-", "*", "/", "<<"], (part) => {
    if (isTest(part.left) === isTest(part.right) || isBinary(part.left, "+")) return undefined;
    return {
      at: part,
      confidence: 0.15,
      headline: `${quote(isTest(part.left) ? part.left : part.right)} is used as the number 0 or 1.`,
    };
  }),
};
