import { equalities } from "../../syntax/forms.js";
import { textOf } from "../../syntax/tree.js";
import { on, quote, type Rule } from "../rule.js";

const notANumber = /^(?:NAN|(?:std::)?numeric_limits<[\w ]+>::quiet_NaN\(\))$/;

export const nanEquality: Rule = {
  name: "nan-equality",
  summary: "A value is compared with NaN.",
  why: "NaN equals nothing, not even itself.",
  evidence: "proof",
  examples: {
    flagged: ["x == NAN", "NAN != x"],
    clean: ["x == 0.0", "x == HUGE_VAL", "!(x > 0)", "enum { NAN = 3 };\n\nkind == NAN"],
  },
  checkPart: on(equalities, (part, site) => {
    const isNaN = (side: typeof part.left): boolean =>
      (side.kind === "name" || side.kind === "call") && notANumber.test(textOf(side));
    const [value, nan] = isNaN(part.left) ? [part.right, part.left] : [part.left, part.right];
    if (!isNaN(nan) || site.scope.valueOf(nan) !== undefined) return undefined;
    return {
      at: part,
      confidence: site.condition.kind === "assert" ? 0.6 : 0.96,
      headline: `Nothing equals NaN, so ${quote(part)} is always ${part.operator === "!="}.`,
      fix: `${part.operator === "!=" ? "!" : ""}${site.isCpp ? "std::" : ""}isnan(${textOf(value)})`,
    };
  }),
};
