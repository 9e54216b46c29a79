import type { Site } from "../../judging/site.js";
import { maskUses } from "../../knowledge/conventions.js";
import { isConfiguration, isTruthValued } from "../../meaning/truth.js";
import { isBinary, isComparison, isConstantName, isTest, junctions, lastNameOf } from "../../syntax/forms.js";
import { withOperator } from "../../syntax/rewrite.js";
import { T } from "../../syntax/token-kinds.js";
import type { Expression, Name } from "../../syntax/tree.js";
import { graded, on, quote, type Rule } from "../rule.js";

export const logicalForBitwise: Rule = {
  name: "logical-for-bitwise",
  summary: "`&&` or `||` stands where `&` or `|` was meant.",
  why: "A constant that is not zero is always true, so the bits that it names are never tested.",
  evidence: "near miss",
  examples: {
    flagged: [
      "flags && 0x10",
      "#define DIRTY 0x04\n\npage->state && DIRTY",
      "mode & (READ || WRITE)",
      "flags && (DIRTY | VALID) == (DIRTY | VALID)",
    ],
    clean: ["flags & 0x10", "n && HAVE_ZLIB", "0 && x", "x && 1", "#define TRACING 1\n\nn && TRACING"],
  },
  checkPart: on(junctions, (part, site) => {
    const { left, right, operator } = part;
    const parent = site.parentOf(part);
    const fix = withOperator(part, operator[0]!);
    if (operator === "||") {
      const joinsFlags = site.scope.isConstant(left) && site.scope.isConstant(right) && !isTest(left) && !isTest(right);
      if (!joinsFlags || !parent || !isBinary(parent, "&", "==", "!=")) return undefined;
      const headline = `${quote(part)} is 0 or 1, not a combination of the two constants.`;
      return { at: part, confidence: 0.95, headline, ...(isBinary(parent, "&") && { fix }) };
    }
    const subject = isBinary(left, "&&") && left.parens === 0 ? left.right : left;
    const mask = isComparison(right) && right.parens === 0 && site.scope.isConstant(right.right) ? right.left : right;
    if (isTest(subject)) return undefined;
    // Comparing two constants is a build's own business, unless they are the same one.
    if (mask !== right && !isBinary(mask, "|")) return undefined;
    const confidence = maskLikelihood(
      mask,
      subject,
      site,
      parent !== undefined && isComparison(parent) && site.scope.isConstant(parent.right),
    );
    if (confidence === 0 || site.scope.isConstant(subject) || isTruthValued(site.scope, subject)) return undefined;
    return {
      at: part,
      confidence,
      headline: `\`&&\` tests only that ${quote(subject)} is not zero, whatever bits ${quote(mask)} names.`,
      consequence: "Testing those bits takes `&`.",
      ...(mask === right && { fix }),
    };
  }),
};

function maskLikelihood(mask: Expression, subject: Expression, site: Site, isCompared: boolean): number {
  const { scope } = site;
  if (mask.kind === "string" || mask.kind === "sizeof" || isTest(mask)) return 0;
  if (isBinary(mask, "|", "<<") && site.scope.isConstant(mask)) return 0.95;
  const value = scope.valueOf(mask);
  if (mask.kind === "number") return value! > 1n || /^0[xX]0*1/.test(mask.text) ? 0.96 : 0;
  if (mask.kind !== "name") return value !== undefined && value > 1n && mask.kind === "call" ? 0.9 : 0;
  // In a macro's body, it may be a parameter.
  if (value === undefined && (scope.localOf(mask) || mask.parens > 0)) return 0;
  const isFlags = /flag|mask|bits|opt(?:ion)?s$/i.test(lastNameOf(subject) ?? "");
  const isMask = isMaskedElsewhere(mask, site);
  if (isMask && (value !== undefined || isConstantName(mask.name)))
    return isFlags || !isConfiguration(scope, mask) ? 0.95 : 0.82;
  if (!isConstantName(mask.name))
    return isFlags &&
      isSiblingOfMask(subject, site) &&
      value !== 0n &&
      scope.typeOf(mask)?.kind !== "bool" &&
      /[A-Z]/.test(mask.name) &&
      !isVariable(mask, site)
      ? 0.85
      : 0;
  if (isConfiguration(scope, mask)) return graded([isCompared, 0.88], [isFlags && value === undefined, 0.6], 0);
  const isOneBit = value !== undefined && value > 1n && (value & (value - 1n)) === 0n;
  return isFlags || isOneBit || scope.typeOf(mask)?.kind === "enum" ? 0.92 : 0.6;
}

function isMaskedElsewhere({ name, tokens }: Name, { knowledge, body }: Site): boolean {
  const isAfterAmpersand = (token: number): boolean =>
    tokens.kind(token - 1) === T.Ampersand && tokens.kind(token - 2) === T.Name;
  return maskUses(knowledge, name).length > 0 || (body?.mentionsOf(name) ?? []).some(isAfterAmpersand);
}

/** The same variable is masked in the function's other tests. */
function isSiblingOfMask({ tokens, last }: Expression, { body }: Site): boolean {
  return (
    (body?.mentionsOf(tokens.word(last)) ?? []).filter((token) => tokens.kind(token + 1) === T.Ampersand).length > 1
  );
}

function isVariable(name: Name, { scope }: Site): boolean {
  return scope.declarationsOf(name).some(({ qualifiers }) => !qualifiers.includes("const"));
}
