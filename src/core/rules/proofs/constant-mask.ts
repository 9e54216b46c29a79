import type { Site } from "../../judging/site.js";
import { isConfiguration, isTruthValued } from "../../meaning/truth.js";
import { equalities, isBinary, isEquality, isZero, looksConstant, orient } from "../../syntax/forms.js";
import { withOperator } from "../../syntax/rewrite.js";
import type { Binary, Expression } from "../../syntax/tree.js";
import { on, quote, type Report, type Rule } from "../rule.js";

export const constantMask: Rule = {
  name: "constant-mask",
  summary: "A test of bits has the same outcome for every value.",
  why: "`x | 8` is never zero, `x & 0` always is, and `x & 3` is never 4.",
  evidence: "proof",
  examples: {
    flagged: [
      "flags | 8",
      "events | POLLOUT",
      "flags & O_RDONLY",
      "(x & 3) == 4",
      "x % 4 == 4",
      "#define OP_CONT 0x0\n#define OP_TEXT 0x1\n\nbyte & OP_CONT",
    ],
    clean: [
      "a | b",
      "(flags | 8) == flags",
      "(x & 6) == 4",
      "(c | 32) == 'e'",
      "#ifndef O_BINARY\n#define O_BINARY 0\n#endif\n\nflags & O_BINARY",
    ],
  },
  checkPart: on([...equalities, "&", "|"], (part, site) => {
    if (isEquality(part)) return neverEqual(part, site);
    if (!isTruthOnly(part, site)) return undefined;
    const [value, mask] = looksConstant(part.left) ? [part.right, part.left] : [part.left, part.right];
    if (looksConstant(value) || !site.scope.isConstant(mask)) return undefined;
    const bits = site.scope.valueOf(mask);
    if (part.operator === "&") {
      if (site.scope.likelyValueOf(mask) !== 0n || mask.kind !== "name" || mask !== part.right) return undefined;
      if (site.scope.typeOf(value)?.kind === "record") return undefined;
      // A flag may be defined as 0 to switch it off.
      const text = site.scope.macroOf(mask)?.text ?? "";
      if (text === "0" && site.scope.macroOf(mask)?.conditional) return undefined;
      const isEnumerated =
        site.scope.definitionsOf(mask)[0]?.kind === "enumerator" || /<<|0x0/.test(text) || text === "";
      const consequence = "Its bits cannot be tested with `&`; compare the masked value with it instead.";
      return {
        at: part,
        confidence: isEnumerated ? 0.88 : 0.5,
        headline: `${quote(mask)} is 0, so ${quote(part)} is always 0.`,
        consequence,
      };
    }
    const mayBeSwitch =
      bits === undefined && site.scope.definitionsOf(mask).length > 0 && isConfiguration(site.scope, mask);
    if (
      bits === 0n ||
      isTruthValued(site.scope, value) ||
      isTruthValued(site.scope, mask) ||
      (mayBeSwitch && site.scope.likelyValueOf(mask) === 0n)
    )
      return undefined;
    return {
      at: part,
      confidence: bits === undefined ? 0.86 : 0.95,
      headline: `${quote(part)} is never zero, whatever ${quote(value)} holds.`,
      consequence: `\`|\` sets the bits of ${quote(mask)}; testing them takes \`&\`.`,
      fix: withOperator(part, "&"),
    };
  }),
};

function isTruthOnly(part: Expression, site: Site): boolean {
  const parent = site.parentOf(part);
  return site.isTested(part) || (parent !== undefined && isEquality(parent) && isZero(parent.right));
}

function neverEqual(part: Binary & { operator: "==" | "!=" }, { scope }: Site): Report | undefined {
  const { subject, bound } = orient(part);
  if (!isBinary(subject, "&", "%") || looksConstant(subject)) return undefined;
  const mask = looksConstant(subject.left) && subject.operator === "&" ? subject.left : subject.right;
  const wanted = scope.valueOf(bound);
  const bits = wanted !== undefined && wanted > 0n ? scope.valueOf(mask) : undefined;
  if (bits === undefined || bits <= 0n || (subject.operator === "&" ? (wanted! & ~bits) === 0n : wanted! < bits))
    return undefined;
  return {
    at: part,
    confidence: 0.95,
    headline: `${quote(subject)} can never equal ${quote(bound)}, so this is always ${part.operator === "!="}.`,
    ...(subject.operator === "&" && {
      consequence: `The mask is 0x${bits.toString(16)} and the value 0x${wanted!.toString(16)}.`,
    }),
  };
}
