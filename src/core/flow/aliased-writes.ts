/** Whether a write under another name may change what an expression reads. In doubt, it may. */

import { isScalar } from "../aliases/frame.js";
import { Layouts } from "../aliases/layouts.js";
import type { Scope } from "../meaning/scope.js";
import { placeEnd, targetOf } from "../pointers/mentions.js";
import type { SourceFile } from "../source/source-file.js";
import { isConstantName, isUnary, unqualified } from "../syntax/forms.js";
import { isCloser, T } from "../syntax/token-kinds.js";
import type { Tokens } from "../syntax/tokens.js";
import type { Expression, Member } from "../syntax/tree.js";
import type { TokenRange } from "./history.js";

/** `operator` is an assignment, `++` or `--`. `parts` are all those of the expression. */
export function mayWriteAlias(scope: Scope, tokens: Tokens, operator: number, parts: Expression[]): boolean {
  const range = writtenBy(tokens, operator);
  const target = range && scope.names.file.parser.parse(tokens, ...range);
  if (!target) return true;
  if (scope.localOf(target)?.declaration.token === target.first) return false;
  if (tokens.kind(target.first - 1) === T.Star) return true;
  return parts.some((part) => mayOverlap(scope, target, part));
}

/** Only the function's own statements can change it, and only by its name. */
export function isOutOfReach(scope: Scope, part: Expression): boolean {
  if (part.kind === "member") return part.operator === "." && !scope.isCpp && !isInUnion(scope, part);
  if (part.kind !== "name") return part.kind !== "index" && part.kind !== "call" && !isUnary(part, "*");
  const declaration = scope.localOf(part)?.declaration;
  if (!declaration) return isConstantName(part.name) || part.name === "nullptr";
  return !declaration.reference && !declaration.qualifiers.includes("static") && !scope.body!.escapes(part.name);
}

function writtenBy(tokens: Tokens, operator: number): TokenRange | undefined {
  const before = tokens.kind(operator - 1);
  const isPostfix =
    before === T.Name || before === T.CloseBracket || (isCloser(before) && tokens.kind(operator + 1) === T.Semicolon);
  if (tokens.kind(operator) !== T.Step || isPostfix) return targetOf(tokens, operator);
  const last = placeEnd(tokens, operator + 1);
  return last < 0 ? undefined : [operator + 1, last];
}

function mayOverlap(scope: Scope, target: Expression, read: Expression): boolean {
  if (isOutOfReach(scope, read)) return false;
  if (target.kind === "name" && isOutOfReach(scope, target)) return false;
  if (!isNamed(scope, target) || !isNamed(scope, read)) return true;
  // As compilers assume, `p->a` is neither `q->b` nor a plain variable, unless one is a struct that holds the other.
  if (target.kind === "name") return read.kind === "member" && mayHoldFields(scope, target);
  if (read.kind === "name") return false;
  return mayHoldFields(scope, target) || (isInUnion(scope, target as Member) && isInUnion(scope, read as Member));
}

/** A field or a variable, rather than whatever a pointer or a reference leads to. */
function isNamed(scope: Scope, place: Expression): boolean {
  if (place.kind !== "name" && place.kind !== "member") return false;
  return !scope.declarationsOf(place).some(({ reference }) => reference);
}

/** Where the type is not known, a number or null shows that it is no struct. */
function mayHoldFields(scope: Scope, target: Expression): boolean {
  const { tokens, last } = target;
  const type = scope.typeOf(target);
  if (type) return !isScalar(type);
  return (
    tokens.kind(last + 1) === T.Assign && tokens.kind(last + 2) !== T.Number && !isConstantName(tokens.word(last + 2))
  );
}

const layouts = new WeakMap<SourceFile, Layouts>();

/** As far as the file itself, or the usual names for a union, tell. */
function isInUnion(scope: Scope, { object, operator, field }: Member): boolean {
  if (object.kind === "member" && /^(?:u|un|as)$/.test(object.field)) return true;
  if (object.kind === "member" && operator === "." && isInUnion(scope, object)) return true;
  const { file } = scope.names;
  if (!layouts.has(file)) layouts.set(file, new Layouts(/\bunion\b[^;(]*\{/.test(file.text) ? [file] : [], "later"));
  const outer = scope.typeOf(object);
  const record = operator === "." ? outer : outer && scope.pointee(outer);
  if (record?.kind === "record" && layouts.get(file)!.placeOf(unqualified(record.name), field) === "overlapping")
    return true;
  const declaring = scope.localOf(object)?.statement;
  return declaring !== undefined && object.tokens.is(declaring.first, "union");
}
