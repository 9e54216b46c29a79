import { isTruthValued } from "../../meaning/truth.js";
import { isComparison } from "../../syntax/forms.js";
import { grouping, rewrite } from "../../syntax/rewrite.js";
import { textOf } from "../../syntax/tree.js";
import { on, quote, type Rule } from "../rule.js";

const holdsResult = /^(?:r|n|rc|rv|ret\w*|res(?:ult)?|err\w*|status|\w*fd|\w*len|\w*size|count|pid|ch?)$/i;

export const assignmentPrecedence: Rule = {
  name: "assignment-precedence",
  summary: "A variable gets the outcome of a comparison instead of the value compared.",
  why: "A comparison binds tighter than `=`, so the variable is only ever 0 or 1 and the result of the call is lost.",
  evidence: "near miss",
  examples: {
    flagged: ["fd = dup(0) < 0", "(err = lock(m) > 0)"],
    clean: ["(fd = dup(0)) < 0", "(full = n > cap)", "(found = find(k) != 0)", "(err = (lock(m) > 0))"],
  },
  checkPart: on(["assignment"], (part, site) => {
    if (part.operator !== "=" || !site.isTested(part)) return undefined;
    const { left, right } = part;
    if (!isComparison(right) || right.parens > 0 || right.left.kind !== "call") return undefined;
    if (isTruthValued(site.scope, left)) return undefined;
    const name = left.tokens.word(left.last);
    // `ret = f() == 0` may well mean "it worked".
    const isLikely =
      (holdsResult.test(name) && right.operator !== "==") ||
      textOf(right.right) === "-1" ||
      site.scope.typeOf(left)?.kind === "pointer";
    return {
      at: part,
      confidence: isLikely ? 0.92 : 0.55,
      headline: `${quote(left)} gets the outcome of the comparison, not the result of ${quote(right.left)}.`,
      consequence: `\`${right.operator}\` binds tighter than \`=\`, so it is only ever 0 or 1.`,
      fix: rewrite(part, ...grouping(left, right.left)),
    };
  }),
};
