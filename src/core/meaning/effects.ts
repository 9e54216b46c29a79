/** Whether running an expression twice gives the same value, and changes nothing. */

import { isConstantName, isNull, isUnary, isZero, lastNameOf, truthLiteral, withoutHints } from "../syntax/forms.js";
import { type Call, type Expression, isSame, partsOf } from "../syntax/tree.js";
import { wordsOf } from "../syntax/words.js";
import type { Scope } from "./scope.js";

const standardQuery =
  /^(?:str(?:n?len|n?(?:case|i)?cmp|r?chr|str|c?spn)|mem(?:cmp|chr)|is(?:alpha|digit|alnum|space|xdigit|upper|lower|print|punct|nan|inf|finite)|to(?:lower|upper)|f?abs|getenv|ato[il]|hto[n][sl]|ntoh[sl]|S_IS\w+)$/;
const queryWords = new Set(
  "is has have can contains empty size length count valid equal equals eq starts ends exists cmp compare".split(" "),
);
const accessorWords = new Set("get type kind name value data begin end front back first second at find".split(" "));
/** Each call of one of these may give something new. */
const changingWords = new Set(
  [
    "add append push write put next read pop take consume parse skip accept match try lock wait poll set clear and inc dec alloc new create",
    "char byte bytes bit bits line token word time tick ticks clock random rand key event input reg status state",
    "busy ready done running alive pending locked atomic once u ue se int uint be le id",
  ].flatMap((line) => line.split(" ")),
);

/** No assignment, `volatile` or call, other than calls whose names say that they only ask. */
export function isRepeatable(scope: Scope, expression: Expression): boolean {
  return partsOf(expression).every((part) => {
    switch (part.kind) {
      case "assignment":
      case "update":
      case "new":
      case "opaque":
        return false;
      case "call":
        return isQuery(part) && !mayFillArgument(scope, part);
      case "cast":
        return !/\bvolatile\b/.test(part.tokens.spell(part.first, part.operand.first));
      case "binary":
        // A stream is read by `>>`.
        return part.operator !== ">>" || !scope.isCpp || part.right.kind === "number" || isNumber(scope, part.left);
      case "name":
      case "member":
        return !isVolatile(scope, part);
      default:
        return true;
    }
  });
}

/** `is_number(text, value)`, where `value` was declared empty and may be taken by reference. */
function mayFillArgument(scope: Scope, { args }: Call): boolean {
  if (!scope.isCpp || args.length < 2) return false;
  const local = scope.localOf(args.at(-1)!);
  const initial = local?.declaration.initial;
  const isEmpty = !initial || isNull(initial) || isZero(initial) || truthLiteral(initial) === false;
  return local?.statement !== undefined && isEmpty && !local.declaration.qualifiers.includes("const");
}

function isNumber(scope: Scope, expression: Expression): boolean {
  return scope.typeOf(expression)?.kind === "integer";
}

function isQuery(call: Call): boolean {
  if (withoutHints(call) !== call) return true;
  const name = lastNameOf(call.callee) ?? "";
  if (standardQuery.test(name) || /cmpi?$/.test(name)) return true;
  // `add(total, n, &total)`
  if (
    call.args.some(
      (argument) =>
        isUnary(argument, "&") &&
        argument.operand.kind === "name" &&
        call.args.some((other) => isSame(other, argument.operand)),
    )
  )
    return false;
  const words = wordsOf(name).map((word) => word.toLowerCase());
  if (words.some((word) => changingWords.has(word))) return false;
  const isAccessor =
    call.callee.kind === "member" &&
    name !== "get" &&
    !call.args.some((each) => isUnary(each, "&")) &&
    accessorWords.has(words[0] ?? "");
  return isAccessor || words.some((word) => queryWords.has(word));
}

function isVolatile(scope: Scope, expression: Expression): boolean {
  return scope.definitionsOf(expression).some((definition) => {
    // A macro may stand for a device's register, or for a call.
    if (definition.kind === "macro")
      return (
        !definition.parameters &&
        /volatile|\w\s*\(|\(\s*\*/.test(definition.text) &&
        scope.likelyValueOf(expression) === undefined
      );
    if (definition.kind !== "declaration") return false;
    const { qualifiers, type } = definition.declaration;
    return (
      qualifiers.includes("volatile") ||
      qualifiers.includes("_Atomic") ||
      (type.kind === "named" && /atomic/i.test(type.name))
    );
  });
}

/** A macro may assign to its argument, skip it, or jump. */
export function mayBeMacro(scope: Scope, callee: Expression): boolean {
  if (callee.kind !== "name") return false;
  const definitions = scope.definitionsOf(callee);
  return definitions.length === 0 || isConstantName(callee.name) || definitions.some(({ kind }) => kind === "macro");
}
