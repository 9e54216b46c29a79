import { comparators, isComparison } from "../../syntax/forms.js";
import { on, quote, type Rule } from "../rule.js";

export const stackedCasts: Rule = {
  name: "stacked-casts",
  summary: "Casts are piled up, or the two sides of a comparison are cast to different types.",
  why: "The reader has to work out which conversion decides the outcome.",
  evidence: "debt",
  ceiling: 0.2,
  examples: {
    flagged: ["(int)(long)(char)x > 0", "(int)a < (unsigned)b"],
    clean: ["(int)a < (int)b", "(int)(intptr_t)p > 0"],
  },
  checkPart: on(["cast", ...comparators], (part) => {
    if (part.kind === "cast" && part.operand.kind === "cast" && part.operand.operand.kind === "cast")
      return { at: part, confidence: 0.15, headline: `${quote(part)} converts its value three times.` };
    if (!isComparison(part) || part.left.kind !== "cast" || part.right.kind !== "cast") return undefined;
    const [one, other] = [part.left.type, part.right.type];
    if (one.kind !== "named" || other.kind !== "named" || one.name === other.name) return undefined;
    return {
      at: part,
      confidence: 0.2,
      headline: `One side is cast to ${quote(one.name)} and the other to ${quote(other.name)}.`,
    };
  }),
};
