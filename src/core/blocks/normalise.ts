/**
 * The one normaliser, for training and review alike. A pattern keeps an expression's operators and which names repeat,
 * and drops names, layout, surplus parentheses, arguments and the order of operands that commute.
 */

import { isConstantName, isNull, mirrored, truthLiteral, withoutHints } from "../syntax/forms.js";
import { precedenceOf } from "../syntax/precedence.js";
import type { Binary, Expression } from "../syntax/tree.js";

/** `text` has a `$` for each of `names`. */
export interface Form {
  text: string;
  names: string[];
  operators: number;
}

export function patternOf(expression: Expression): string {
  const { text, names } = formOf(expression);
  return lettered(text, names);
}

export function formOf(expression: Expression): Form {
  const form: Form = { text: "", names: [], operators: 0 };
  form.text = spell(expression, form);
  return form;
}

/** Gives each distinct name a letter, in order of appearance. */
export function lettered(text: string, names: string[]): string {
  const distinct: string[] = [];
  let pattern = "";
  let from = 0;
  for (const name of names) {
    const slot = text.indexOf("$", from);
    let letter = distinct.indexOf(name);
    if (letter < 0) letter = distinct.length < 25 ? distinct.push(name) - 1 : 25;
    pattern += text.slice(from, slot) + String.fromCharCode(97 + letter);
    from = slot + 1;
  }
  return pattern + text.slice(from);
}

function spell(expression: Expression, form: Form): string {
  switch (expression.kind) {
    case "name":
      if (isNull(expression)) return "NULL";
      if (truthLiteral(expression) !== undefined) return "BOOL";
      if (isConstantName(expression.name)) return "K";
      form.names.push(expression.name);
      return "$";
    case "number":
      return expression.text === "0" || expression.text === "1" ? expression.text : "N";
    case "char":
      return "CHAR";
    case "string":
      return "TEXT";
    case "sizeof":
      return "SIZE";
    case "member": {
      const object = operand(expression.object, Infinity, form);
      return object.endsWith(".F") ? object : `${object}.F`;
    }
    case "index":
      return `${operand(expression.object, Infinity, form)}[]`;
    case "call": {
      const plain = withoutHints(expression);
      if (plain !== expression) return spell(plain, form);
      return `${operand(expression.callee, Infinity, form)}()`;
    }
    case "cast":
      form.operators++;
      return `(T)${operand(expression.operand, precedenceOf(expression), form)}`;
    case "unary":
    case "update": {
      const inner = operand(expression.operand, precedenceOf(expression), form);
      if (expression.operand.kind !== "number") form.operators++;
      return expression.kind === "update" && !expression.prefix
        ? inner + expression.operator
        : expression.operator + inner;
    }
    case "binary":
      return spellBinary(expression, form);
    case "assignment":
      form.operators++;
      return `${spell(expression.left, form)} ${expression.operator} ${spell(expression.right, form)}`;
    case "conditional":
      form.operators++;
      return `${operand(expression.test, precedenceOf(expression) + 1, form)} ? X : X`;
    default:
      return "X";
  }
}

const commuting = new Set(["==", "!=", "+", "*", "&", "|", "^"]);

function spellBinary(expression: Binary, form: Form): string {
  const { names } = form;
  const start = names.length;
  // Both sides are bracketed at equal precedence, so that swapping them keeps the grouping.
  const least = precedenceOf(expression) + 1;
  const side = (child: Expression): string => {
    const chains =
      child.kind === "binary" && child.operator === expression.operator && !/[=<>/%-]/.test(child.operator);
    return operand(child, chains ? 0 : least, form);
  };
  const left = side(expression.left);
  const middle = names.length;
  const right = side(expression.right);
  form.operators++;

  const operator =
    expression.operator === ">" || expression.operator === ">=" ? mirrored[expression.operator] : expression.operator;
  const swaps = operator !== expression.operator || (commuting.has(operator) && right < left);
  if (!swaps) return `${left} ${operator} ${right}`;
  if (middle > start && names.length > middle) names.push(...names.splice(start, middle - start));
  return `${right} ${operator} ${left}`;
}

function operand(expression: Expression, leastPrecedence: number, form: Form): string {
  const text = spell(expression, form);
  const plain = expression.kind === "call" ? withoutHints(expression) : expression;
  return precedenceOf(plain) < leastPrecedence ? `(${text})` : text;
}
