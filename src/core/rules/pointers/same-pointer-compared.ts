import { statementsOf } from "../../flow/branches.js";
import { isBinary, isJunction } from "../../syntax/forms.js";
import { isSame } from "../../syntax/tree.js";
import { quote, type Rule } from "../rule.js";
import { expectsFaults } from "./wording.js";

export const samePointerCompared: Rule = {
  name: "same-pointer-compared",
  summary: "Two names that must hold the same pointer are compared.",
  why: "One was copied from the other and neither has changed, so the test has only one outcome.",
  evidence: "proof",
  examples: {
    flagged: [
      "void f(char *p) { char *start = p; skip_blanks(p); if (p == start) fail(); }",
      "void f(char *p) { char *a = p; char *b = p; if (a != b) fail(); }",
    ],
    clean: [
      "void f(char *p) { char *start = p; skip_blanks(&p); if (p == start) fail(); }",
      "void f(char *p) { char *start = p; while (*p) { if (p == start) mark(); p++; } }",
      "void f(char *p) { char *start = p; char **cursor = &p; ++*cursor; if (p == start) fail(); }",
      "void f(char *p) { char *start = p; SKIP_BLANKS(p); if (p == start) fail(); }",
      "void f(char *p, int n) { char *start = p; if (n && p == start) mark(); }",
      "void f(char *p) { char *start = p; use(p); if (p != start) abort(); }",
      "void f(char *p) { char *start = p; use(p); assert(p == start); }",
    ],
  },
  checkFault(fault, site) {
    const { condition } = site;
    // An assertion is meant to hold.
    if (fault.kind !== "same pointer" || condition.kind === "assert" || condition.kind === "statement")
      return undefined;
    const { at } = fault;
    const [branch] = statementsOf(site.statement?.children[0]);
    const isAssertion = at.operator === "!=" && branch !== undefined && at.tokens.is(branch.first, "abort");
    if (isAssertion || expectsFaults.test(at.tokens.text)) return undefined;
    // An operand that never decides anything does no harm.
    const parent = site.parts.find(
      (part) => isJunction(part) && [part.left, part.right].some((side) => isSame(side, at)),
    );
    const isIdle = parent !== undefined && isBinary(parent, at.operator === "==" ? "&&" : "||");
    return {
      at,
      confidence: isIdle ? 0.6 : 0.88,
      headline: `${quote(at.left)} and ${quote(at.right)} always hold the same pointer here.`,
      consequence: `Neither has changed since it was copied, so ${quote(at)} is always ${at.operator === "=="}.`,
    };
  },
};
