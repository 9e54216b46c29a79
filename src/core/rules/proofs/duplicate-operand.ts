import { isRepeatable } from "../../meaning/effects.js";
import { accessesBy } from "../../syntax/accesses.js";
import { isBinary, junctions, looksConstant, operandsOf } from "../../syntax/forms.js";
import { assignedOrSelf } from "../../syntax/outcomes.js";
import { type Expression, isSame, keyOf, partsOf } from "../../syntax/tree.js";
import { graded, on, quote, type Rule } from "../rule.js";

export const duplicateOperand: Rule = {
  name: "duplicate-operand",
  summary: "The same test or flag stands twice.",
  why: "The second adds nothing, and usually stands where a different one was meant.",
  evidence: "proof",
  examples: {
    flagged: ["w < 0 || w < 0", "!is_valid(a) || !is_valid(a)", "a && b && a", "mode & (READ | WRITE | READ)"],
    clean: [
      "getc(f) == 0 && getc(f) == 0",
      "*p++ && *p++",
      "n && refill(&n) && n",
      "e == EAGAIN || e == EWOULDBLOCK",
      "volatile int v = get();\nif (v && v) act();",
      "grow_size(n, 2, &n) || grow_size(n, 2, &n)",
      "big::number r;\nif (is_number(x, r) && r == 0 && is_number(y, r) && r == 0) act();",
      "(a & mask) & (b & mask)",
    ],
  },
  checkPart: on([...junctions, "|", "&"], (part, site) => {
    const parent = site.parentOf(part);
    if (parent && isBinary(parent, part.operator)) return undefined;
    const operands = operandsOf(part, part.operator);
    const seen = new Map<string, number>();
    for (const [index, operand] of operands.entries()) {
      // `(hit = near(a)) || near(a)`
      const key = keyOf(operand.kind === "assignment" && operand.right.kind === "call" ? operand.right : operand);
      const earlier = seen.get(key);
      seen.set(key, index);
      if (
        earlier === undefined ||
        operand.kind === "number" ||
        operand.tokens.crossesDirective(operands[earlier]!.first, operand.last)
      )
        continue;
      // Each of two values may get the same mask.
      if (part.operator === "&" && site.parentOf(operand)!.parens > 0 && site.parentOf(operand) !== part) continue;
      const between = operands.slice(earlier + 1, index);
      const isSure = [operand, ...between].every((each) => isRepeatable(site.scope, each));
      if (!isSure && (between.length > 0 || !asksTwice(operand) || assignedOrSelf(operand) !== operand)) continue;
      // `(p && p->a) && (p && p->b)`
      const next = operands[index + 1];
      const isOwnGuard =
        next !== undefined &&
        partsOf(next)
          .flatMap(accessesBy)
          .some(({ pointer }) => isSame(pointer, operand));
      return {
        at: operand,
        confidence: graded(
          [!isSure && operands[earlier]!.kind === "assignment", 0.85],
          [!isSure, 0.4],
          [isOwnGuard, 0.5],
          [looksConstant(operand), 0.85],
          0.95,
        ),
        headline: `${quote(operand)} stands twice in this ${part.operator.length === 2 ? "condition" : "mask"}.`,
        consequence: "The second adds nothing; another may have been meant.",
      };
    }
    return undefined;
  }),
};

/** A call with arguments and nothing else that could change. */
function asksTwice(operand: Expression): boolean {
  const parts = partsOf(operand);
  return (
    parts.every(({ kind }) => kind !== "update" && kind !== "assignment") &&
    parts.some((part) => part.kind === "call" && part.args.length > 1)
  );
}
