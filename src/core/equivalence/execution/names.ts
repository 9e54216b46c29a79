/** What a name stands for in a run: a local, a member of `this`, a global, or a constant. */

import type { Definition } from "../../meaning/definitions.js";
import { isConstantName, unqualified } from "../../syntax/forms.js";
import { type Declaration, keyOf, type Name } from "../../syntax/tree.js";
import { objectAddress, type Storage } from "../terms/memory.js";
import { evaluate } from "./expressions.js";
import { standardValue } from "./literals.js";
import { evaluateOpaque } from "./opaque.js";
import { fieldPlace, type Place, placeOf, pointee } from "./places.js";
import type { Run } from "./run.js";
import { boundOf, convert, type ExactType, INT, pointerTo, sortOf, UNTYPED, type Value } from "./values.js";
import { constantVariable } from "./variables.js";

export function resolveName(run: Run, expression: Name): Value | Place {
  const { terms, program, frame } = run;
  const { name } = expression;
  const local = run.local(name);
  if (local) return placeOf(run, local);
  if (name === "this" && program.isCpp) return thisPointer(run);
  const definitions = frame.scope.definitionsOf(expression);
  const isStandard = !program.defines(name) || /^(?:NULL|TRUE|FALSE|true|false)$/.test(name);
  const known = (isStandard ? standardValue(run, name) : undefined) ?? enumeratorValue(run, definitions);
  if (known) return known;
  if (definitions[0]?.kind === "macro" && definitions.some(mayDoWork)) return evaluateOpaque(run, expression);

  const declaration = soleDeclaration(run, definitions);
  if (!declaration && (isConstantName(name) || definitions.some(({ kind }) => kind !== "declaration")))
    return { type: UNTYPED, term: terms.unknown(64, identityOf(run, name)) };
  const type = declaration ? program.typeOf(declaration, frame.scope) : UNTYPED;
  if (type.kind === "function") return objectPlace(run, "hidden", identityOf(run, name), type);

  const [first] = definitions;
  const isMember =
    first?.kind === "declaration"
      ? first.owner !== "" && !declaration?.qualifiers.includes("static")
      : !name.includes("::");
  if (isMember && frame.body.extent.owner !== "")
    return fieldPlace(pointee(thisPointer(run), UNTYPED), { path: `.${unqualified(name)}`, type });
  if (declaration && isFixed(declaration)) return constant(run, name, declaration, type);
  return global(run, name, type, declaration !== undefined);
}

function enumeratorValue(run: Run, [only, other]: Definition[]): Value | undefined {
  const written = only?.kind === "enumerator" && !other ? only.value : undefined;
  const value = written && run.outsideFunctions(() => evaluate(run, written));
  if (value?.type.kind !== "integer") return undefined;
  return value.type.bits > 32 ? value : convert(value, value.type.signed ? INT : value.type);
}

/** A macro that may hide a call, a jump or a local. */
function mayDoWork(definition: Definition): boolean {
  return definition.kind === "macro" && /[a-z]\w*\s*\(|[=;]|\+\+|--/.test(definition.text);
}

function global(run: Run, name: string, type: ExactType, isDeclared: boolean): Place {
  const { program, setup } = run;
  const [start, otherStart] = [program, setup.other]
    .map((each) => each.definitionOf(name)?.initial)
    .map((value) => value && keyOf(value));
  if (!setup.inReview && start !== otherStart) return objectPlace(run, "hidden", `${name} = ${start}`, type);
  // A name that one version lacks was renamed, so it is no input of both.
  const isShared = (isDeclared || setup.inReview) && setup.other.mentions(unqualified(name));
  return objectPlace(run, isShared ? "global" : "hidden", name, type);
}

function objectPlace({ terms }: Run, storage: Storage, name: string, type: ExactType): Place {
  return { type, address: objectAddress(terms, storage, name, boundOf(type)), path: "" };
}

export function thisPointer({ frame, setup }: Run): Value {
  const type = pointerTo({ kind: "untyped", name: frame.body.extent.owner });
  return { type, term: setup.inputs.parameter("&this", "this", type) };
}

/** The name of something that is not looked into. It changes with the definition. */
export function identityOf({ program, setup }: Run, name: string): string {
  return setup.inReview || !program.defines(name) ? name : `${name}#${program.fingerprint(name)}`;
}

/** One of the declarations, if they agree on the type. */
function soleDeclaration({ program, frame }: Run, definitions: Definition[]): Declaration | undefined {
  const declarations = definitions.flatMap((each) => (each.kind === "declaration" ? each.declaration : []));
  const shapes = new Set(declarations.map((each) => shapeOf(program.typeOf(each, frame.scope))));
  if (declarations.length < definitions.length || shapes.size !== 1) return undefined;
  return declarations.find(({ initial }) => initial) ?? declarations[0];
}

function shapeOf(type: ExactType): string {
  if (type.kind === "pointer") return `${shapeOf(type.to)}*`;
  if (type.kind === "array") return `${shapeOf(type.of)}[]`;
  return `${type.kind} ${sortOf(type)} ${"signed" in type && type.signed}`;
}

function isFixed({ qualifiers, type }: Declaration): boolean {
  const element = type.kind === "array" ? type.of : type;
  // The `const` of `const char *p` is not the pointer's own.
  return (
    !qualifiers.includes("volatile") &&
    (qualifiers.includes("constexpr") || (qualifiers.includes("const") && element.kind !== "pointer"))
  );
}

function constant(run: Run, name: string, known: Declaration, type: ExactType): Place {
  const declaration = run.program.definitionOf(name) ?? (type.kind === "array" ? undefined : known);
  const variable = declaration?.initial && constantVariable(run, declaration);
  return variable ? placeOf(run, variable) : objectPlace(run, "hidden", identityOf(run, name), type);
}
