import { jumpsAway, statementsOf } from "../../flow/branches.js";
import type { TokenRange } from "../../flow/history.js";
import type { Site } from "../../judging/site.js";
import { isTruthValued } from "../../meaning/truth.js";
import { expressionEnd } from "../../syntax/locate.js";
import { consequencesOf, zeroTestOf } from "../../syntax/outcomes.js";
import { T } from "../../syntax/token-kinds.js";
import type { Member } from "../../syntax/tree.js";
import { areCounterpartNames } from "../../syntax/words.js";
import { quote, type Report, type Rule } from "../rule.js";

export const guardMismatch: Rule = {
  name: "guard-mismatch",
  summary: "A guard tests one field, and the code that it guards uses another.",
  why: "The field that is used may be null or unset, and the one that is tested is not used at all.",
  evidence: "near miss",
  examples: {
    flagged: [
      "struct ops { int (*start)(void); int (*stop)(void); };\n\nstruct ops *o = find();\nif (o->start) o->stop();",
      "struct ops { int (*start)(void); int (*stop)(void); };\n\nstruct ops *o = find();\nif (!o->start) return;\no->stop();",
      "h = e->scaled_width != 0 ? e->scaled_height : 0;",
    ],
    clean: [
      "if (o->stop) o->stop();",
      "if (o->running) o->stop();",
      "h = e->scaled_height != 0 ? e->scaled_height : 0;",
    ],
  },
  check(site) {
    const { root, condition, body } = site;
    const guarded = body && site.parts.some(({ kind }) => kind === "member") ? guardedBy(site) : undefined;
    if (!guarded) return undefined;
    for (const outcome of consequencesOf({ test: root, truth: guarded.truth })) {
      const test = zeroTestOf(outcome);
      if (!test || test.isZero || test.subject.kind !== "member" || body!.mentionsOf(test.subject.field).length > 1)
        continue;
      const report = mismatch(test.subject, guarded.range, condition.kind === "ternary", site);
      if (report) return report;
    }
    return undefined;
  },
};

/** The code that runs only if the condition went one way. */
function guardedBy({ condition, statement }: Site): { truth: boolean; range: TokenRange } | undefined {
  const { tokens, kind, keyword } = condition;
  if (kind === "ternary") return { truth: true, range: [keyword + 1, expressionEnd(tokens, keyword + 1, T.Colon)] };
  const following =
    statement!.parent?.kind === "block" ? statement!.parent.children.slice(statement!.position + 1) : [];
  const rest = (truth: boolean): ReturnType<typeof guardedBy> =>
    following[0] && following.length <= 3 ? { truth, range: [following[0].first, following.at(-1)!.last] } : undefined;
  if (kind === "assert") return rest(true);
  const [branch] = statement!.children;
  if (kind !== "if" || !branch) return undefined;
  const isExit =
    statementsOf(branch).length <= 2 &&
    jumpsAway(tokens, branch) &&
    tokens.find(T.Member, branch.first + 1, branch.last - 1) < 0;
  if (isExit) return rest(false);
  return statementsOf(branch).length <= 2 ? { truth: true, range: [branch.first, branch.last] } : undefined;
}

function mismatch(
  tested: Member,
  [first, last]: TokenRange,
  isValue: boolean,
  { scope, body, file }: Site,
): Report | undefined {
  const { tokens } = tested;
  const length = tested.last - tested.first;
  const prefix = tokens.canonical(tested.first, tested.last - 1);
  const siblings: number[] = [];
  for (let token = first + length; token <= last; token++)
    if (tokens.kind(token - 1) === T.Member && tokens.canonical(token - length, token - 1) === prefix)
      siblings.push(token);
  const [used, other] = siblings;
  if (used === undefined || other !== undefined || body!.mentionsOf(tokens.word(used)).length > 1) return undefined;

  const isFunctionPointer = (token: number): boolean => {
    const type = scope.typeOf(file.parser.parseOrOpaque(tokens, token - length, token));
    return type?.kind === "pointer" && scope.resolve(type.to)?.kind === "function";
  };
  const name = tokens.word(used);
  const isCalled =
    tokens.kind(used + 1) === T.OpenParen &&
    isFunctionPointer(tested.last) &&
    (!scope.isCpp || isFunctionPointer(used));
  const isWholeValue =
    isValue &&
    used - length === first &&
    used === last &&
    name !== "first" &&
    !isTruthValued(scope, tested) &&
    areCounterpartNames(tested.field, name);
  // Whoever has `register` is taken to have `unregister`.
  if ((!isCalled && !isWholeValue) || name.replace(/(^|_)(?:un|de)/, "$1") === tested.field) return undefined;
  return {
    at: tested,
    confidence: 0.85,
    headline: `This tests ${quote(tested.field)}, but the code that it guards ${isCalled ? "calls" : "uses"} ${quote(name)}.`,
    consequence: `${quote(name)} is not tested anywhere in this function.`,
    fix: tokens.text.slice(tokens.start(tested.first), tokens.start(tested.last)) + name,
  };
}
