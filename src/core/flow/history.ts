/** What surely ran before a condition. Looking back ends at a label, an `#if`, a lambda's edge or a fixed distance. */

import type { Site } from "../judging/site.js";
import type { FunctionBody } from "../syntax/function-body.js";
import type { Statement } from "../syntax/statements.js";
import { T } from "../syntax/token-kinds.js";
import { countAtMost, type Tokens } from "../syntax/tokens.js";
import { type Expression, partsOf } from "../syntax/tree.js";
import { isLoop, jumpsAway } from "./branches.js";

export type TokenRange = [number, number];

export interface Step {
  /** Of an `if` or a loop, only the test surely ran. */
  statement: Statement;
  /** The way that its test went, if only one leads to the condition. */
  truth: boolean | undefined;
  /** All that may have run since. */
  since: Trail;
}

/** Ranges of tokens as a linked list, so that steps share what they have in common. */
export type Trail = { range: TokenRange; rest: Trail } | undefined;

export function rangesOf(trail: Trail): TokenRange[] {
  const ranges = [];
  for (let link = trail; link; link = link.rest) ranges.push(link.range);
  return ranges;
}

const farthestTokens = 800;

/** Nearest first. `start` is the condition's first token. */
export function historyOf({ tokens }: FunctionBody, statement: Statement, start: number): Step[] {
  const steps: Step[] = [];
  let since: Trail;
  let distance = 0;
  const pass = (first: number, last: number): boolean => {
    since = { range: [first, last], rest: since };
    distance += last - first + 1;
    return distance < farthestTokens;
  };
  const passHeader = ({ header }: Statement): boolean => header >= 0 && pass(header, tokens.partner(header));

  // A loop's own body runs between one test and the next.
  if (!pass(statement.first, isLoop(statement) ? statement.last : start - 1)) return steps;
  for (let inner = statement, outer; (outer = inner.parent); inner = outer) {
    if (outer.children[inner.position] !== inner) break;
    if (outer.kind === "block") {
      for (let position = inner.position - 1; position >= 0; position--) {
        const earlier = outer.children[position]!;
        if (earlier.last - earlier.first > farthestTokens || tokens.crossesDirective(earlier.first, start))
          return steps;
        if (jumpsAway(tokens, earlier) || holdsLabel(tokens, earlier)) return steps;
        const { kind, children, last } = earlier;
        const isExit = kind === "if" && children.length === 1 && jumpsAway(tokens, children[0]!);
        const withBody: Trail =
          isExit || children.length === 0 ? since : { range: [children[0]!.first, last], rest: since };
        steps.push({ statement: earlier, truth: isExit ? false : undefined, since: withBody });
        if (!(isExit ? passHeader(earlier) : pass(earlier.first, earlier.last))) return steps;
      }
      continue;
    }
    if (outer.kind === "switch" || tokens.crossesDirective(outer.first, start)) break;
    if (outer.kind === "if" || outer.kind === "while" || outer.kind === "for")
      steps.push({ statement: outer, truth: inner.position === 0, since });
    if (!(outer.kind === "if" ? passHeader(outer) : pass(outer.first, outer.last))) break;
  }
  return steps;
}

function holdsLabel(tokens: Tokens, statement: Statement): boolean {
  if (statement.kind === "label" || statement.kind === "case" || statement.kind === "unread") return true;
  if (statement.kind === "switch") return false;
  return statement.kind === "simple"
    ? tokens.kind(statement.first) === T.Other
    : statement.children.some((child) => holdsLabel(tokens, child));
}

/** Spares parsing the statements that cannot matter. */
export function stepsNaming({ history }: Site, expression: Expression): Step[] {
  const { tokens } = expression;
  const names = partsOf(expression).filter(({ kind, first, last }) => kind === "name" && first === last);
  return history.filter(({ statement: { first, last, children } }) =>
    names.some((name) => tokens.findLike(name.first, first, children[0]?.first ?? last) >= 0),
  );
}

/** Past this many, asking about each would cost more than the history does. */
const mostMentions = 100;

/** Whether a mention of a variable or a field before the condition may pass the test. It spares finding the history. */
export function mayHaveMention(
  { body, condition }: Site,
  { tokens, last }: Expression,
  test: (name: number) => boolean,
): boolean {
  const mentions = body!.mentionsOf(tokens.word(last));
  const count = countAtMost(mentions, condition.first - 1);
  return count > mostMentions || mentions.slice(0, count).some(test);
}
