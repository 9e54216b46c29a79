import { canHoldTogether } from "../../meaning/logic.js";
import { isJunction } from "../../syntax/forms.js";
import { type Relation, relationOf } from "../../syntax/outcomes.js";
import { isSame } from "../../syntax/tree.js";
import { swappedWord } from "../../syntax/words.js";
import { graded, quote, type Rule } from "../rule.js";

export const deadOperand: Rule = {
  name: "dead-operand",
  summary: "One test in a condition never changes its outcome.",
  why: "Another test already covers it, which often means that an operator is the wrong way round.",
  evidence: "proof",
  examples: {
    flagged: ["irq <= FIRST_IRQ && irq <= LAST_IRQ"],
    clean: ["n < MAX_A && n < MAX_B", "c && c != '\\n'", "!a || (a && b)", "c && c == 'x'", "n > 0 && n > 4"],
  },
  check(site) {
    for (const { junction, operands } of site.chains) {
      if (operands.length > 12 || junction.tokens.crossesDirective(junction.first, junction.last)) continue;
      const truth = junction.operator === "&&";
      for (const dead of operands) {
        for (const cover of operands) {
          if (cover === dead || isSame(cover, dead)) continue;
          const [covering, covered] = [cover, dead].map((test) => relationOf({ test, truth }));
          const isMixed =
            covering!.operator === "==" && covered!.operator === "!=" && covering!.bound && covered!.bound;

          if (!isJunction(dead) && !isSame(covering!.subject, covered!.subject)) continue;
          if (isOneSided(covering!, covered!))
            return {
              at: junction,
              confidence: 0.9,
              headline: "Both ends of this range are tested from the same side.",
              consequence: `One of ${quote(cover)} and ${quote(dead)} is the wrong way round.`,
            };
          if (Math.abs(operands.indexOf(cover) - operands.indexOf(dead)) > 1) continue;
          const pair = cover.first < dead.first ? [cover, dead] : [dead, cover];
          const outcomes = pair.map((test) => ({ test, truth: test === dead ? !truth : truth }));
          if (canHoldTogether(site.scope, outcomes, isMixed ? "distinct" : "free")) continue;
          // `c != 0 && c == 'x'` and `n > 0 && n > 4` are cautious, not wrong.
          const isCautious =
            covered!.bound === undefined ||
            /^(?:0|-1|NULL|nullptr|EOF|'\\0')$/.test(dead.tokens.spell(covered!.bound.first, covered!.bound.last));
          return {
            at: dead,
            confidence: graded([isMixed && !isCautious, truth ? 0.4 : 0.6], [isJunction(dead), 0.55], 0.3),
            headline: `${quote(dead)} never changes the outcome.`,
            consequence: truth
              ? `It holds whenever ${quote(cover)} does.`
              : `Whenever it holds, so does ${quote(cover)}.`,
          };
        }
      }
    }
    return undefined;
  },
};

/** `n <= FIRST_IRQ && n <= LAST_IRQ`, whatever their values. */
function isOneSided(low: Relation, high: Relation): boolean {
  if (low.bound?.kind !== "name" || high.bound?.kind !== "name" || !isSame(low.subject, high.subject)) return false;
  if (!/^[<>]/.test(low.operator) || low.operator[0] !== high.operator[0]) return false;
  return /^(?:MIN,MAX|FIRST,LAST)$/.test(swappedWord(low.bound.name, high.bound.name)?.join() ?? "");
}
