import { earlierTests, stillHolds } from "../../flow/guards.js";
import type { Site } from "../../judging/site.js";
import { isRepeatable } from "../../meaning/effects.js";
import { canHoldTogether, sharesSubject } from "../../meaning/logic.js";
import { looksConstant } from "../../syntax/forms.js";
import { relationOf, zeroTestOf } from "../../syntax/outcomes.js";
import { isSame } from "../../syntax/tree.js";
import { graded, quote, type Rule } from "../rule.js";

/** A long `else if` chain would otherwise cost the square of its length. */
const mostGuards = 16;
const nearStatements = 4;
const confidenceApart = 0.55;

export const settledByEarlierTest: Rule = {
  name: "settled-by-earlier-test",
  summary: "An earlier test has already decided this one.",
  why: "Its branch is dead code. Often it was meant to test something else, or an assignment before it is missing.",
  evidence: "proof",
  examples: {
    flagged: ["int w = get(), h = get();\nif (w > 80) return;\nif (w > 80) clip(h);"],
    clean: [
      "int n = get();\nif (!n) return;\nn = get();\nif (!n) return;",
      "if (!ready) { lock(); if (ready) act(); }",
      "int n = get(), *p = &n;\nif (!n) return;\n*p = 0;\nif (!n) act();",
      "int n = get();\nif (!n) return;\nagain:\nif (!n) act();",
      "int n = get();\nif (n) while (more()) { if (!n) break; n--; }",
      "union reg r = get();\nif (r.bits.n > 4) return;\nr.all = 0;\nif (r.bits.n > 4) act();",
    ],
  },
  check(site, floor) {
    const { root, condition, scope } = site;
    if (condition.kind !== "if" && condition.kind !== "ternary") return undefined;
    if (floor > confidenceApart && !hasCopyNearby(site)) return undefined;
    const guards = earlierTests(site, root)
      .filter(({ test }) => sharesSubject(test, root))
      .slice(-mostGuards)
      .filter((guard) => stillHolds(site, guard));
    if (guards.length === 0 || !isRepeatable(scope, root) || condition.tokens.crossesDirective(root.first, root.last))
      return undefined;
    for (const truth of [true, false]) {
      const outcome = { test: root, truth };
      const guard = guards.findLast((each) => !canHoldTogether(scope, [each, outcome], "free"));
      if (!guard || !canHoldTogether(scope, [outcome], "free") || looksConstant(relationOf(outcome).subject)) continue;
      const hasDeadCode = truth || condition.kind === "ternary" || site.statement!.children.length > 1;
      // Code that checks again, to be safe, is harmless. A copy of the test beside it was meant to differ.
      const { statement } = site;
      const isCopy =
        condition.kind === "if" &&
        isSame(scope.body!.expressionOf(guard.statement)!, root) &&
        guard.statement.parent === statement!.parent;
      const isNear = isCopy && statement!.position - guard.statement.position <= nearStatements && !zeroTestOf(outcome);
      return {
        at: root,
        confidence: graded([!hasDeadCode, 0.25], [isNear, 0.85], confidenceApart),
        headline: `${quote(root)} is always ${!truth} here.`,
        consequence: `Line ${site.lineOf(guard.test)} has already found ${quote(guard.test)} to be ${guard.truth}, and nothing has changed it since.`,
      };
    }
    return undefined;
  },
};

function hasCopyNearby({ root, statement, body }: Site): boolean {
  if (statement?.parent?.kind !== "block" || zeroTestOf({ test: root, truth: true })) return false;
  const nearby = statement.parent.children.slice(Math.max(0, statement.position - nearStatements), statement.position);
  return nearby.some((earlier) => {
    const test = earlier.kind === "if" ? body!.expressionOf(earlier) : undefined;
    return test !== undefined && isSame(test, root);
  });
}
