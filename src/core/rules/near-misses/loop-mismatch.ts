import { mayChange } from "../../flow/writes.js";
import { isComparison, isEquality, isZero, looksConstant } from "../../syntax/forms.js";
import { T } from "../../syntax/token-kinds.js";
import { isSame, partsOf } from "../../syntax/tree.js";
import { quote, type Rule } from "../rule.js";

export const loopMismatch: Rule = {
  name: "loop-mismatch",
  summary: "A `for` loop tests another variable than it steps, or steps away from its bound.",
  why: "Such a loop never runs, or never ends.",
  evidence: "near miss",
  examples: {
    flagged: [
      "int i = 0, j;\nfor (j = 0; i < 8; j++) act(j);",
      "int i;\nfor (i = 9; i > 0; i++) act(i);",
      "int i;\nfor (i = 0; i > n; i++) act(i);",
    ],
    clean: [
      "int i = 0, j;\nfor (j = 0; i < 8; j++) i += j;",
      "size_t i;\nfor (i = n - 1; i < n; i--) act(i);",
      "int i;\nfor (i = 9; i > 0; i--) act(i);",
    ],
  },
  check(site) {
    const { root, condition, scope, body } = site;
    if (condition.kind !== "for" || !body || !isComparison(root) || isEquality(root) || root.left.kind !== "name")
      return undefined;
    const loop = site.statement!;
    const { step, start } = loop.kind === "for" ? body.clausesOf(loop) : { step: undefined, start: undefined };
    if (step?.kind !== "update" || step.operand.kind !== "name" || !loop.children[0]) return undefined;
    const [counter, tested] = [step.operand, root.left];
    const inside: [number, number] = [loop.children[0].first, loop.last];

    if (!partsOf(root).some((part) => isSame(part, counter))) {
      const isFixed =
        scope.localOf(tested) && !mayChange(scope, looksConstant(root.right) ? tested : root, [inside], true);
      if (
        !isFixed ||
        body.escapes(tested.name) ||
        partsOf(root).some(({ kind }) => kind === "call" || kind === "update")
      )
        return undefined;
      let mayLeave = false;
      for (let token = inside[0]; token <= inside[1]; token++)
        mayLeave ||= body.tokens.kind(token) >= T.Return && body.tokens.kind(token) <= T.Break;
      return {
        at: root,
        confidence: mayLeave ? 0.7 : 0.93,
        headline: `This loop steps ${quote(counter)} but tests ${quote(tested)}, which does not change in it.`,
      };
    }
    const isUp = step.operator === "++";
    if (!isSame(tested, counter) || isUp === root.operator.startsWith("<") || mayChange(scope, root, [inside], true))
      return undefined;
    // An unsigned counter may be meant to wrap round.
    const type = scope.typeOf(counter);
    const first = start?.kind === "assignment" ? start.right : body.declarationsOf(loop)[0]?.initial;
    const startsAtZero = first !== undefined && isZero(first);
    if (!startsAtZero && (type?.kind !== "integer" || !type.signed || type.leastBits < 32)) return undefined;
    return {
      at: root,
      confidence: isUp && startsAtZero && isZero(root.right) ? 0.4 : 0.88,
      headline: `${quote(step)} moves ${quote(counter)} away from the bound ${quote(root.right)}.`,
      consequence: "The loop never runs, or runs until the counter overflows.",
    };
  },
};
