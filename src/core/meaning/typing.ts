/** The type of an expression, by C's rules. */

import { isTest, truthLiteral } from "../syntax/forms.js";
import type { Binary, Call, Declaration, Expression, Type } from "../syntax/tree.js";
import { literalValue } from "./constants.js";
import type { Scope } from "./scope.js";
import { agreed, INT, type Integer, integer, type ValueType } from "./types.js";

const unclear: Type = { kind: "named", name: "" };

export function inferType(scope: Scope, expression: Expression): ValueType | undefined {
  if (isTest(expression) || truthLiteral(expression) !== undefined) return { kind: "bool" };
  switch (expression.kind) {
    case "name":
      if (expression.name === "this" && scope.body?.extent.owner)
        return { kind: "pointer", to: { kind: "named", name: scope.body.extent.owner, tag: "record" } };
      return declaredType(scope, expression);
    case "member":
      return declaredType(scope, expression);
    case "number":
      return numberType(expression.text);
    case "char":
      return INT;
    case "sizeof":
      return scope.resolve({ kind: "named", name: "size_t" });
    case "cast":
      return scope.resolve(expression.type);
    case "assignment":
      return scope.typeOf(expression.left);
    case "update":
      return scope.typeOf(expression.operand);
    case "index":
      return elementType(scope, scope.typeOf(expression.object));
    case "call":
      return resultType(scope, expression);
    case "binary":
      return binaryType(scope, expression);
    case "unary": {
      const operand = scope.typeOf(expression.operand);
      if (expression.operator === "*") return operand && scope.pointee(operand);
      if (expression.operator !== "&") return operand?.kind === "float" ? operand : promoted(operand);
      const [declaration, other] = scope.declarationsOf(expression.operand);
      return { kind: "pointer", to: declaration && !other ? declaration.type : unclear };
    }
    default:
      return undefined;
  }
}

function declaredType(scope: Scope, expression: Expression): ValueType | undefined {
  return agreed(
    scope.definitionsOf(expression).map((definition) => {
      if (definition.kind === "enumerator") return { kind: "enum", name: definition.tag };
      return definition.kind === "declaration" ? typeOfDeclared(scope, definition.declaration) : undefined;
    }),
  );
}

function typeOfDeclared(scope: Scope, { type, qualifiers, initial, bits }: Declaration): ValueType | undefined {
  if (qualifiers.includes("typedef")) return undefined;
  if (type.kind === "named" && type.name === "auto") {
    const value = initial && scope.typeOf(initial);
    if (value?.kind === "array") return { kind: "pointer", to: value.of };
    return value?.kind === "function" ? undefined : value;
  }
  const resolved = scope.resolve(type);
  if (!bits || resolved?.kind !== "integer") return resolved;
  const width = Number(scope.valueOf(bits) ?? 0);
  return width > 0 ? integer(resolved.signed && undefined, width) : undefined;
}

function numberType(text: string): ValueType | undefined {
  const value = literalValue(text);
  if (value === undefined) return { kind: "float", name: /f$/i.test(text) ? "float" : "double" };
  const suffix = /[ul]*$/i.exec(text)![0].toLowerCase();
  const isWide = suffix.includes("ll") || value >= 1n << 32n;
  const signed = suffix.includes("u") ? false : value < 1n << 31n || undefined;
  return integer(signed, isWide ? 64 : 32, isWide || suffix.includes("l") || (!signed && !suffix) ? 64 : 32);
}

const container =
  /^std::(?:w?string|string_view|basic_string|vector|array|deque|list|span|(?:unordered_)?(?:map|set))\b/;

function isStandardContainer(type: ValueType | undefined): type is ValueType & { name: string } {
  return type?.kind === "record" && container.test(type.name);
}

export function isStandardString(type: ValueType | undefined): boolean {
  return type?.kind === "record" && /^(?:std::)?(?:w?string|string_view)$/.test(type.name);
}

function elementType(scope: Scope, type: ValueType | undefined): ValueType | undefined {
  return type?.kind === "pointer" || type?.kind === "array" ? scope.pointee(type) : undefined;
}

function resultType(scope: Scope, { callee, args }: Call): ValueType | undefined {
  if (callee.kind === "member") {
    const object = scope.typeOf(callee.object);
    const isSize = /^(?:size|length|count)$/.test(callee.field) && isStandardContainer(object);
    if (isSize || (/^r?find/.test(callee.field) && isStandardString(object)))
      return scope.resolve({ kind: "named", name: "size_t" });
  }
  const type = scope.typeOf(callee);
  const called = type?.kind === "pointer" ? scope.resolve(type.to) : type;
  if (called?.kind !== "function") return undefined;
  // With too many arguments, it is another function of that name.
  const isOther = !called.variadic && called.parameters.length > 0 && args.length > called.parameters.length;
  return isOther ? undefined : scope.resolve(called.returns);
}

function binaryType(scope: Scope, { operator, left, right }: Binary): ValueType | undefined {
  const [one, other] = [scope.typeOf(left), scope.typeOf(right)];
  if (operator === ",") return other;
  if (operator === "<<" || operator === ">>") return promoted(one);
  if (one?.kind === "pointer" || one?.kind === "array") {
    if (other?.kind === "pointer" || other?.kind === "array") return scope.resolve({ kind: "named", name: "long" });
    const isOffset = operator === "+" || promoted(other) !== undefined;
    return isOffset ? { kind: "pointer", to: one.kind === "pointer" ? one.to : one.of } : undefined;
  }
  if (one?.kind === "float" || other?.kind === "float") return one?.kind === "float" ? one : other;
  const asConstant = (side: Expression): Integer | undefined => {
    const value = scope.valueOf(side);
    return value !== undefined && value >= 0n && value < 1n << 31n && side.kind === "name"
      ? integer(undefined, 32)
      : undefined;
  };
  const [first, second] = [promoted(one) ?? asConstant(left), promoted(other) ?? asConstant(right)];
  return first && second && converted(first, second);
}

export function promoted(type: ValueType | undefined): Integer | undefined {
  if (type?.kind === "bool") return INT;
  if (type?.kind !== "integer") return undefined;
  if (type.mostBits < 32) return INT;
  return type.leastBits < 32 ? integer(type.signed || undefined, 32, type.mostBits) : type;
}

/** The usual arithmetic conversions. */
function converted(one: Integer, other: Integer): Integer {
  const covers = (wide: Integer, narrow: Integer): boolean =>
    wide.leastBits >= narrow.leastBits && wide.mostBits >= narrow.mostBits;
  const signOver = (wide: Integer, narrow: Integer): boolean | undefined => {
    if (wide.signed === false && covers(wide, narrow)) return false;
    return wide.signed && wide.leastBits > narrow.mostBits ? true : undefined;
  };
  const signed = one.signed === other.signed ? one.signed : (signOver(one, other) ?? signOver(other, one));
  return integer(signed, Math.max(one.leastBits, other.leastBits), Math.max(one.mostBits, other.mostBits));
}
