import { jumpsAway, statementsOf } from "../../flow/branches.js";
import type { TokenRange } from "../../flow/history.js";
import { storeOf } from "../../flow/stores.js";
import type { Site } from "../../judging/site.js";
import { ownTallies } from "../../knowledge/conventions.js";
import { Key } from "../../knowledge/keys.js";
import { countedArray, lengthOf } from "../../meaning/constants.js";
import { isStandardString } from "../../meaning/typing.js";
import {
  type Comparison,
  isComparison,
  isEquality,
  lastNameOf,
  looksConstant,
  mirrored,
  opposite,
  withoutCasts,
} from "../../syntax/forms.js";
import { consequencesOf } from "../../syntax/outcomes.js";
import { withOperator } from "../../syntax/rewrite.js";
import { isLogical, T } from "../../syntax/token-kinds.js";
import { type Expression, isSame, textOf } from "../../syntax/tree.js";
import { graded, quote, type Report, type Rule } from "../rule.js";

export const offByOneBound: Rule = {
  name: "off-by-one-bound",
  summary: "A bounds check lets the index reach the length of the array.",
  why: "The last element is at the length less one, so the access that the check guards can be one past the end.",
  evidence: "proof",
  examples: {
    habit: "for (i = 0; i < db->used; i++) act(db->rows[i]);\nfor (i = 0; i <= db->nslots; i++) act(db->slots[i]);",
    flagged: [
      "int v[8];\nfor (i = 0; i <= 8; i++) v[i] = 0;",
      "int v[MAX];\nif (i > MAX) return;\nv[i] = 0;",
      "std::vector<int> v;\nif (i > v.size()) return;\nact(v[i]);",
      "char b[128];\nif (n > sizeof(b)) n = sizeof(b);\nb[n] = 0;",
      "if (i > s->formats_num) return;\nact(s->formats[i]);",
      "if (n > db->used) return;\nact(db->rows[n]);",
      "int v[MAX];\nif (i > MAX || i < 0) return;\nv[i] = 0;",
    ],
    clean: [
      "int v[8];\nfor (i = 0; i < 8; i++) v[i] = 0;",
      "int v[MAX + 1];\nif (i > MAX) return;\nv[i] = 0;",
      "char b[8];\nif (n > sizeof b) return;\nmemcpy(b, s, n);",
      "int v[8];\nif (i > 8) return;\nv[i - 1] = 0;",
      "int v[8];\nif (i > 8) return;\nend = &v[i];",
      "if (n > db->nslots) return;\nact(db->slots[n]);",
      "std::vector<int> v;\nif (i > v.size()) return;\nv.insert(v.begin() + i, 0);\nact(v[i]);",
    ],
  },
  check(site) {
    if (!site.body || !site.parts.some((part) => isComparison(part) && !isEquality(part))) return undefined;
    for (const truth of [true, false]) {
      for (const { test, truth: holds } of consequencesOf({ test: site.root, truth })) {
        if (!isComparison(test) || isEquality(test)) continue;
        const operator = holds ? test.operator : opposite[test.operator];
        const [index, limit] = operator[0] === "<" ? [test.left, test.right] : [test.right, test.left];
        const isInclusive = operator.length === 2;
        const report =
          (isInclusive || limit.kind === "number") &&
          overrun({ test, index, limit: withoutCasts(limit), isInclusive, truth }, site);
        if (report) return report;
      }
    }
    return undefined;
  },
};

/** `index <= limit` holds where the condition is `truth`. */
interface Bound {
  test: Comparison;
  index: Expression;
  limit: Expression;
  isInclusive: boolean;
  truth: boolean;
}

function overrun(bound: Bound, site: Site): Report | undefined {
  const { test, limit, isInclusive } = bound;
  const plain = withoutCasts(bound.index);
  const index = plain.kind === "update" && plain.prefix ? plain.operand : plain;
  if ((index.kind !== "name" && index.kind !== "member") || site.scope.isConstant(index)) return undefined;
  for (const array of arraysIndexedBy(index, regionsOf(bound, index, site), site)) {
    const { confidence, ...evidence } = learntReach(array, bound, site) ?? { confidence: reach(array, bound, site) };
    if (confidence === 0 || mayHaveRoom(array, bound, site)) continue;
    // Far below a container's check, other tests have usually narrowed the index.
    if (limit.kind === "call" && limit.callee.kind === "member" && array.first - test.last > 80) continue;
    const last = isInclusive ? quote(limit) : `${site.scope.valueOf(limit)! - 1n}`;
    return {
      at: test,
      confidence,
      ...evidence,
      headline: `This lets ${quote(index)} reach ${last}, which is past the end of ${quote(array)}.`,
      consequence: `Line ${site.lineOf(array)} then uses ${quote(`${textOf(array)}[${textOf(index)}]`)}.`,
      ...(isInclusive &&
        !isClamp(bound, index, site) && { fix: withOperator(test, mirrored[opposite[test.operator]]) }),
    };
  }
  return undefined;
}

/** What the repository's loops show about an array whose length is not declared. */
function learntReach(
  array: Expression,
  { limit, isInclusive }: Bound,
  { scope, knowledge, condition }: Site,
): Pick<Report, "confidence" | "evidence" | "example"> | undefined {
  const [name, count] = [lastNameOf(array), lastNameOf(limit)];
  const element = scope.typeOf(array) && scope.pointee(scope.typeOf(array)!);
  // A text has its NUL at its length.
  if (
    !name ||
    !count ||
    !isInclusive ||
    array.kind !== "member" ||
    (element?.kind === "integer" && element.mostBits <= 16)
  )
    return undefined;
  if (lengthOf(scope, array) !== undefined && scope.valueOf(limit) !== undefined) return undefined;
  const tallies = ownTallies(knowledge, Key.length + name);
  const [below, upTo] = ["<", "<="].map((operator) => tallies.find(({ value }) => value === `${operator} ${count}`));
  if ((upTo?.count ?? 0) > (condition.kind === "for" ? 1 : 0)) return { confidence: 0 };
  if (!below || below.count < 2) return undefined;
  return {
    confidence: condition.kind === "if" && below.count > 2 ? 0.85 : 0.5,
    evidence: `${below.count} loops over ${quote(name)} stop below ${quote(count)}`,
    ...(below.example && { example: below.example }),
  };
}

/** How sure it is that the limit is the array's length, or more. */
function reach(array: Expression, { limit, isInclusive }: Bound, { scope, condition }: Site): number {
  const type = scope.typeOf(array);
  const [length, value] = [lengthOf(scope, array), scope.valueOf(limit)];
  if (length !== undefined && value !== undefined) {
    const largest = isInclusive ? value : value - 1n;
    // An array of one element at the end of a struct is a promise of more.
    return length > 1n && largest === length && (isInclusive || condition.kind === "for") ? 0.93 : 0;
  }
  if (!isInclusive) return 0;
  const counted = countedArray(limit) ?? (limit.kind === "sizeof" ? limit.operand : undefined);
  if ((counted && isSame(counted, array)) || (type?.kind === "array" && type.size && isSame(type.size, limit)))
    return 0.93;
  if (
    limit.kind === "call" &&
    limit.callee.kind === "member" &&
    /^(?:size|count)$/.test(limit.callee.field) &&
    limit.args.length === 0
  )
    return graded(
      [!isSame(limit.callee.object, array), 0],
      [isStandardString(type) || (type?.kind === "record" && /map/i.test(type.name)), 0],
      [type, 0.9],
      0.82,
    );
  const [name, count] = [array, limit].map((each) =>
    (lastNameOf(each) ?? "")
      .toLowerCase()
      .replaceAll("_", "")
      .replace(/^m(?=.)/, ""),
  );
  const stem = name!.replace(/e?s$/, "");
  const isCount =
    stem.length > 2 &&
    new RegExp(
      `^(?:(?:n|nr|nb|num)${stem.replace(/\W/g, "")}e?s|${stem.replace(/\W/g, "")}(?:e?s)?(?:num|nr|count|cnt))$`,
    ).test(count!);
  return graded([!isCount || looksConstant(limit), 0], [condition.kind === "if", 0.82], 0.5);
}

/** The function itself reads the element at the limit, or may add to the container before the access. */
function mayHaveRoom(array: Expression, { test, limit }: Bound, { body }: Site): boolean {
  const { tokens } = array;
  const limitText = tokens.canonical(limit.first, limit.last);
  return body!.mentionsOf(tokens.word(array.last)).some((token) => {
    if (tokens.kind(token + 1) === T.OpenBracket)
      return (
        limit.kind !== "call" &&
        !looksConstant(limit) &&
        tokens.canonical(token + 2, tokens.partner(token + 1) - 1) === limitText
      );
    return (
      token > test.last &&
      token < array.first &&
      /^(?:push|emplace|insert|resize|append|add)/i.test(tokens.word(token + 2))
    );
  });
}

function isClamp({ limit }: Bound, index: Expression, { body, statement }: Site): boolean {
  const stores = statementsOf(statement!.children[0]).flatMap((each) => storeOf(body!, each) ?? []);
  return (
    statement!.kind === "if" &&
    stores.some(({ target, value }) => isSame(target, index) && isSame(withoutCasts(value), limit))
  );
}

/** The code that runs with the bound in force. */
function regionsOf(bound: Bound, index: Expression, site: Site): TokenRange[] {
  const { condition, root, body } = site;
  const statement = site.statement!;
  const [branch, other] = statement.children;
  const ownRest: TokenRange = [bound.test.last + 1, root.last];
  const blockRest: TokenRange[] =
    statement.parent?.kind === "block" ? [[statement.last + 1, statement.parent.last]] : [];
  // An assertion is about the statements next to it.
  const near = statement.parent?.children
    .slice(statement.position + 1, statement.position + 4)
    .findLast(({ children }) => children.length === 0);
  if (condition.kind === "assert") return bound.truth && near && blockRest[0] ? [[statement.last + 1, near.last]] : [];
  if (!branch || (condition.kind !== "if" && condition.kind !== "for" && condition.kind !== "while")) return [ownRest];
  if (bound.truth) return [ownRest, [branch.first, branch.last]];
  if (condition.kind !== "if") return [];
  const resets = statementsOf(branch).some((each) => isSame(storeOf(body!, each)?.target ?? root, index));
  const goesOn = jumpsAway(condition.tokens, branch) || resets;
  return [ownRest, ...(other ? [[other.first, other.last] as TokenRange] : []), ...(goesOn ? blockRest : [])];
}

/** Up to the first place where the index is changed or tested again. */
function* arraysIndexedBy(index: Expression, regions: TokenRange[], { body, file }: Site): Generator<Expression> {
  const { tokens } = index;
  const length = index.last - index.first;
  const spelling = tokens.canonical(index.first, index.last);
  for (const last of regions
    .flatMap((region) => body!.mentionsBetween(tokens.word(index.last), ...region))
    .slice(0, 40)) {
    const first = last - length;
    if (tokens.kind(first - 1) === T.Member || tokens.canonical(first, last) !== spelling) continue;
    const after = tokens.kind(last + 1);
    const close = after === T.Step ? last + 2 : last + 1;
    if (tokens.kind(first - 1) === T.OpenBracket && tokens.kind(close) === T.CloseBracket) {
      let start = first - 2;
      for (; tokens.kind(start) === T.CloseBracket || tokens.kind(start - 1) === T.Member;)
        start = tokens.kind(start) === T.CloseBracket ? tokens.partner(start) - 1 : start - 2;
      const isAddress =
        tokens.kind(start - 1) === T.Ampersand &&
        tokens.kind(close + 1) !== T.OpenBracket &&
        tokens.kind(close + 1) !== T.Member;
      const array = tokens.kind(start) === T.Name && !isAddress && file.parser.parse(tokens, start, first - 2);
      if (array) yield array;
    }
    const before = tokens.kind(first - 1);
    const isChanged =
      after === T.Assign ||
      after === T.CompoundAssign ||
      after === T.Step ||
      before === T.Step ||
      before === T.Ampersand;
    // A test for a negative index leaves the upper bound as it is.
    const isLowerBound = isLogical(after) && (tokens.is(last + 2, "0") || tokens.is(last + 2, "-"));
    if (isLowerBound && !isChanged) continue;
    if (isChanged || isLogical(after) || isLogical(before) || tokens.kind(first - 2) === T.Switch) return;
  }
}
