import { jumpsAway, statementsOf } from "../../flow/branches.js";
import { mayChange } from "../../flow/writes.js";
import type { Site } from "../../judging/site.js";
import { isRepeatable, mayBeMacro } from "../../meaning/effects.js";
import { type Access, mayAccess, sureAccesses } from "../../syntax/accesses.js";
import { isJunction, junctions, operandsOf } from "../../syntax/forms.js";
import { assignedOrSelf, consequencesOf, zeroTestOf } from "../../syntax/outcomes.js";
import { withOperator } from "../../syntax/rewrite.js";
import type { Statement } from "../../syntax/statements.js";
import { type Expression, isSame, partsOf } from "../../syntax/tree.js";
import { on, quote, type Rule } from "../rule.js";

export const nullGuardInverted: Rule = {
  name: "null-guard-inverted",
  summary: "A pointer is used exactly when it is null.",
  why: "The null check is the wrong way round, so it causes the crash that it was meant to prevent.",
  evidence: "proof",
  examples: {
    flagged: [
      "!p && p->n",
      "p || p->n",
      "reply != NULL || reply->type == 3",
      "if (p == NULL) p->n = 0;",
      '!name && !strcmp(name, "x")',
      "if (p != NULL) return;\np->n = 0;",
    ],
    clean: [
      "!p || p->n",
      "p && p->n",
      "!p && sizeof *p > n",
      "!p && (p = make()) && p->n",
      "if (!p) { p = make(); p->n = 0; }",
      "!p && load(&p) && p->n",
      "if (p) return;\np = make();\np->n = 0;",
      "if (s->p) return;\nload(s);\ns->p->n = 0;",
    ],
  },
  checkPart: on(junctions, (part, site) => {
    const truth = part.operator === "&&";
    const operands = operandsOf(part.left, part.operator);
    if (!operands.some((test) => accessThrough(nullsWhen(test, truth), part.right, site))) return undefined;
    const first = operands.findLastIndex(
      (operand) =>
        !isRepeatable(site.scope, operand) && zeroTestOf({ test: operand, truth })?.subject.kind !== "assignment",
    );
    const lastStore = operands.findLastIndex((operand) => partsOf(operand).some(({ kind }) => kind === "assignment"));
    for (const test of operands.slice(Math.max(first + 1, lastStore))) {
      const access = accessThrough(nullsWhen(test, truth), part.right, site);
      if (!access) continue;
      return {
        at: part,
        confidence: 0.97,
        headline: `${quote(access.at)} is reached only when ${quote(access.pointer)} is null.`,
        consequence: `\`${part.operator}\` goes on to its right side when ${quote(test)} is ${truth}.`,
        ...(operands.length === 1 && part === site.root && { fix: withOperator(part, truth ? "||" : "&&") }),
      };
    }
    return undefined;
  }),
  check(site) {
    const { root, condition } = site;
    if (condition.kind !== "if") return undefined;
    const nullsIfTrue = nullsWhen(root, true);
    const truth = nullsIfTrue.length > 0;
    const nulls = truth ? nullsIfTrue : nullsWhen(root, false);
    const access = nulls.length > 0 ? firstAccess(nulls, statementsWhen(truth, site), site) : undefined;
    if (!access) return undefined;
    const where = truth ? "This branch is taken" : "The code after this branch runs only";
    return {
      at: root,
      confidence: 0.93,
      headline: `${where} when ${quote(access.pointer)} is null, and line ${site.lineOf(access.at)} then uses ${quote(access.at)}.`,
    };
  },
};

/** The first few statements that run only if the condition went that way. */
function statementsWhen(truth: boolean, { statement, condition }: Site): Statement[] {
  const [branch, other] = statement?.children ?? [];
  if (truth || other) return statementsOf(truth ? branch : other).slice(0, 3);
  const isExit = branch !== undefined && statement!.parent?.kind === "block" && jumpsAway(condition.tokens, branch);
  return isExit ? statement!.parent!.children.slice(statement!.position + 1, statement!.position + 4) : [];
}

function firstAccess(nulls: Expression[], statements: Statement[], site: Site): Access | undefined {
  const { root, body, scope } = site;
  for (const statement of statements) {
    const isPlain = statement.kind === "simple" || statement.kind === "return";
    if (!isPlain || root.tokens.crossesDirective(root.first, statement.last)) return undefined;
    if (!nulls.some((pointer) => mayAccess(pointer, statement.first, statement.last))) continue;
    const expression = body!.expressionOf(statement);
    const access = expression && accessThrough(nulls, expression, site);
    if (!access || scope.typeOf(access.at)?.kind === "array") continue;
    const isChanged =
      statement !== statements[0] && mayChange(scope, access.pointer, [[statements[0]!.first, access.at.first - 1]]);
    return isChanged || (isJunction(root) && !isRepeatable(scope, root)) ? undefined : access;
  }
  return undefined;
}

/** What is null, or zero, once the test has gone that way. */
function nullsWhen(test: Expression, truth: boolean): Expression[] {
  const nulls: Expression[] = [];
  for (const outcome of consequencesOf({ test, truth })) {
    const zero = zeroTestOf(outcome);
    if (zero?.isZero) nulls.push(assignedOrSelf(zero.subject));
  }
  return nulls;
}

function accessThrough(nulls: Expression[], later: Expression, { scope }: Site): Access | undefined {
  if (!nulls.some((pointer) => mayAccess(pointer, later.first, later.last))) return undefined;
  return sureAccesses(later, (callee) => mayBeMacro(scope, callee)).find(({ pointer, at }) => {
    if (!nulls.some((each) => isSame(each, pointer))) return false;
    // A class may give `!` and `[]` meanings of its own, and a static method needs no object.
    const isClass = scope.isCpp && scope.typeOf(pointer)?.kind !== "pointer";
    return !isClass || at.kind === "member" || (at.kind === "call" && scope.typeOf(pointer) === undefined);
  });
}
