/** What a name stands for in a run: a local, a member of `this`, a global, or a constant. */

import type { Definition } from "../../meaning/definitions.js";
import { isConstantName, unqualified } from "../../syntax/forms.js";
import { type Declaration, keyOf, type Name } from "../../syntax/tree.js";
import { objectAddress } from "../terms/memory.js";
import { evaluate } from "./expressions.js";
import { standardValue } from "./literals.js";
import { evaluateOpaque } from "./opaque.js";
import { fieldPlace, type Place, placeOf, pointee } from "./places.js";
import type { Run } from "./run.js";
import { boundOf, convert, type ExactType, INT, pointerTo, sortOf, UNTYPED, type Value } from "./values.js";
import { constantVariable } from "./variables.js";

export function resolveName(run: Run, expression: Name): Value | Place {
  const { terms, program, frame, setup } = run;
  const { name } = expression;
  const local = run.local(name);
  if (local) return placeOf(run, local);
  if (name === "this" && program.isCpp) return thisPointer(run);
  const definitions = frame.scope.definitionsOf(expression);
  const isStandard = !program.defines(name) || /^(?:NULL|TRUE|FALSE|true|false)$/.test(name);
  const standard = isStandard ? standardValue(run, name) : undefined;
  if (standard) return standard;

  const [first] = definitions;
  if (first?.kind === "enumerator" && first.value && definitions.length === 1) {
    const { value } = first;
    const number = run.outsideFunctions(() => evaluate(run, value));
    if (number.type.kind === "integer")
      return number.type.bits > 32 ? number : convert(number, number.type.signed ? INT : number.type);
  }
  // It may hide a call, a jump or a local.
  if (
    first?.kind === "macro" &&
    definitions.some((each) => each.kind === "macro" && /[a-z]\w*\s*\(|[=;]|\+\+|--/.test(each.text))
  )
    return evaluateOpaque(run, expression);
  const declaration = soleDeclaration(run, definitions);
  if (!declaration && (isConstantName(name) || definitions.some(({ kind }) => kind !== "declaration")))
    return { type: UNTYPED, term: terms.unknown(64, identityOf(run, name)) };

  const type = declaration ? program.typeOf(declaration, frame.scope) : UNTYPED;
  if (type.kind === "function")
    return { type, address: objectAddress(terms, "hidden", identityOf(run, name), 0), path: "" };
  const { owner } = frame.body.extent;
  const isMember =
    first?.kind === "declaration"
      ? first.owner !== "" && !declaration?.qualifiers.includes("static")
      : !name.includes("::");
  if (isMember && owner !== "")
    return fieldPlace(pointee(thisPointer(run), UNTYPED), { path: `.${unqualified(name)}`, type });
  if (declaration && isFixed(declaration)) return constant(run, name, declaration, type);
  const [start, otherStart] = [program, setup.other]
    .map((each) => each.definitionOf(name)?.initial)
    .map((value) => value && keyOf(value));
  if (!setup.inReview && start !== otherStart)
    return { type, address: objectAddress(terms, "hidden", `${name} = ${start}`, boundOf(type)), path: "" };
  // A name that one version lacks was renamed, so it is no input of both.
  const isShared = (declaration ?? setup.inReview) && setup.other.mentions(unqualified(name));
  return { type, address: objectAddress(terms, isShared ? "global" : "hidden", name, boundOf(type)), path: "" };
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
export function soleDeclaration({ program, frame }: Run, definitions: Definition[]): Declaration | undefined {
  const declarations = definitions.flatMap((each) => (each.kind === "declaration" ? each.declaration : []));
  const shapes = new Set(declarations.map((each) => shapeOf(program.typeOf(each, frame.scope))));
  if (declarations.length < definitions.length || shapes.size !== 1) return undefined;
  return declarations.find(({ initial }) => initial) ?? declarations[0];
}

function shapeOf(type: ExactType): string {
  const inner = type.kind === "pointer" ? type.to : type.kind === "array" ? type.of : undefined;
  return `${type.kind} ${sortOf(type)} ${"signed" in type && type.signed} ${inner && shapeOf(inner)}`;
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
  if (variable) return placeOf(run, variable);
  return { type, address: objectAddress(run.terms, "hidden", identityOf(run, name), boundOf(type)), path: "" };
}
