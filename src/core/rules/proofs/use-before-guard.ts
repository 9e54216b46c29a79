import { isLoop } from "../../flow/branches.js";
import { guardsOn, isGuardedAgainstNull } from "../../flow/guards.js";
import type { Site } from "../../judging/site.js";
import { lengthOf } from "../../meaning/constants.js";
import { isRepeatable, mayBeMacro } from "../../meaning/effects.js";
import { mayAccess, sureAccesses } from "../../syntax/accesses.js";
import { isComparison, isEquality, isUnary, looksConstant, mirrored, opposite } from "../../syntax/forms.js";
import { zeroTestOf } from "../../syntax/outcomes.js";
import { replacing, rewrite } from "../../syntax/rewrite.js";
import { type Expression, isSame, outerTextOf, partsOf } from "../../syntax/tree.js";
import { graded, quote, type Rule } from "../rule.js";

export const useBeforeGuard: Rule = {
  name: "use-before-guard",
  summary: "A pointer or an index is used before the test that should guard it.",
  why: "`&&` and `||` run from left to right, so the read has already happened when the guard is reached.",
  evidence: "proof",
  examples: {
    flagged: ["p->n && p", "while (v[i].used && i < n) i++;", "while (s[i] == '/' && i >= 0) i--;", "p->n == 0 || !p"],
    clean: [
      "p && p->n",
      "p->next && p != head",
      "while (i < n && v[i]) i++;",
      "for (i = 0; i < n; i++) if (v[i] == 0 && i < n - 1) act();",
      "&p->m != q && p",
      "while (*s && s < end) s++;",
      'strchr("abc", *s) && *s != 0',
    ],
  },
  check(site) {
    for (const { junction, operands } of site.chains) {
      const truth = junction.operator === "&&";
      for (const [index, guard] of operands.entries()) {
        const use = operands[index - 1];
        const found = use && (lateNullCheck(use, guard, truth, site) ?? lateBound(use, guard, truth, site));
        if (!found || !isRepeatable(site.scope, guard)) continue;
        const isGuardedBefore =
          operands
            .slice(0, index - 1)
            .some((earlier) => partsOf(earlier).some((part) => isSame(part, found.subject))) ||
          // A second bound may be the array's, and this one lie within it.
          operands
            .slice(index + 1)
            .some((later) => isComparison(later) && !isEquality(later) && isSame(later.left, found.subject));
        if (isGuardedBefore || partsOf(use).some(({ kind }) => kind === "update" || kind === "assignment")) continue;
        return {
          at: junction,
          confidence: found.confidence,
          headline: `${quote(found.read)} is read before ${quote(guard)} is tested.`,
          consequence: found.consequence,
          fix: rewrite(junction, replacing(use, outerTextOf(guard)), replacing(guard, outerTextOf(use))),
        };
      }
    }
    return undefined;
  },
};

interface LateGuard {
  subject: Expression;
  read: Expression;
  confidence: number;
  consequence: string;
}

function lateNullCheck(use: Expression, guard: Expression, truth: boolean, site: Site): LateGuard | undefined {
  const { scope } = site;
  const test = zeroTestOf({ test: guard, truth });
  if (!test || test.isZero || !mayAccess(test.subject, use.first, use.last)) return undefined;
  if (scope.typeOf(test.subject)?.kind === "record") return undefined;
  const access = sureAccesses(use, (callee) => mayBeMacro(scope, callee)).find(({ pointer }) =>
    isSame(pointer, test.subject),
  );
  if (!access || scope.typeOf(test.subject)?.kind === "array") return undefined;
  return {
    subject: test.subject,
    read: access.at,
    confidence: isGuardedAgainstNull(site, test.subject, true) ? 0.4 : 0.92,
    consequence: `If ${quote(test.subject)} can be null, that crashes first.`,
  };
}

/** The byte at the end of a text is usually there, as its NUL. The element at the end of any other array is not. */
function isPastElements(read: Expression, limit: Expression, use: Expression, { scope }: Site): boolean {
  if (read.kind !== "index") return false;
  const length = lengthOf(scope, read.object);
  const value = scope.valueOf(limit);
  const type = scope.typeOf(read);
  const seeksNul =
    zeroTestOf({ test: use, truth: true })?.subject === read && type?.kind === "integer" && type.mostBits <= 16;
  if (length !== undefined && value !== undefined) return value >= length && !seeksNul;
  const isText = type
    ? type.kind === "integer" && type.mostBits <= 16
    : !partsOf(use).some(({ kind }) => kind === "member");
  return limit.kind !== "number" && !/^(?:U?INT\d*|SIZE)_MAX$/.test(outerTextOf(limit)) && !isText;
}

function lateBound(use: Expression, guard: Expression, truth: boolean, site: Site): LateGuard | undefined {
  if (!isComparison(guard) || isEquality(guard)) return undefined;
  for (const [subject, limit, written] of [
    [guard.left, guard.right, guard.operator],
    [guard.right, guard.left, mirrored[guard.operator]],
  ] as const) {
    const operator = truth ? written : opposite[written];
    const read = partsOf(use).find((part) =>
      part.kind === "index" ? isSame(part.index, subject) : isUnary(part, "*") && isSame(part.operand, subject),
    );
    if (!read || looksConstant(subject) || (subject.kind !== "name" && subject.kind !== "member")) continue;
    // `i < n - 1` and `i > 0` stop short of the edge, so the read is still inside.
    const reachesEdge =
      operator === "<" ? limit.kind !== "binary" : operator === ">=" || (operator === ">" && read.kind === "unary");
    if (!reachesEdge || operator === "<=") continue;
    const isBounded = guardsOn(site, subject, true).length > 0;
    const confidence = graded(
      [!isLoop(site.condition) || isBounded, 0.15],
      [(operator === ">=" && read.kind === "index") || isPastElements(read, limit, use, site), 0.86],
      0.3,
    );
    return { subject, read, confidence, consequence: "On the last pass that read is out of range." };
  }
  return undefined;
}
