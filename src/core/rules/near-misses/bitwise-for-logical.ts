import { isTruthValued } from "../../meaning/truth.js";
import { accessesBy } from "../../syntax/accesses.js";
import { isBinary, isUnary, isTest } from "../../syntax/forms.js";
import { zeroTestOf } from "../../syntax/outcomes.js";
import { withOperator } from "../../syntax/rewrite.js";
import { type Expression, isSame, partsOf, textOf } from "../../syntax/tree.js";
import { on, quote, type Rule } from "../rule.js";

export const bitwiseForLogical: Rule = {
  name: "bitwise-for-logical",
  summary: "`&`, `|` or `~` stands where `&&`, `||` or `!` was meant.",
  why: "`&` and `|` run both sides, in any order, so the first cannot guard the second; and `~` makes neither 0 nor 1 false.",
  evidence: "near miss",
  examples: {
    flagged: ["(p != NULL) & (p->n > 0)", "is_number(text, &value) & value.is_zero()", "~(a < b)"],
    clean: ["(a < b) & (c < d)", "step(a) | step(b)", "~word", "~flags & MASK"],
  },
  checkPart: on(["unary", "&", "|"], (part, site) => {
    const { scope } = site;
    if (
      isUnary(part, "~") &&
      site.isTested(part) &&
      (isTest(part.operand) || scope.typeOf(part.operand)?.kind === "bool")
    ) {
      const consequence = "`~` turns 0 into -1 and 1 into -2.";
      return {
        at: part,
        confidence: 0.96,
        headline: `${quote(part)} is always true.`,
        consequence,
        fix: `!${textOf(part).slice(1)}`,
      };
    }
    if (!isBinary(part, "&", "|") || !site.isTested(part)) return undefined;
    const { left, right, operator } = part;
    if (!isTruthValued(scope, right) || !isTruthValued(scope, left)) return undefined;
    const report = { at: part, fix: withOperator(part, operator + operator) };
    const guard = zeroTestOf({ test: left, truth: operator === "&" });
    if (
      guard &&
      !guard.isZero &&
      partsOf(right)
        .flatMap(accessesBy)
        .some(({ pointer }) => isSame(pointer, guard.subject))
    ) {
      const headline = `\`${operator}\` runs ${quote(right)} even when ${quote(guard.subject)} is null.`;
      return { ...report, confidence: 0.96, headline };
    }
    const filled =
      left.kind === "call" ? left.args.map((argument) => (isUnary(argument, "&") ? argument.operand : argument)) : [];
    const isRead = (argument: Expression): boolean =>
      argument.kind === "name" &&
      partsOf(right).some((each) => each.kind === "member" && each.operator === "." && isSame(each.object, argument));
    const shared = operator === "&" ? filled.find(isRead) : undefined;
    if (!shared) return { ...report, confidence: 0.2, headline: `\`${operator}\` joins two tests, and runs both.` };
    return {
      ...report,
      confidence: 0.86,
      headline: `\`&\` runs ${quote(right)} even when ${quote(left)} is false, and perhaps before it.`,
      consequence: `${quote(shared)} may not be set by then.`,
    };
  }),
};
