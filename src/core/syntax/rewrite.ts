/** An expression's source with small edits. Its layout and comments stay as they are. */

import type { Assignment, Binary, Expression } from "./tree.js";

/** Replaces the text between two offsets. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** The edits lie within the expression's own parentheses, and do not overlap. */
export function rewrite({ tokens, first, last }: Expression, ...edits: Edit[]): string {
  let text = "";
  let from = tokens.start(first);
  for (const edit of edits.toSorted((one, other) => one.start - other.start)) {
    text += tokens.text.slice(from, edit.start) + edit.text;
    from = edit.end;
  }
  return text + tokens.text.slice(from, tokens.end(last));
}

/** With its parentheses. */
export function replacing({ tokens, first, last, parens }: Expression, text: string): Edit {
  return { start: tokens.start(first - parens), end: tokens.end(last + parens), text };
}

export function operatorToken({ left }: Binary | Assignment): number {
  return left.last + left.parens + 1;
}

export function replacingOperator(expression: Binary | Assignment, text: string): Edit {
  const token = operatorToken(expression);
  return { start: expression.tokens.start(token), end: expression.tokens.end(token), text };
}

/** Parentheses from the start of one operand to the end of another. */
export function grouping(from: Expression, to: Expression): Edit[] {
  const [{ start }, { end }] = [replacing(from, ""), replacing(to, "")];
  return [
    { start, end: start, text: "(" },
    { start: end, end, text: ")" },
  ];
}

export function withOperator(expression: Binary | Assignment, operator: string): string {
  return rewrite(expression, replacingOperator(expression, operator));
}
