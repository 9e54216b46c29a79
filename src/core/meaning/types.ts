/** Types with their typedefs resolved. An integer's width is a range, so that a proof holds on every usual target. */

import { isConstantName, unqualified } from "../syntax/forms.js";
import type { Type } from "../syntax/tree.js";
import type { Scope } from "./scope.js";

export interface Integer {
  kind: "integer";
  /** Undefined where it varies, as for `char`. */
  signed: boolean | undefined;
  leastBits: number;
  mostBits: number;
}

export type ValueType =
  | Integer
  | { kind: "bool" | "void" }
  | { kind: "float"; name: string }
  /** `name` may hold a namespace and template arguments. In C++, a name that is not known is taken for a class. */
  | { kind: "record" | "enum"; name: string }
  | Exclude<Type, { kind: "named" }>;

export const INT = integer(true, 32);

export function integer(signed: boolean | undefined, leastBits: number, mostBits = leastBits): Integer {
  return { kind: "integer", signed, leastBits, mostBits };
}

export function isUnsigned(type: ValueType | undefined): type is Integer {
  return type?.kind === "integer" && type.signed === false;
}

/** All that the type can hold on any target. */
export function rangeOf(type: ValueType | undefined): [bigint, bigint] | undefined {
  if (type?.kind === "bool") return [0n, 1n];
  if (type?.kind !== "integer") return undefined;
  const half = 1n << BigInt(type.mostBits - 1);
  return [type.signed === false ? 0n : -half, type.signed === true ? half - 1n : 2n * half - 1n];
}

export function resolveType(scope: Scope, type: Type, depth = 0): ValueType | undefined {
  if (type.kind !== "named") return type;
  const { name, tag } = type;
  if (tag) return { kind: tag, name };
  if (name === "" || name === "auto" || depth > 8) return undefined;
  const builtIn = builtInType(name, scope);
  if (builtIn) return builtIn;

  const plain = name.replace(/^(?:std)?::(?=\w+_t$)/, "");
  if (plain.includes("<") || plain.startsWith("std::"))
    return /::\w+$/.test(plain) && plain.includes("<") ? undefined : { kind: "record", name };
  const { names, body } = scope;
  // In a template, any name may be a parameter.
  if (body?.extent.generic && !/^(?:u?int\d+|s?size)_t$/.test(plain)) return undefined;
  if (scope.isCpp && names.membersNamed(unqualified(plain)).some(isTypedef)) return undefined;
  const candidates = names.definitionsOf(unqualified(plain));
  if (candidates.length === 0) return scope.isCpp && !isConstantName(plain) ? { kind: "record", name } : undefined;
  // Another namespace may have a class of that name.
  if (plain.includes("::")) return undefined;
  return agreed(
    candidates.map((each) => (isTypedef(each) ? resolveType(scope, each.declaration.type, depth + 1) : undefined)),
  );
}

function isTypedef<Each extends ReturnType<Scope["definitionsOf"]>[number]>(
  definition: Each,
): definition is Each & { kind: "declaration" } {
  return definition.kind === "declaration" && definition.declaration.qualifiers.includes("typedef");
}

/** What is true of all the candidates. */
export function agreed(types: (ValueType | undefined)[]): ValueType | undefined {
  return types.length === 0 ? undefined : types.reduce(merged);
}

const unclear: Type = { kind: "named", name: "" };

function merged(one: ValueType | undefined, other: ValueType | undefined): ValueType | undefined {
  if (!one || !other || one.kind !== other.kind) return undefined;
  if (one.kind === "integer" && other.kind === "integer") {
    const signed = one.signed === other.signed ? one.signed : undefined;
    return integer(signed, Math.min(one.leastBits, other.leastBits), Math.max(one.mostBits, other.mostBits));
  }
  if (spellType(one) === spellType(other)) return one;
  if (one.kind === "pointer") return { kind: "pointer", to: unclear };
  if (one.kind === "array") return { kind: "array", of: unclear, size: undefined };
  if (one.kind !== "function" || other.kind !== "function") return undefined;
  const returns = spellType(one.returns) === spellType(other.returns) ? one.returns : unclear;
  return { kind: "function", returns, parameters: [], variadic: true };
}

function spellType(type: Type | ValueType): string {
  switch (type.kind) {
    case "pointer":
      return `${spellType(type.to)}*`;
    case "array":
      return `${spellType(type.of)}[${type.size?.tokens.canonical(type.size.first, type.size.last)}]`;
    case "function":
      return `${spellType(type.returns)}(${type.parameters.map((each) => spellType(each.type)).join()})`;
    default:
      return "name" in type ? type.name : type.kind;
  }
}

function builtInType(name: string, { target }: Scope): ValueType | undefined {
  const signed = !name.startsWith("unsigned ");
  switch (signed ? name : name.slice("unsigned ".length)) {
    case "char":
      return integer(signed ? target?.char && target.char === "signed" : false, 8);
    case "signed char":
      return integer(true, 8);
    case "short":
      return integer(signed, 16);
    case "int":
      return integer(signed, 32);
    case "long":
      return integer(signed, target?.bits ?? 32, target?.bits ?? 64);
    case "long long":
    case "__int64":
      return integer(signed, 64);
    case "float":
    case "double":
    case "long double":
      return { kind: "float", name };
    case "bool":
    case "void":
      return { kind: name as "bool" | "void" };
    default:
      return undefined;
  }
}
