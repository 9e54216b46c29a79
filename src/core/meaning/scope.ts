/** What expressions mean within one function, or outside any. Whatever is not certain is undefined. */

import type { Settings } from "../settings.js";
import { isConstantName, looksConstant, unqualified } from "../syntax/forms.js";
import type { FunctionBody, Local } from "../syntax/function-body.js";
import { type Declaration, type Expression, type Member, type Name, partsOf, type Type } from "../syntax/tree.js";
import { evaluate } from "./constants.js";
import type { Definition, Macro } from "./definitions.js";
import type { Names } from "./names.js";
import { resolveType, type ValueType } from "./types.js";
import { inferType } from "./typing.js";

export class Scope {
  private readonly types = new Map<Expression, ValueType | undefined>();

  constructor(
    readonly names: Names,
    readonly body: FunctionBody | undefined,
    readonly target: Settings["target"] = {},
    /** For expressions that are not in the file: the token whose locals they see. */
    private readonly standpoint?: number,
  ) {}

  get isCpp(): boolean {
    return this.names.file.tokens.language === "cpp";
  }

  /** With typedefs resolved. */
  typeOf(expression: Expression): ValueType | undefined {
    if (!this.types.has(expression)) {
      // Set first, so that `auto a = a` ends.
      this.types.set(expression, undefined);
      this.types.set(expression, inferType(this, expression));
    }
    return this.types.get(expression);
  }

  resolve(type: Type): ValueType | undefined {
    return resolveType(this, type);
  }

  /** The value of an integer constant, if every build gives it the same. */
  valueOf(expression: Expression): bigint | undefined {
    return evaluate(this, expression, false);
  }

  /** As `valueOf`, but trusting a macro under an `#if` when no other definition disagrees. */
  likelyValueOf(expression: Expression): bigint | undefined {
    return evaluate(this, expression, true);
  }

  /** Spelt as a constant, and none of its names is a variable, as `DC` and `MI` are in some styles. */
  isConstant(expression: Expression): boolean {
    const isVariable = (part: Expression): boolean =>
      this.localOf(part) !== undefined && this.valueOf(part) === undefined;
    return looksConstant(expression) && !partsOf(expression).some(isVariable);
  }

  /** The local or parameter that a name is. */
  localOf(expression: Expression): Local | undefined {
    const locals = expression.kind === "name" ? this.localsOf(expression) : [];
    return locals.length === 1 ? locals[0] : undefined;
  }

  /** Every candidate for a name or a member; none if it is unknown. */
  definitionsOf(expression: Expression): Definition[] {
    if (expression.kind === "member") return this.memberDefinitions(expression);
    if (expression.kind !== "name") return [];
    const locals = this.localsOf(expression);
    if (locals.length > 0) return locals.map(({ declaration }) => ({ kind: "declaration", declaration, owner: "" }));
    // In a macro's body or an arm set aside, a name may be a parameter or a local that is not seen.
    const { tokens, text } = this.names.file;
    const isApart = expression.tokens !== tokens && expression.tokens.text === text;
    if (isApart && !isConstantName(expression.name)) return [];
    return expression.name.includes("::")
      ? this.qualifiedDefinitions(expression.name)
      : this.outerDefinitions(expression);
  }

  /** The candidates, if all of them are declarations. */
  declarationsOf(expression: Expression): Declaration[] {
    const definitions = this.definitionsOf(expression);
    const declarations = definitions.flatMap((each) => (each.kind === "declaration" ? each.declaration : []));
    return declarations.length === definitions.length ? declarations : [];
  }

  /** The macro that a name is, if it has one definition. */
  macroOf(expression: Expression): Macro | undefined {
    const [only, other] = this.definitionsOf(expression);
    return only?.kind === "macro" && !other ? only : undefined;
  }

  /** Several, when `#if` arms each declare it. */
  localsOf({ name, tokens, first }: Name): Local[] {
    const token = this.body?.tokens === tokens ? first : this.standpoint;
    return token === undefined ? [] : (this.body?.localsAt(name, token) ?? []);
  }

  private outerDefinitions({ name }: Name): Definition[] {
    const owner = this.body?.extent.owner;
    if (!owner) return this.names.definitionsOf(name);
    const own = this.names.membersOf(owner, name);
    if (own.length > 0) return own;
    // Base classes are not followed, so a member of any class may be inherited.
    const inherited = this.names.membersNamed(name);
    const outer = this.names.definitionsOf(name);
    return outer.length > 0 || /^m_|_$/.test(name) ? [...inherited, ...outer] : [];
  }

  private qualifiedDefinitions(name: string): Definition[] {
    const last = unqualified(name);
    const owner = unqualified(name.slice(0, name.lastIndexOf("::")));
    const members = owner === "" ? [] : this.names.membersOf(owner, last);
    if (members.length > 0) return members;
    const outer = this.names.definitionsOf(last);
    const enumerators = outer.filter((each) => each.kind === "enumerator" && each.tag === owner);
    if (enumerators.length > 0) return enumerators;
    return owner === "" || name.startsWith("std::") ? outer.filter(({ kind }) => kind === "declaration") : [];
  }

  private memberDefinitions({ object, operator, field }: Member): Definition[] {
    const outer = this.typeOf(object);
    const record = operator === "." ? outer : outer && this.pointee(outer);
    return record?.kind === "record" && record.name !== "" ? this.names.membersOf(unqualified(record.name), field) : [];
  }

  /** What `*` or `->` leads to. */
  pointee(type: ValueType): ValueType | undefined {
    if (type.kind === "pointer") return this.resolve(type.to);
    if (type.kind === "array") return this.resolve(type.of);
    const held = type.kind === "record" && /^(?:std::)?(?:unique|shared)_ptr<(?:const)?([\w:]+)>$/.exec(type.name)?.[1];
    return held ? this.resolve({ kind: "named", name: held }) : undefined;
  }
}
