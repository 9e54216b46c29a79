import type { Site } from "../../judging/site.js";
import { isTruthValued } from "../../meaning/truth.js";
import {
  functionNameOf,
  isBinary,
  isComparison,
  isJunction,
  isUnary,
  isZero,
  lastNameOf,
  withoutHints,
} from "../../syntax/forms.js";
import { replacing, rewrite } from "../../syntax/rewrite.js";
import { type Call, type Expression, isSame, outerTextOf, partsOf } from "../../syntax/tree.js";
import { on, quote, type Report, type Rule } from "../rule.js";

export const misplacedParenthesis: Rule = {
  name: "misplaced-parenthesis",
  summary: "A closing parenthesis takes in the comparison that should follow it.",
  why: "The function gets 0 or 1 for a size, a pointer or a value, and its result is compared with nothing.",
  evidence: "near miss",
  examples: {
    flagged: [
      "memcmp(a, b, n != 0)",
      "strlen(name > 8)",
      "sizeof(len > 4)",
      "int send_all(int fd, size_t length);\n\nsend_all(fd, n < 0)",
      "void f(int *argc) { *argc = 4; while (*argc--) act(); }",
    ],
    clean: [
      "memcmp(a, b, n) != 0",
      "set_flag(s, n != 0)",
      "int show(int fd, int visible);\n\nshow(fd, n > 0)",
      "void f(char *s) { while (*s++) act(); }",
    ],
  },
  checkPart: on(["sizeof", "unary", "call"], (part, site) => {
    if (
      part.kind === "sizeof" &&
      isComparison(part.operand) &&
      part.operator === "sizeof" &&
      part.operand.right.kind === "number"
    )
      return { at: part, confidence: 0.93, headline: `This takes the size of the comparison ${quote(part.operand)}.` };
    if (isUnary(part, "*")) return steppedPointer(part, part.operand, site);
    return part.kind === "call" && site.isTested(part) && withoutHints(part) === part
      ? swallowed(part, site)
      : undefined;
  }),
};

function swallowed(call: Call, site: Site): Report | undefined {
  const argument = call.args.at(-1);
  let comparison = argument;
  while (comparison && isJunction(comparison) && comparison.parens === 0) comparison = comparison.left;
  if (!argument || !comparison || !isComparison(comparison) || comparison.parens > 0) return undefined;
  const confidence = suspicion(call, comparison.left, comparison.right, site);
  if (confidence === 0) return undefined;
  const { end } = replacing(comparison.left, "");
  const close = { start: replacing(argument, "").end, end: call.tokens.end(call.last), text: "" };
  const parent = site.parentOf(call);
  return {
    at: call,
    confidence,
    headline: `${quote(argument)} is inside the parentheses of ${quote(`${outerTextOf(call.callee)}()`)}.`,
    consequence: `It gets 0 or 1 in place of ${quote(comparison.left)}, and its result is not compared with ${quote(comparison.right)}.`,
    ...(!(parent && isUnary(parent, "!")) &&
      argument === comparison && { fix: rewrite(call, { start: end, end, text: ")" }, close) }),
  };
}

function suspicion(call: Call, passed: Expression, bound: Expression, { scope }: Site): number {
  // No function is meant to get `n < n`.
  if (isSame(passed, bound) && call.args.length > 1) return 0.97;
  const type = scope.typeOf(call.callee);
  const parameter = type?.kind === "function" && !type.variadic ? type.parameters[call.args.length - 1] : undefined;
  const wanted = parameter && scope.resolve(parameter.type);
  if (!parameter || !wanted || (parameter.type.kind === "named" && /bool/i.test(parameter.type.name))) {
    const isSized = /^(?:mem|str)\w*cmp$/.test(functionNameOf(call) ?? "");
    return isSized ? 0.95 : 0;
  }
  if (wanted.kind === "pointer" || wanted.kind === "float") return 0.95;
  const isSize = parameter.type.kind === "named" && /^s?size_t$|^off_t$|len_t$/.test(parameter.type.name);
  if (
    isSize ||
    /^(?:len(?:gth)?|size|count|fd|n)$/.test(parameter.name) ||
    (/^(?:abs|close|is[a-z]+)$/.test(lastNameOf(call.callee) ?? "") && parameter.name === "")
  )
    return 0.95;
  // A result that is a count or a status is usually compared, and `< 0` is how.
  const looksLikeStatus =
    wanted.kind === "integer" && (isZero(bound) || isUnary(bound, "-")) && !isTruthValued(scope, call);
  return looksLikeStatus ? 0.4 : 0;
}

/** `*n--` moves the pointer, though the function treats `*n` as one number. */
function steppedPointer(part: Expression, step: Expression, { scope, body }: Site): Report | undefined {
  if (step.kind !== "update" || step.prefix || step.parens > 0 || step.operand.kind !== "name") return undefined;
  const local = scope.localOf(step.operand);
  const type = scope.typeOf(part);
  if (!local || local.statement || type?.kind !== "integer" || type.leastBits < 32) return undefined;
  const isOnlyRead = body!.mentionsOf(step.operand.name).every((token) => body!.tokens.is(token - 1, "*"));
  const steps = body!
    .mentionsOf(step.operand.name)
    .filter((token) => /^(?:\+\+|--)$/.test(body!.tokens.word(token + 1)));
  if (
    !isOnlyRead ||
    steps.length > 1 ||
    body!.mentionsOf(step.operand.name).length < 2 ||
    partsOf(step).some((each) => isBinary(each, "+"))
  )
    return undefined;
  return {
    at: part,
    confidence: step.operator === "--" ? 0.9 : 0.5,
    headline: `\`${step.operator}\` moves the pointer ${quote(step.operand)}, not the number that it points to.`,
    fix: `(*${step.operand.name})${step.operator}`,
  };
}
