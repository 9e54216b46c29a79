/** The values of integer constant expressions, through macros, enumerators and `const` variables. */

import { functionNameOf, isUnary } from "../syntax/forms.js";
import { type Binary, type Call, childrenOf, type Expression, isSame } from "../syntax/tree.js";
import type { Definition } from "./definitions.js";
import type { Scope } from "./scope.js";
import { standardConstant } from "./standard-library.js";

interface Evaluation {
  scope: Scope;
  trustsConditional: boolean;
  /** Macros can name each other in a ring, or double at each level. */
  stepsLeft: number;
}

type Arguments = ReadonlyMap<string, bigint | undefined>;

export function evaluate(scope: Scope, expression: Expression, trustsConditional: boolean): bigint | undefined {
  return valueIn({ scope, trustsConditional, stepsLeft: 300 }, expression);
}

function valueIn(evaluation: Evaluation, expression: Expression, args?: Arguments): bigint | undefined {
  if (--evaluation.stepsLeft < 0) return undefined;
  const { scope } = evaluation;
  const valueOf = (inner: Expression): bigint | undefined => valueIn(evaluation, inner, args);
  switch (expression.kind) {
    case "number":
      return literalValue(expression.text);
    case "char":
      return characterValue(expression.text);
    case "name":
      if (args?.has(expression.name)) return args.get(expression.name);
      return (
        standardConstant(expression.name) ??
        sameFor(scope.definitionsOf(expression), (definition) => definedValue(evaluation, definition))
      );
    case "unary": {
      const operand = expression.operator === "*" ? undefined : valueOf(expression.operand);
      if (operand === undefined || (expression.operator !== "!" && isUnsignedLiteral(expression.operand)))
        return undefined;
      return { "-": -operand, "+": operand, "~": ~operand, "!": operand === 0n ? 1n : 0n }[expression.operator];
    }
    case "cast": {
      const value = valueOf(expression.operand);
      const type = value === undefined ? undefined : scope.resolve(expression.type);
      if (value === undefined || type?.kind !== "integer") return value === 0n || value === 1n ? value : undefined;
      const limit = 1n << BigInt(type.leastBits - (type.signed === false ? 0 : 1));
      return value < limit && value >= (type.signed ? -limit : 0n) ? value : undefined;
    }
    case "sizeof":
      return expression.operator === "sizeof" ? sizeInBytes(evaluation, expression.operand) : undefined;
    case "binary":
    case "call": {
      const array = countedArray(expression);
      if (array) return lengthIn(evaluation, array);
      if (expression.kind === "call") return expansionValue(evaluation, expression, expression.args.map(valueOf));
      const left = valueOf(expression.left);
      const right = left === undefined ? undefined : valueOf(expression.right);
      return left === undefined || right === undefined ? undefined : computed(expression, left, right);
    }
    default:
      return undefined;
  }
}

function definedValue(evaluation: Evaluation, definition: Definition): bigint | undefined {
  if (definition.kind === "enumerator") return definition.value && valueIn(evaluation, definition.value);
  if (definition.kind === "macro") {
    const { body, parameters, conditional } = definition;
    return body && !parameters && (evaluation.trustsConditional || !conditional)
      ? valueIn(evaluation, body)
      : undefined;
  }
  if (definition.kind !== "declaration") return undefined;
  const { qualifiers, type, initial, reference, token } = definition.declaration;
  const isShared = definition.owner === "" || qualifiers.includes("static");
  const isFixed =
    (qualifiers.includes("const") || qualifiers.includes("constexpr")) && !qualifiers.includes("volatile");
  if (!initial || !isFixed || !isShared || reference || type.kind !== "named") return undefined;
  // A parameter's default is no constant.
  const { body } = evaluation.scope;
  if (initial.tokens === body?.tokens && token < body.extent.body) return undefined;
  const value = valueIn(evaluation, initial);
  const resolved = value === undefined ? undefined : evaluation.scope.resolve(type);
  return value !== undefined && (value >= 0n || (resolved?.kind === "integer" && resolved.signed)) ? value : undefined;
}

function expansionValue(evaluation: Evaluation, call: Call, values: (bigint | undefined)[]): bigint | undefined {
  if (call.callee.kind !== "name" || values.length === 0 || values.includes(undefined)) return undefined;
  return sameFor(evaluation.scope.definitionsOf(call.callee), (macro) => {
    if (macro.kind !== "macro" || !macro.body || macro.parameters?.length !== values.length) return undefined;
    if (macro.conditional && !evaluation.trustsConditional) return undefined;
    return valueIn(evaluation, macro.body, new Map(macro.parameters.map((name, index) => [name, values[index]])));
  });
}

function sameFor(
  definitions: Definition[],
  valueOf: (definition: Definition) => bigint | undefined,
): bigint | undefined {
  const value = definitions[0] && valueOf(definitions[0]);
  return value !== undefined && definitions.slice(1).every((each) => valueOf(each) === value) ? value : undefined;
}

/** Below zero, it wraps round to a value that depends on its width. */
function isUnsignedLiteral(expression: Expression): boolean {
  return expression.kind === "number" && /[uU]/.test(expression.text);
}

function computed(expression: Binary, left: bigint, right: bigint): bigint | undefined {
  const { operator } = expression;
  if (operator === "-" && left < right && isUnsignedLiteral(expression.left)) return undefined;
  if (operator === "+" || operator === "-") return operator === "+" ? left + right : left - right;
  if (operator === "*") return BigInt.asIntN(128, left * right);
  if (operator === "&") return left & right;
  if (operator === "|") return left | right;
  if (operator === "^") return left ^ right;
  // With a negative operand, the rest depend on its width and sign.
  if (left < 0n || right < 0n) return undefined;
  if (operator === "<<" && right < 64n) return left << right;
  if (operator === ">>" && right < 64n) return left >> right;
  if (operator === "/" && right > 0n) return left / right;
  return operator === "%" && right > 0n ? left % right : undefined;
}

/** The array in `sizeof a / sizeof a[0]` or `ARRAY_SIZE(a)`. */
export function countedArray(expression: Expression): Expression | undefined {
  if (expression.kind === "call") {
    const counts = /^(?:\w*ARRAY_?(?:SIZE|LEN|LENGTH|COUNT|ELEMS)|_?countof|n_?items|\w*N_?ELEM\w*|lengthof|size)$/i;
    return expression.args.length === 1 && counts.test(functionNameOf(expression) ?? "")
      ? expression.args[0]
      : undefined;
  }
  if (expression.kind !== "binary" || expression.operator !== "/") return undefined;
  const { left, right } = expression;
  if (left.kind !== "sizeof" || right.kind !== "sizeof") return undefined;
  const { operand } = right;
  const whole = operand.kind === "index" || isUnary(operand, "*") ? childrenOf(operand)[0] : undefined;
  return whole && isSame(whole, left.operand) ? whole : undefined;
}

/** How many elements an array has. */
export function lengthOf(scope: Scope, array: Expression): bigint | undefined {
  return lengthIn({ scope, trustsConditional: false, stepsLeft: 300 }, array);
}

function lengthIn(evaluation: Evaluation, array: Expression): bigint | undefined {
  const type = evaluation.scope.typeOf(array);
  return type?.kind === "array" && type.size ? valueIn(evaluation, type.size) : undefined;
}

function sizeInBytes(evaluation: Evaluation, operand: Expression): bigint | undefined {
  const text = stringValue(operand);
  if (text !== undefined) return BigInt(text.length + 1);
  const type = evaluation.scope.typeOf(operand);
  const element = type?.kind === "array" ? evaluation.scope.resolve(type.of) : undefined;
  return element?.kind === "integer" && element.mostBits === 8 ? lengthIn(evaluation, operand) : undefined;
}

/** Undefined for a float, or a literal with a suffix of its own. */
export function literalValue(text: string): bigint | undefined {
  if (text === "0") return 0n;
  const digits = /^(0[xX][\da-fA-F]+|0[bB][01]+|0[0-7]*|[1-9]\d*)[uUlLzZ]*$/.exec(text.replaceAll("'", ""))?.[1];
  return digits === undefined || digits.length > 66 ? undefined : BigInt(digits.replace(/^0(?=\d)/, "0o"));
}

/** Only for ASCII, where the sign of `char` makes no difference. */
function characterValue(text: string): bigint | undefined {
  const character = unescaped(text.slice(text.indexOf("'") + 1, -1));
  return character?.length === 1 && character < "\x80" ? BigInt(character.charCodeAt(0)) : undefined;
}

/** The bytes of one plain string literal, a character for each. */
export function stringValue(expression: Expression): string | undefined {
  const isPlain = expression.kind === "string" && expression.first === expression.last && expression.text[0] === '"';
  return isPlain ? unescaped(expression.tokens.word(expression.first).slice(1, -1)) : undefined;
}

const escapes: Record<string, string> = { n: "\n", t: "\t", r: "\r", a: "\x07", b: "\b", f: "\f", v: "\v", e: "\x1b" };

export function unescaped(text: string): string | undefined {
  if (/[^\t -~]|\\[uU]/.test(text)) return undefined;
  return text.replace(/\\(?:x([\da-fA-F]+)|([0-7]{1,3})|(.))/g, (_, hex?: string, octal?: string, letter = "") =>
    (hex ?? octal) ? String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(octal!, 8)) : (escapes[letter] ?? letter),
  );
}
