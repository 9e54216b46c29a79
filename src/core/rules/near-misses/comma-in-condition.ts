import { isRepeatable } from "../../meaning/effects.js";
import { isBinary, isTest } from "../../syntax/forms.js";
import { graded, on, quote, type Rule } from "../rule.js";

export const commaInCondition: Rule = {
  name: "comma-in-condition",
  summary: "A comma throws away a test or a result.",
  why: "Only the last operand of the comma operator is tested.",
  evidence: "near miss",
  examples: {
    flagged: ["for (; i < n, j < m; i++) act();", "remove_item(list), count(list)", "equal(a), b"],
    clean: [
      "c = next(), c != 0",
      "errno = 0, parse(s)",
      "advance(&p), *p",
      "while (skip(s), more(s)) act();",
      "if (ui::Ref r{item, QUERY}) act(r);",
      "std::erase(0, i+n>(int)size ? size : n);",
    ],
  },
  checkPart: on([","], (part, site) => {
    if (!site.isTested(part)) return undefined;
    const dropped = isBinary(part.left, ",") ? part.left.right : part.left;
    if (dropped.kind === "cast" || (dropped.kind === "call" && part.parens > 0)) return undefined;
    const isUseless = isTest(dropped)
      ? (dropped.kind === "binary" && !isBinary(dropped, "&&", "||")) || isRepeatable(site.scope, dropped)
      : isRepeatable(site.scope, dropped);
    // A call before a comma is how a loop repeats a step; an `if` could have had it as a statement.
    const isStrayCall =
      dropped.kind === "call" && part === site.root && site.condition.kind === "if" && !isTest(part.right);
    const isPrepared = dropped.kind === "call" && dropped.args.some((argument) => argument.kind === "unary");
    const inFunction = site.body !== undefined && !site.body.tokens.is(site.condition.keyword - 1, "else");
    if (!isUseless && !(isStrayCall && !isPrepared && inFunction)) return undefined;
    return {
      at: part,
      confidence: graded([!isUseless, 0.85], [site.body, 0.95], 0.6),
      headline: `The comma throws away ${isTest(dropped) ? "the test" : "the value of"} ${quote(dropped)}.`,
      consequence: `Only ${quote(part.right)} is tested.`,
    };
  }),
};
