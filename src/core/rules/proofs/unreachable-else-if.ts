import { earlierLinkOf } from "../../flow/branches.js";
import { isRepeatable } from "../../meaning/effects.js";
import { canHoldTogether } from "../../meaning/logic.js";
import { isJunction, looksConstant, operandsOf, withoutHints } from "../../syntax/forms.js";
import { T } from "../../syntax/token-kinds.js";
import { type Expression, isSame } from "../../syntax/tree.js";
import { quote, type Rule } from "../rule.js";

const longestChain = 100;

export const unreachableElseIf: Rule = {
  name: "unreachable-else-if",
  summary: "An `else if` can never be taken.",
  why: "An earlier test in the chain already catches every case that it would.",
  evidence: "proof",
  examples: {
    flagged: [
      "if (n > 1) f(); else if (n > 5) g();",
      "if (t == A) f(); else if (t == B) g(); else if (t == A) h();",
      'if (!strcmp(s, "a")) f(); else if (!strcmp(s, "a")) g();',
    ],
    clean: [
      "if (n > 5) f(); else if (n > 1) g();",
      "if (lock(m)) f(); else if (lock(m)) g();",
      "if (n == SIZE_A) f(); else if (n == SIZE_B) g();",
      "if (!p) f(); else if (load(&p)) g(); else if (!p) h();",
      "if (auto s = first(); is_file(s)) f(); else if (auto s = second(); is_file(s)) g();",
    ],
  },
  check(site) {
    const { root, condition, scope, body } = site;
    const { tokens } = condition;
    if (condition.kind !== "if" || !tokens.is(condition.keyword - 1, "else") || !body) return undefined;
    // `0 && …` switches a branch off on purpose.
    if (operandsOf(root, "&&").some(looksConstant)) return undefined;
    const earlier: Expression[] = [];
    for (
      let link = site.statement!, before;
      (before = earlierLinkOf(link)) && earlier.length < longestChain;
      link = before
    ) {
      // An initialiser may declare the same name anew.
      if (tokens.find(T.Semicolon, link.header + 1, tokens.partner(link.header) - 1) >= 0) break;
      const test = body.expressionOf(before);
      if (!test || tokens.crossesDirective(before.first, root.first)) break;
      earlier.push(test);
    }
    const covers = (test: Expression, own: Expression): boolean =>
      !canHoldTogether(
        scope,
        [
          { test, truth: false },
          { test: own, truth: true },
        ],
        "free",
      ) && canHoldTogether(scope, [{ test: own, truth: true }], "free");
    const plain = withoutHints(root);
    const alternatives = isJunction(plain) ? operandsOf(plain, "||") : [];
    for (const own of new Set([root, ...alternatives])) {
      const at = earlier.findIndex((test) => covers(test, own));
      const cover = earlier[at];
      if (!cover || ![root, ...earlier.slice(0, at + 1)].every((test) => isRepeatable(scope, test))) continue;
      const isWhole = own === root;
      return {
        at: own,
        confidence: isWhole ? 0.95 : 0.75,
        headline: isWhole ? "This branch can never be taken." : `${quote(own)} can never be true here.`,
        consequence: isSame(cover, own)
          ? `Line ${site.lineOf(cover)} makes the same test.`
          : `Whenever it would hold, ${quote(cover)} on line ${site.lineOf(cover)} holds first.`,
      };
    }
    return undefined;
  },
};
