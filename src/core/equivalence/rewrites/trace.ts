/** What one version does within a rewritten region, as events with the guards under which they happen. */

import type { Scope } from "../../meaning/scope.js";
import { isJunction, isLiteral, isNull, isUnary, truthLiteral, withoutHints } from "../../syntax/forms.js";
import type { Condition } from "../../syntax/locate.js";
import type { Statement } from "../../syntax/statements.js";
import { childrenOf, type Expression } from "../../syntax/tree.js";
import { isTrue, type Value } from "../execution/values.js";
import type { Watcher } from "../pair.js";
import { and } from "../terms/logic.js";
import type { Term } from "../terms/term.js";
import { holdersOf, type Side } from "./regions.js";

export type Event = { guard: Term } & (
  | { kind: "step"; text: string; isInside: boolean }
  | { kind: "call"; made: Term; step: string }
  | { kind: "test"; condition: Condition; value: Value }
  | ({ kind: "operand"; value: Value } & Operand)
);

export const entering = "#enter";
export const leaving = "#leave";

export class Trace {
  events: Event[] = [];
  /** The text of each statement that holds no other, from the first rewritten condition to the function's end. */
  readonly steps = new Set<string>();
  /** Those within the region. */
  readonly ownSteps = new Set<string>();
  private step: string | undefined;
  private readonly start: Statement;
  private readonly leaves = new Map<Statement, string>();
  private readonly shapes: { condition: Condition; root: Expression; operands: Operand[] }[];

  constructor(
    readonly scope: Scope,
    private readonly side: Side,
  ) {
    this.start = holdersOf(side)[0]!;
    const body = scope.body!;
    const { tokens } = body;
    const visit = (statement: Statement): void => {
      const { kind, first, last, children } = statement;
      children.forEach(visit);
      if (first < this.start.first || !/^(?:simple|return|goto|break|continue)$/.test(kind)) return;
      // A statement that holds a rewritten condition is the same step if the rest of it is unchanged.
      const inner = side.conditions.find((each) => each.first >= first && each.last <= last);
      const text = inner
        ? `${tokens.canonical(first, inner.first - 1)} # ${tokens.canonical(inner.last + 1, last)}`
        : tokens.canonical(first, last);
      this.leaves.set(statement, text);
      // A bare jump does nothing itself, and refactorings add and remove them freely.
      if (kind === "simple" || (kind === "return" && last > first + 1)) this.steps.add(text);
      if (last <= side.statements.at(-1)!.last) this.ownSteps.add(text);
    };
    visit(body.root);
    this.shapes = side.conditions.map((condition) => {
      const root = withoutHints(body.parser.parseOrOpaque(tokens, condition.first, condition.last));
      return { condition, root, operands: operandsIn(root) };
    });
  }

  /** The runs parse for themselves, so their expressions are known by their places. */
  readonly watcher: Watcher = {
    onPass: () => (this.events = []),
    onStatement: (statement, guard) => {
      if (statement === this.start) this.events.push({ kind: "step", text: entering, isInside: true, guard });
      const text = (this.step = this.leaves.get(statement));
      const isInside = statement.last <= this.side.statements.at(-1)!.last;
      if (text !== undefined) this.events.push({ kind: "step", text, isInside, guard });
    },
    afterStatement: (statement, guard) => {
      this.step = undefined;
      if (statement === this.side.statements.at(-1))
        this.events.push({ kind: "step", text: leaving, isInside: true, guard });
    },
    onCall: (made, guard) => {
      if (this.step !== undefined) this.events.push({ kind: "call", made, step: this.step, guard });
    },
    onValue: (expression, value, guard) => {
      if (expression.tokens !== this.scope.body!.tokens) return;
      for (const { condition, root, operands } of this.shapes) {
        const operand = operands.find((each) => isAt(each.expression, expression));
        if (operand) this.events.push({ kind: "operand", ...operand, value, guard });
        if (isAt(root, expression)) this.events.push({ kind: "test", condition, value, guard });
      }
    },
  };

  /** The guard of each time that the step is taken within the region. */
  guardsOf(text: string): Term[] {
    return this.events.flatMap((event) =>
      event.kind === "step" && event.isInside && event.text === text ? event.guard : [],
    );
  }

  /** Where the condition holds, for each time that it is tested. */
  truthsOf(condition: Condition): Term[] {
    return this.events.flatMap((event) =>
      event.kind === "test" && event.condition === condition ? and(event.guard, isTrue(event.value)) : [],
    );
  }
}

/** Its truth is kept or chooses a value, so no statement shows which it was. */
export function isValue({ kind }: Condition): boolean {
  return kind === "return" || kind === "assignment" || kind === "ternary";
}

function isAt(one: Expression, other: Expression): boolean {
  return one.first === other.first && one.last === other.last;
}

interface Operand {
  expression: Expression;
  /** Only its truth matters. */
  isTested: boolean;
}

/** The names, fields, elements and calls that a condition computes with. */
function operandsIn(whole: Expression, isTested = true): Operand[] {
  const expression = withoutHints(whole);
  const { kind } = expression;
  const isOperation =
    /^(?:binary|conditional|cast)$/.test(kind) || (kind === "unary" && !/[*&]/.test(expression.operator));
  if (!isOperation)
    return isLiteral(expression) || isNull(expression) || truthLiteral(expression) !== undefined
      ? []
      : [{ expression, isTested }];
  return childrenOf(expression).flatMap((child) =>
    operandsIn(child, isJunction(expression) || isUnary(expression, "!")),
  );
}
