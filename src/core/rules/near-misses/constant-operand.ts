import { earlierLinkOf } from "../../flow/branches.js";
import type { Site } from "../../judging/site.js";
import { isConfiguration } from "../../meaning/truth.js";
import { isComparison, isConstantName, isEquality, isJunction, looksConstant, orient } from "../../syntax/forms.js";
import { type Expression, outerTextOf, textOf } from "../../syntax/tree.js";
import { wordsOf } from "../../syntax/words.js";
import { on, quote, type Rule } from "../rule.js";

export const constantOperand: Rule = {
  name: "constant-operand",
  summary: "A constant stands alone where it should be compared with something.",
  why: "A constant is always true or always false, whatever the variable beside it holds.",
  evidence: "near miss",
  examples: {
    flagged: [
      "c == 'y' || 'Y'",
      "format == FMT_RGB || FMT_BGR",
      "enum { IDLE, DONE, LOST };\n\nLOST",
      'assert("bad state");',
      'assert(x || "text");',
      "name = 80 ? a : b;",
      "if (event == EVENT_READ) load();\nelse if (EVENT_WRITE) store();",
    ],
    clean: [
      "c == 'y' || c == 'Y'",
      "n == 0 || FORCE_SYNC",
      'assert(x && "text");',
      'assert(!"unreachable");',
      "0",
      "while (1) act();",
      "while (42) act();",
    ],
  },
  checkPart: on(["number", "char", "string", "name"], (part, site) => {
    const isLiteral = part.kind !== "name";
    if (!site.isTested(part) || (!isLiteral && !mayBeConstant(part.name))) return undefined;
    const { scope, condition } = site;
    const parent = site.parentOf(part);
    if (parent && !isJunction(parent)) return undefined;
    if (part.kind === "string") {
      if (parent?.operator === "&&" || !site.body || condition.kind === "assignment" || /^[a-z_]+\(/i.test(part.text))
        return undefined;
      // A macro named like an assertion may take the text that it expects.
      const callee = condition.tokens.word(condition.keyword);
      const isOwnMacro =
        condition.kind === "assert" &&
        scope.names.definitionsOf(callee).some((each) => each.kind === "macro" && /cmp/.test(each.text));
      if (isOwnMacro || (condition.kind === "assert" && !part.text.includes(" ") && !/^assert$/i.test(callee)))
        return undefined;
      const headline = `${quote(part)} is an address, so ${condition.kind === "assert" ? "the assertion never fails" : "this is always true"}.`;
      // `x || "why"` in an assertion may be a way to write a remark.
      return { at: part, confidence: 0.88, headline };
    }
    const value = scope.valueOf(part);
    if (part.kind === "number" && (value === undefined || value <= 1n)) return undefined;
    const sibling = alike(part, parent ? comparisonBeside(part, site) : testBefore(site), site);
    const isEndlessLoop = part.kind === "number" && (condition.kind === "while" || condition.kind === "do");
    const isAlone =
      !parent &&
      !isEndlessLoop &&
      condition.kind !== "assert" &&
      !condition.tokens.is(condition.keyword + 1, "constexpr");
    if (!sibling && (!isAlone || (!isLiteral && !isPlainConstant(part, site)))) return undefined;
    const truth = value === undefined ? "a constant" : `always ${value !== 0n}`;
    if (!sibling)
      return {
        at: part,
        confidence: site.body ? 0.88 : 0.4,
        headline: `${quote(part)} is ${truth}: nothing is compared with it.`,
      };
    return {
      at: part,
      confidence: 0.95,
      headline: `${quote(part)} stands alone, and is ${truth}.`,
      consequence: `It is not compared with ${quote(sibling.subject)}.`,
      fix: `${outerTextOf(sibling.subject)} ${sibling.operator} ${textOf(part)}`,
    };
  }),
};

function mayBeConstant(name: string): boolean {
  return isConstantName(name) || name.includes("::");
}

/** An enumerator of a named enum, or a number other than 0 and 1 that no build changes. */
function isPlainConstant(name: Expression, { scope, body }: Site): boolean {
  if (isConfiguration(scope, name) || body?.extent.generic) return false;
  const [definition] = scope.definitionsOf(name);
  return definition?.kind === "enumerator" && !/value|enable/i.test(textOf(name));
}

function comparisonBeside(part: Expression, site: Site): Expression | undefined {
  const { operands } = site.chainAround(part)!;
  return operands.slice(0, operands.indexOf(part)).findLast(isComparison);
}

/** What the `if` before this `else if` tests. */
function testBefore({ statement, body, condition }: Site): Expression | undefined {
  const link = condition.kind === "if" && statement ? earlierLinkOf(statement) : undefined;
  return link && body!.expressionOf(link);
}

/** The neighbouring `x == OTHER`, if its constant is of the same family. */
function alike(part: Expression, previous: Expression | undefined, site: Site): ReturnType<typeof orient> | undefined {
  if (!previous || !isEquality(previous)) return undefined;
  const comparison = orient(previous);
  const { bound } = comparison;
  if (!looksConstant(bound) && bound.kind !== "name") return undefined;
  if (part.kind !== "name") return bound.kind === part.kind ? comparison : undefined;
  const [own, other] = [part, bound].map((each) => site.scope.typeOf(each));
  const sameEnum = own?.kind === "enum" && other?.kind === "enum" && own.name !== "" && own.name === other.name;
  const isEnumerator = site.scope.definitionsOf(part)[0]?.kind === "enumerator";
  const sameStem =
    bound.kind === "name" && isConstantName(part.name) && wordsOf(part.name)[0] === wordsOf(bound.name)[0];
  const isSwitch = site.scope.definitionsOf(part).length > 0 && isConfiguration(site.scope, part);
  return (sameEnum && isEnumerator) || (sameStem && !isSwitch) ? comparison : undefined;
}
