import { nextOf, previousOf, testsName } from "../../flow/branches.js";
import { earlierAccess } from "../../flow/earlier-access.js";
import { earlierTests, stillHolds } from "../../flow/guards.js";
import { type Store, storeOf } from "../../flow/stores.js";
import type { Site } from "../../judging/site.js";
import { canHoldTogether, sharesSubject } from "../../meaning/logic.js";
import { accessesBy } from "../../syntax/accesses.js";
import { isJunction, isUnary, withoutCasts, withoutHints } from "../../syntax/forms.js";
import { relationOf, zeroTestOf } from "../../syntax/outcomes.js";
import type { Statement } from "../../syntax/statements.js";
import { T } from "../../syntax/token-kinds.js";
import { type Expression, isSame, partsOf, textOf } from "../../syntax/tree.js";
import { graded, quote, type Report, type Rule } from "../rule.js";

export const wrongVariableChecked: Rule = {
  name: "wrong-variable-checked",
  summary: "The test after a call looks at something other than the call's result.",
  why: "What it tests was settled before the call, so a failure of the call goes unnoticed.",
  evidence: "near miss",
  examples: {
    flagged: [
      "char *a = malloc(4), *b;\nif (!a) return;\nb = malloc(8);\nif (!a) return;",
      "void f(struct ctx *c) { c->signals = create(); if (!c) return; }",
      "void f(struct object **out) { *out = parse(); if (!out) return; }",
      "int start(void), step(void);\n\nint err = start();\nif (err < 0) return;\nstep();\nif (err < 0) return;",
    ],
    clean: [
      "a = malloc(4);\nb = malloc(8);\nif (!a || !b) return;",
      "a = malloc(4);\nb = malloc(8);\nif (!a) return;",
      "int err;\nif (err) return;\np = load(&err);\nif (err) return;",
      "if (errno) return;\nn = strtol(s, 0, 10);\nif (errno) return;",
      "union reg r;\nr.all = load();\nif (!r.bits.busy) return;\nr.all = load();\nif (!r.bits.busy) return;",
      "#define COUNT(x) ({ err = ask(x); x; })\n\nint err = start();\nif (err) return;\nn = COUNT(1);\nif (err) return;",
    ],
  },
  check(site) {
    const { root, condition, body } = site;
    if (condition.kind !== "if" || !body || isJunction(withoutHints(root))) return undefined;
    const { subject: tested, bound } = relationOf({ test: root, truth: true });
    const subject =
      tested.kind === "call" && tested.args.length === 1 && /^IS_ERR/.test(textOf(tested)) ? tested.args[0]! : tested;
    const previous = previousOf(site.statement!);
    if (previous?.kind !== "simple" || !mayHideResult(previous, subject, site)) return undefined;
    // A call may set a global, such as `errno`.
    if (subject.kind !== "member" && !site.scope.localOf(subject)) return undefined;
    if ((bound && !site.scope.isConstant(bound)) || condition.tokens.crossesDirective(previous.first, condition.first))
      return undefined;
    const store = storeOf(body, previous);
    if (store) return isSame(store.target, subject) ? undefined : afterStore(store, subject, site);
    const call = body.expressionOf(previous);
    const guard =
      call?.kind === "call" && site.scope.localOf(subject) ? repeatedGuard(site, subject, false) : undefined;
    const returned = guard && call && site.scope.typeOf(call);
    if (!returned || returned.kind !== site.scope.typeOf(subject)?.kind) return undefined;
    return {
      at: subject,
      confidence: 0.9,
      headline: `The result of ${quote(call)} is dropped, and this tests the old value of ${quote(subject)}.`,
      consequence: `Line ${guard} has already ruled that out, so a failure here goes unnoticed.`,
    };
  },
};

/** By tokens alone: the statement makes a call, and does not store to the subject, which has been seen before. */
function mayHideResult({ first, last }: Statement, subject: Expression, { body }: Site): boolean {
  const { tokens } = subject;
  if (subject.kind !== "name" && subject.kind !== "member") return false;
  const target = first + subject.last - subject.first;
  if (tokens.is(target + 1, "=") && tokens.spell(first, target) === textOf(subject)) return false;
  const makesCall = tokens.language === "cpp" || tokens.kind(last - 1) === T.CloseParen;
  return makesCall && body!.mentionsOf(tokens.word(subject.last))[0]! < subject.first;
}

function afterStore({ target, value }: Store, subject: Expression, site: Site): Report | undefined {
  const call = withoutCasts(value);
  if (call.kind !== "call" && call.kind !== "new") return undefined;
  const { root, body, scope } = site;
  const isNullTest = zeroTestOf({ test: root, truth: true })?.isZero === true;
  // `c->signals = …` and `*out = …` have just gone through the pointer.
  const through = target.kind === "unary" || target.kind === "member" ? accessesBy(target)[0]?.pointer : undefined;
  const isThrough =
    isNullTest && through !== undefined && isSame(through, subject) && scope.typeOf(subject)?.kind !== "record";
  const isPassed =
    call.kind === "call" &&
    call.args.some((argument) => partsOf(argument).some((part) => isUnary(part, "&") && isSame(part.operand, subject)));
  const guard = isThrough || isPassed ? undefined : repeatedGuard(site, subject, true);
  if (!isThrough && !guard && !(isNullTest && !isPassed && earlierAccess(site, subject))) return undefined;
  // The result may get its own test next.
  const isTestedNext = testsName(body!, nextOf(site.statement!), target);

  const type = scope.typeOf(target);
  const isAlike = !type || type.kind === (isThrough ? "pointer" : (scope.typeOf(subject)?.kind ?? type.kind));
  return {
    at: subject,
    confidence: graded([isTestedNext || !isAlike, 0.45], [isThrough || guard, 0.93], 0.7),
    headline: `This tests ${quote(subject)}, but the line before sets ${quote(target)}.`,
    consequence: `${guard ? `Line ${guard} has already settled this test` : `${quote(subject)} has already been used and cannot be null here`}, so a failure of ${quote(call.kind === "call" ? `${textOf(call.callee)}()` : call)} goes unnoticed.`,
    fix: textOf(target),
  };
}

/** The line of an earlier test that makes this one false. */
function repeatedGuard(site: Site, subject: Expression, trustsCalls: boolean): number | undefined {
  const outcome = { test: site.root, truth: true };
  const guard = earlierTests(site, subject).findLast(
    (each) =>
      sharesSubject(each.test, site.root) &&
      stillHolds(site, each, trustsCalls) &&
      !canHoldTogether(site.scope, [each, outcome], "distinct"),
  );
  if (!guard) return undefined;
  // The earlier test followed a call of its own, as this one seems to.
  const { tokens } = subject;
  const { first } = previousOf(guard.statement) ?? guard.statement;
  const mentions = site.body!.mentionsBetween(tokens.word(subject.last), first, guard.test.last);
  return mentions.some((token) => tokens.is(token + 1, "=")) ? site.lineOf(guard.test) : undefined;
}
