import { isJunction, isTest } from "../../syntax/forms.js";
import { precedenceOf } from "../../syntax/precedence.js";
import { outerTextOf, textOf } from "../../syntax/tree.js";
import { on, quote, type Rule } from "../rule.js";

/** Regrouping these changes nothing. */
const associative = new Set(["+", "*", "&", "|", "^", "&&", "||"]);

export const macroPrecedence: Rule = {
  name: "macro-precedence",
  summary: "A macro without parentheses falls apart where it is used.",
  why: "A macro is pasted in as text, so an operator beside it may bind to its first or last operand alone.",
  evidence: "near miss",
  examples: {
    flagged: [
      "#define RW 1 | 2\n\nmode & RW",
      "#define BUSY(d) (d)->state == 2\n\n!BUSY(dev)",
      "#define SIZE 4 + 8\n\nlen < n * SIZE",
    ],
    clean: [
      "#define RW (1 | 2)\n\nmode & RW",
      "#define SIZE 4 + 8\n\nlen < SIZE",
      "#define KB 4 * 1024\n\nlen < n * KB",
    ],
  },
  checkPart: on(["name", "call"], (part, site) => {
    const name = part.kind === "call" ? part.callee : part;
    if (name.kind !== "name" || part.parens > 0 || !/^[A-Z_]/.test(name.name)) return undefined;
    const parent = site.parentOf(part);
    if (parent?.kind !== "binary" && parent?.kind !== "unary") return undefined;
    const macro = site.scope.macroOf(name);
    const body = macro?.body;
    if (!body || body.parens > 0 || (body.kind !== "binary" && body.kind !== "conditional")) return undefined;
    if ((macro.parameters !== undefined) !== (part.kind === "call")) return undefined;

    const isRight = parent.kind === "binary" && parent.right === part;
    if (precedenceOf(body) > precedenceOf(parent) - (isRight ? 0 : 1)) return undefined;
    if (
      precedenceOf(body) === precedenceOf(parent) &&
      associative.has(parent.operator) &&
      (parent.operator !== "*" || (body.kind === "binary" && body.operator === "*"))
    )
      return undefined;
    // `!(a == 0)` and `!a == 0` agree.
    const isHarmless =
      parent.operator === "!" && isTest(body) && !isJunction(body) && /^[!=]= 0$/.test(textOf(body).slice(-4));
    // So do `a && (b ? 1 : 0)` and `(a && b) ? 1 : 0`.
    const isTruth = isRight && isJunction(parent) && parent.operator === "&&" && /\? ?1 ?: ?0$/.test(textOf(body));
    return {
      at: parent,
      confidence: isHarmless || isTruth ? 0.3 : 0.92,
      headline: `${quote(name)} has no parentheses around its body, so \`${parent.operator}\` applies to a part of it only.`,
      consequence: `It expands to ${quote(outerTextOf(body))}; put that in parentheses where the macro is defined.`,
    };
  }),
};
