import { statementsOf } from "../../flow/branches.js";
import { storeOf } from "../../flow/stores.js";
import { isBinary, looksConstant } from "../../syntax/forms.js";
import { withOperator } from "../../syntax/rewrite.js";
import { type Expression, isSame } from "../../syntax/tree.js";
import { quote, type Rule } from "../rule.js";

export const partialUpdate: Rule = {
  name: "partial-update",
  summary: "Two values are updated only when both have changed.",
  why: "`w != oldW && h != oldH` is false when just one of them differs, so that change is missed.",
  evidence: "near miss",
  examples: {
    flagged: ["if (w != s->width && h != s->height) { s->width = w; s->height = h; }"],
    clean: [
      "if (w != s->width || h != s->height) { s->width = w; s->height = h; }",
      "if (w != s->width && w != 0) s->width = w;",
    ],
  },
  check({ root, condition, body, statement }) {
    if (condition.kind !== "if" || !isBinary(root, "&&") || !isBinary(root.left, "!=") || !isBinary(root.right, "!="))
      return undefined;
    const stores = statementsOf(statement?.children[0]).flatMap((each) => storeOf(body!, each) ?? []);
    const [first, second] = [root.left, root.right].map(({ left, right }) => {
      const joins = (one: Expression, other: Expression): boolean => isSame(one, left) && isSame(other, right);
      return stores.find(({ target, value }) => joins(target, value) || joins(value, target));
    });
    if (!first || !second || isSame(first.value, second.value) || isSame(first.target, second.target)) return undefined;
    if (looksConstant(first.value) || looksConstant(second.value)) return undefined;
    return {
      at: root,
      confidence: 0.88,
      headline: `${quote(first.target)} and ${quote(second.target)} are updated only when both have changed.`,
      consequence: "A change to one alone is missed.",
      fix: withOperator(root, "||"),
    };
  },
};
