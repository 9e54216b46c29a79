import { leaves, statementsOf } from "../../flow/branches.js";
import { mayChange } from "../../flow/writes.js";
import type { Site } from "../../judging/site.js";
import { isRepeatable, mayBeMacro } from "../../meaning/effects.js";
import { isJunction, withoutHints } from "../../syntax/forms.js";
import { withOperator } from "../../syntax/rewrite.js";
import type { Statement } from "../../syntax/statements.js";
import { type Access, sureAccesses, zeroTestOf } from "../../syntax/tests.js";
import { type Expression, isSame } from "../../syntax/tree.js";
import { quote, type Rule } from "../rule.js";

export const nullGuardPartial: Rule = {
  name: "null-guard-partial",
  summary: "A guard for two pointers lets one of them be null, and that one is then used.",
  why: "`!a && !b` is true only when both are null, so the code after it still runs when one is.",
  evidence: "proof",
  examples: {
    flagged: [
      "void f(struct t *a, struct t *b) { if (!a && !b) return; a->n = b->n; }",
      "void f(struct t *a, struct t *b) { if (a || b) n = b->n; }",
    ],
    clean: [
      "void f(struct t *a, struct t *b) { if (!a || !b) return; a->n = b->n; }",
      "void f(struct t *a, struct t *b) { if (!a && !b) return; if (!a) return; a->n = 0; }",
      "void f(struct t *a, struct t *b) { if (a || b) act(a ? a->n : b->n); }",
    ],
  },
  check(site) {
    const { condition, statement, scope } = site;
    const junction = withoutHints(site.root);
    const [branch, other] = statement?.children ?? [];
    if (condition.kind !== "if" || !isJunction(junction) || !branch) return undefined;
    const isExit = junction.operator === "&&";
    const tests = [junction.left, junction.right].map((test) => zeroTestOf({ test, truth: true }));
    if (
      !tests.every(
        (test) =>
          test?.isZero === isExit &&
          isRepeatable(scope, test.subject) &&
          scope.typeOf(test.subject)?.kind === "pointer",
      )
    )
      return undefined;
    if (isExit && (other || !leaves(condition.tokens, branch) || statement!.parent?.kind !== "block")) return undefined;
    const guarded = isExit
      ? statement!.parent!.children.slice(statement!.position + 1, statement!.position + 5)
      : statementsOf(branch).slice(0, 4);
    const [access] = tests.flatMap((test) => firstAccess(test!.subject, guarded, site) ?? []);
    if (!access) return undefined;
    return {
      at: junction,
      confidence: 0.86,
      headline: `This rules out only that both pointers are null, but line ${site.lineOf(access.at)} uses ${quote(access.at)}.`,
      consequence: `That crashes when ${quote(access.pointer)} alone is null.`,
      fix: withOperator(junction, isExit ? "||" : "&&"),
    };
  },
};

/** Before any branch. */
function firstAccess(pointer: Expression, statements: Statement[], { scope, body, root }: Site): Access | undefined {
  for (const statement of statements) {
    const values = body!.declarationsOf(statement).map(({ initial }) => initial);
    const wholes =
      statement.kind === "do" ? [] : [body!.expressionOf(statement), ...values].filter((each) => each !== undefined);
    const access = wholes
      .flatMap((whole) => sureAccesses(whole, (callee) => mayBeMacro(scope, callee)))
      .find((each) => isSame(each.pointer, pointer) && scope.typeOf(each.at)?.kind !== "array");
    if (access) {
      const isAsTested =
        !root.tokens.crossesDirective(root.first, access.at.first) &&
        !mayChange(scope, pointer, [[statements[0]!.first, statement.first - 1]]);
      return isAsTested ? access : undefined;
    }
    if (statement.kind !== "simple") break;
  }
  return undefined;
}
