import { isUnary } from "../../syntax/forms.js";
import type { Expression } from "../../syntax/tree.js";
import { on, type Rule } from "../rule.js";

export const workInCondition: Rule = {
  name: "work-in-condition",
  summary: "A C++ condition allocates, throws, or holds a long lambda.",
  why: "A condition is read as a question; statements within it are easy to miss.",
  evidence: "debt",
  ceiling: 0.1,
  examples: {
    flagged: ["auto n = 1;\nif (n && store(new Item(n))) act();"],
    clean: ["std::any_of(v.begin(), v.end(), [](int n) { return n > 0; })"],
  },
  checkPart: on(["new", "unary", "opaque"], (part, { condition, isCpp }) => {
    if (!isCpp || (condition.kind !== "if" && condition.kind !== "while") || condition.declares) return undefined;
    const what = workIn(part);
    return what
      ? {
          at: part,
          confidence: 0.1,
          headline: `This condition ${what}, which a statement before it would show better.`,
        }
      : undefined;
  }),
};

function workIn(part: Expression): string | undefined {
  if (part.kind === "new") return "allocates";
  if (isUnary(part, "throw")) return "throws";
  const isLambda = part.kind === "opaque" && part.tokens.is(part.first, "[");
  return isLambda && part.last - part.first > 80 ? "holds a long lambda" : undefined;
}
