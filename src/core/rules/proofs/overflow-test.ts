import type { Site } from "../../judging/site.js";
import { promoted } from "../../meaning/typing.js";
import { isBinary, orderings } from "../../syntax/forms.js";
import { type Expression, isSame, outerTextOf } from "../../syntax/tree.js";
import { on, quote, type Report, type Rule } from "../rule.js";

export const overflowTest: Rule = {
  name: "overflow-test",
  summary: "A test for overflow comes too late to see it.",
  why: "Signed and pointer overflow are undefined, so compilers drop `n + 1 < n`; and a cast after a product cannot widen it.",
  evidence: "proof",
  examples: {
    flagged: [
      "int n = get();\nif (n + 1 < n) act();",
      "void f(char *p, size_t n) { if (p + n < p) act(); }",
      "int a = get(), b = get();\nif ((int64_t)(a * b) > INT_MAX) act();",
    ],
    clean: [
      "size_t n = get();\nif (n + 1 < n) act();",
      "int a = get(), b = get();\nif ((int64_t)a * b > INT_MAX) act();",
      "(unsigned)(c - '0') < 10",
      "(short)v != v",
      "uint16_t a = get(), b = get();\nif (a + b < a) act();",
    ],
  },
  checkPart: on(orderings, (part, site) => {
    const [less, greater] = part.operator[0] === "<" ? [part.left, part.right] : [part.right, part.left];
    const cast = lateCast(greater, less, site);
    if (cast || part.operator.length > 1 || !isBinary(less, "+") || !isSame(less.left, greater)) return cast;
    const { scope } = site;
    const [type, added] = [scope.typeOf(less), scope.typeOf(less.right)];
    const isPositive = (scope.valueOf(less.right) ?? 0n) > 0n || (added?.kind === "integer" && added.signed === false);
    if (!isPositive || !(type?.kind === "pointer" || (type?.kind === "integer" && type.signed))) return undefined;
    // Narrower operands are promoted, and their sum cannot overflow.
    const operand = scope.typeOf(greater);
    if (operand?.kind === "integer" && operand.leastBits < 32) return undefined;
    return {
      at: part,
      // A pointer's wrap test usually stands beside a real bounds check.
      confidence: type.kind === "pointer" && (part !== site.root || less.left.kind !== "name") ? 0.45 : 0.82,
      headline: `${quote(part)} can hold only after undefined behaviour, so a compiler may drop this test.`,
      consequence: `Compare ${quote(less.right)} with the room that is left instead.`,
    };
  }),
};

function lateCast(cast: Expression, limit: Expression, { scope }: Site): Report | undefined {
  if (cast.kind !== "cast" || !isBinary(cast.operand, "*", "+", "<<")) return undefined;
  const [wide, narrow] = [scope.typeOf(cast), promoted(scope.typeOf(cast.operand))];
  if (wide?.kind !== "integer" || !narrow || wide.leastBits <= narrow.mostBits) return undefined;
  const isLimit = /^U?INT(?:32)?_MAX$/.test(outerTextOf(limit)) || (scope.valueOf(limit) ?? 0n) >= 0x7fffffffn;
  return {
    at: cast,
    confidence: isLimit ? 0.92 : 0.35,
    headline: `${quote(cast.operand)} is computed in ${narrow.mostBits} bits, before the cast.`,
    consequence: "It has already overflowed by then; cast one operand instead.",
  };
}
