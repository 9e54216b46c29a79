import { earlierLinkOf, previousOf } from "../../flow/branches.js";
import type { Site } from "../../judging/site.js";
import { isComparison, isEquality, junctions } from "../../syntax/forms.js";
import { relationOf } from "../../syntax/outcomes.js";
import type { Statement } from "../../syntax/statements.js";
import { T } from "../../syntax/token-kinds.js";
import type { Tokens } from "../../syntax/tokens.js";
import { type Expression, keyOf, textOf } from "../../syntax/tree.js";
import { areCounterparts, swappedWord, wordsOf } from "../../syntax/words.js";
import { graded, on, quote, type Report, type Rule } from "../rule.js";

export const copyPasteSlip: Rule = {
  name: "copy-paste-slip",
  summary: "In a row of parallel tests, one name was not changed with the others.",
  why: "A test that is copied and then edited in all places but one checks the wrong thing.",
  evidence: "near miss",
  examples: {
    flagged: [
      "a.x == b.x && a.y == b.y && a.z == b.y",
      "s[3] >= '1' && s[4] <= '9'",
      "if (xIndex < xCount) xs = xTable[xIndex];\nif (yIndex < xCount) ys = yTable[yIndex];\nact(yCount);",
      "if (!in_place(arg1, 1)) move(1, arg1);\nif (!in_place(arg1, 2)) move(2, arg2);",
    ],
    clean: [
      "a.x == b.x && a.y == b.y",
      "a.lo < b.hi && b.lo < a.hi",
      "a.cols == b.rows",
      "x < minX || x > maxX",
      "if (n > max) max = n;\nif (n < min) min = n;",
      "r1.x1 == r2.x1 && r1.x2 == r2.x2",
      "s[++i] < '1' || s[i] > '9'",
      "if (is_int(second)) return second;\nif (is_pointer(second)) return first;",
    ],
  },
  check(site) {
    return site.condition.kind === "if" && site.body ? amongStatements(site) : undefined;
  },
  checkPart: on(junctions, (part, site) => {
    const operands = site.chains.find(({ junction }) => junction === part)?.operands ?? [];
    for (const [index, operand] of operands.entries()) {
      const earlier = operands[index - 1];
      const report =
        earlier && (amongOperands(earlier, operand, operands, site) ?? splitRange(earlier, operand, part.operator));
      if (report) return report;
    }
    return undefined;
  }),
};

interface Stretch {
  first: number;
  last: number;
}

interface Slip {
  token: number;
  /** What it would be, had it been changed too. */
  expected: string;
  /** How many other names were changed in that way. */
  changed: number;
}

/** The one name in `copy` that keeps a word which is otherwise swapped for its counterpart throughout. */
function slipIn(tokens: Tokens, model: Stretch, copy: Stretch): Slip | undefined {
  const length = copy.last - copy.first;
  if (model.last - model.first !== length || length > 200) return undefined;
  for (let at = 0; at <= length; at++)
    if (tokens.kind(model.first + at) !== tokens.kind(copy.first + at)) return undefined;
  const swaps: [string, string][] = [];
  const kept: number[] = [];
  const renamed: [string, string][] = [];
  for (let at = 0; at <= length; at++) {
    const [old, now] = [tokens.word(model.first + at), tokens.word(copy.first + at)];
    const isName = tokens.kind(copy.first + at) === T.Name;
    const swap = old === now || !isName ? undefined : swappedWord(old, now);
    if (swap && areCounterparts(...swap) && !/^[A-Z_\d]{3,}$/.test(now)) swaps.push(swap);
    else if (old !== now) renamed.push([old, now]);
    else if (isName) kept.push(copy.first + at);
  }
  const [from, to] = (swaps[0] ?? []).map((word) => word.toLowerCase());
  if (!from || swaps.some((swap) => swap[0].toLowerCase() !== from || swap[1].toLowerCase() !== to)) return undefined;
  if (renamed.some(([old, now]) => old.toLowerCase().replace(from, to!) !== now.toLowerCase())) return undefined;
  const [token, other] = kept.filter((each) => wordsOf(tokens.word(each)).some((word) => word.toLowerCase() === from));
  if (token === undefined || other !== undefined) return undefined;

  const expected = wordsOf(tokens.word(token))
    .map((word) => (word.toLowerCase() === from ? casedLike(word, to!) : word))
    .join("");
  // A model that has both names already pairs them on purpose.
  for (let at = model.first; at <= model.last; at++) if (tokens.is(at, expected)) return undefined;
  return { token, expected, changed: swaps.length };
}

function casedLike(model: string, word: string): string {
  if (model === model.toLowerCase()) return word;
  return /[a-z]/.test(model) ? word[0]!.toUpperCase() + word.slice(1) : word.toUpperCase();
}

function amongOperands(model: Expression, copy: Expression, operands: Expression[], site: Site): Report | undefined {
  const { tokens } = copy;
  const slip = slipIn(tokens, model, copy);
  if (!slip || !exists(slip, site)) return undefined;
  const repaired = tokens
    .canonical(copy.first, copy.last)
    .split(" ")
    .with(slip.token - copy.first, slip.expected)
    .join(" ");
  // All the pairings may be listed: `a.x == b.x || a.y == b.x || a.y == b.y`.
  if (operands.some((each) => tokens.canonical(each.first, each.last) === repaired)) return undefined;
  const isMatched =
    isEquality(copy) &&
    isEquality(model) &&
    tokens.word(model.left.last) === tokens.word(model.right.last) &&
    model.left.kind === "member";
  const third = operands.filter((each) => each.last - each.first === copy.last - copy.first).length > 2;
  const isParallel = isMatched || (slip.changed > 1 && isComparison(copy) && tokens.kind(slip.token + 1) !== T.Member);
  return reportOf(slip, site, graded([!isParallel, 0.5], [third, 0.92], 0.85), textOf(model));
}

function amongStatements(site: Site): Report | undefined {
  const { condition, file } = site;
  const statement = site.statement!;
  const model = earlierLinkOf(statement) ?? twinOf(statement);
  if (model?.kind !== "if" || !model.children[0] || !statement.children[0]) return undefined;
  const upToElse = ({ first, children }: typeof statement): Stretch => ({ first, last: children[0]!.last });
  const slip = slipIn(condition.tokens, upToElse(model), upToElse(statement));
  if (!slip || slip.token < condition.first || slip.token > condition.last || !exists(slip, site)) return undefined;
  const isSameName =
    site.body!.mentionsBetween(slip.expected, statement.children[0].first, statement.children[0].last).length > 0;
  const modelText = condition.tokens.spell(model.first, condition.tokens.partner(model.header));
  const report = reportOf(slip, site, slip.changed > 2 || isSameName ? 0.85 : 0.55, modelText);
  return { ...report, evidence: `it parallels line ${file.lineAt(condition.tokens.start(model.first))}` };
}

/** The statement before, or the one in the same place in the `if` before the one around it. */
function twinOf(statement: Statement): Statement | undefined {
  const previous = previousOf(statement);
  const outer = statement.parent?.parent;
  if (previous?.kind === "if" || outer?.kind !== "if") return previous;
  return previousOf(outer)?.children[statement.parent!.position]?.children[statement.position];
}

function exists({ token, expected }: Slip, { scope, body, condition }: Site): boolean {
  if (
    body?.mentionsOf(expected).length ||
    condition.tokens.canonical(condition.first, condition.last).split(" ").includes(expected)
  )
    return true;
  const isField = condition.tokens.kind(token - 1) === T.Member;
  if (!isField && body?.localsAt(condition.tokens.word(token), token).length) return false;
  return (isField ? scope.names.membersNamed(expected) : scope.names.definitionsOf(expected)).length > 0;
}

function reportOf(
  { token, expected }: Slip,
  { file, condition: { tokens } }: Site,
  confidence: number,
  model: string,
): Report {
  const at = file.parser.parseOrOpaque(tokens, token, token);
  return {
    at,
    confidence,
    headline: `${quote(at)} looks left over from ${quote(model)}.`,
    consequence: `The names beside it were changed, which suggests ${quote(expected)} here.`,
    fix: expected,
  };
}

/** `s[3] >= '1' && s[4] <= '9'`: two ends of one range, on neighbouring characters. */
function splitRange(one: Expression, other: Expression, operator: string): Report | undefined {
  const [low, high] = [one, other].map((test) => relationOf({ test, truth: operator === "&&" }));
  if (low!.bound?.kind !== "char" || high!.bound?.kind !== "char" || low!.operator !== ">=" || high!.operator !== "<=")
    return undefined;
  const [first, second] = [low!.subject, high!.subject];
  if (
    first.kind !== "index" ||
    second.kind !== "index" ||
    keyOf(first.object) !== keyOf(second.object) ||
    keyOf(first) === keyOf(second) ||
    first.index.kind === "update"
  )
    return undefined;
  if (
    !/^'(?:\d''\d|[a-z]''[a-z]|[A-Z]''[A-Z])'$/.test(low!.bound.text + high!.bound.text) ||
    low!.bound.text >= high!.bound.text
  )
    return undefined;
  return {
    at: second,
    confidence: 0.88,
    headline: `The two ends of this range test different characters: ${quote(first)} and ${quote(second)}.`,
  };
}
