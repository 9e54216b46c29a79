/** How tightly operators bind, for printing an expression with the parentheses that it needs. */

import { type Expression, outerTextOf } from "./tree.js";

const levels = [
  ",",
  "=",
  "?",
  "||",
  "&&",
  "|",
  "^",
  "&",
  "== !=",
  "< <= > >=",
  "<=>",
  "<< >>",
  "+ -",
  "* / %",
  ".* ->*",
];
const binding = new Map(levels.flatMap((operators, level) => operators.split(" ").map((each) => [each, level])));

const PREFIX = levels.length;

function bindingOf(operator: string): number {
  return binding.get(operator) ?? PREFIX;
}

export function precedenceOf(expression: Expression): number {
  switch (expression.kind) {
    case "binary":
      return bindingOf(expression.operator);
    case "assignment":
      return bindingOf("=");
    case "conditional":
      return bindingOf("?");
    case "unary":
    case "cast":
      return PREFIX;
    case "update":
      return expression.prefix ? PREFIX : Infinity;
    default:
      return Infinity;
  }
}

/** The expression as written, in parentheses if it needs them to be an operand of the operator. */
export function asOperandOf(operator: string, expression: Expression): string {
  const text = outerTextOf(expression);
  const isLoose = precedenceOf(expression) < Math.min(bindingOf(operator) + 1, PREFIX);
  return isLoose && expression.parens === 0 ? `(${text})` : text;
}
