/** One version of a file, as a run needs it: its functions, and what `meaning` says of its names, for one target. */

import { wordsIn } from "../../constructs/macros.js";
import { Records } from "../../constructs/records.js";
import { digest } from "../../hash.js";
import type { Knowledge } from "../../knowledge/knowledge.js";
import type { Scope } from "../../meaning/scope.js";
import { Scopes } from "../../meaning/scopes.js";
import type { ValueType } from "../../meaning/types.js";
import type { SourceFile } from "../../source/source-file.js";
import { parseDeclarations } from "../../syntax/declarations.js";
import { unqualified } from "../../syntax/forms.js";
import type { DeclarationExtent, FunctionExtent } from "../../syntax/outline.js";
import { T } from "../../syntax/token-kinds.js";
import { type Declaration, keyOf, type Type } from "../../syntax/tree.js";
import type { Target } from "../targets.js";
import { BOOL, type ExactType, type Field, INT, integerType, pointerTo, UNTYPED } from "./values.js";

export class Program {
  readonly scopes: Scopes;
  /** Whether a type that it has met is not the same on every target. */
  dependsOnTarget = false;
  private readonly anyTarget: Scope;
  private readonly types = new Map<Type, ExactType>();
  private readonly heads = new Map<FunctionExtent, Declaration | undefined>();
  private readonly structs = new Map<string, Field[]>();
  private readonly fingerprints = new Map<string, string>();
  private readonly mentioned = new Map<string, boolean>();
  private virtuals: Set<string> | undefined;
  private records: Records | undefined;
  private index: Map<string, DeclarationExtent[]> | undefined;

  constructor(
    readonly file: SourceFile,
    knowledge: Knowledge,
    readonly target: Target,
    /** Their functions are not followed, but a change in one tells its calls apart. */
    private readonly headers: Program[] = [],
  ) {
    this.scopes = new Scopes(file, knowledge, target);
    this.anyTarget = new Scopes(file, knowledge).of(undefined);
  }

  get isCpp(): boolean {
    return this.file.tokens.language === "cpp";
  }

  textOf({ first, body }: FunctionExtent): string {
    const { tokens } = this.file;
    return tokens.canonical(first, tokens.partner(body));
  }

  /** The function as its definition declares it. */
  headOf(extent: FunctionExtent): Declaration | undefined {
    if (!this.heads.has(extent)) {
      const last = this.file.tokens.partner(extent.parameters);
      this.heads.set(extent, this.declarationsIn({ first: extent.first, last })[0]);
    }
    return this.heads.get(extent);
  }

  /** Whether the file or a header marks a method of that name, in any class, as one that can be overridden. */
  isVirtual(name: string): boolean {
    this.virtuals ??= new Set([this, ...this.headers].flatMap(({ file }) => virtualsIn(file)));
    return this.virtuals.has(name);
  }

  /** Whether a function of that name holds these tokens. */
  hasText(name: string, text: string): boolean {
    return this.file.functionsNamed(name).some((extent) => this.textOf(extent).includes(text));
  }

  mentions(name: string): boolean {
    let isMentioned = this.mentioned.get(name);
    if (isMentioned === undefined) {
      isMentioned = /^\w+$/.test(name) && new RegExp(`\\b${name}\\b`).test(this.file.text);
      this.mentioned.set(name, isMentioned);
    }
    return isMentioned;
  }

  /** Whether the project itself says what the name is: a function's body in this file, a macro or a constant. */
  defines(name: string): boolean {
    const definitions = this.anyTarget.names.definitionsOf(name);
    const hasValue = definitions.some((each) => each.kind !== "declaration" || each.declaration.initial);
    return hasValue || [this, ...this.headers].some(({ file }) => file.functionsNamed(name).length > 0);
  }

  /** With its whole initial value, which `meaning` leaves out. */
  definitionOf(name: string): Declaration | undefined {
    const declarations = this.extentsOf(name).flatMap((extent) =>
      extent.owner === undefined ? this.declarationsIn(extent) : [],
    );
    const definitions = declarations.filter((each) => each.name === name && each.initial);
    return definitions.length === 1 ? definitions[0] : undefined;
  }

  typeOf(declaration: Declaration, scope: Scope): ExactType {
    let type = this.resolve(declaration.type, scope);
    const bits = declaration.bits && scope.valueOf(declaration.bits);
    if (declaration.bits && type !== BOOL)
      type = bits && type.kind === "integer" && !type.flavour ? integerType(Number(bits), type.signed) : UNTYPED;
    return declaration.qualifiers.includes("volatile") ? asVolatile(type) : type;
  }

  resolve(type: Type, scope: Scope): ExactType {
    let exact = this.types.get(type);
    if (!exact) {
      const resolved = scope.resolve(type);
      if (resolved?.kind === "integer") this.noteWidth(type);
      exact = this.exact(resolved, scope) ?? { kind: "untyped", name: type.kind === "named" ? type.name : "" };
      this.types.set(type, exact);
    }
    return exact;
  }

  /** Of a struct that this file defines, or of any class that the knowledge has. */
  fieldOf(type: ExactType, name: string, scope: Scope): Field {
    const owner = "name" in type ? unqualified(type.name) : "";
    const own =
      owner === "" ? undefined : this.fieldsOf(owner).find(({ path }) => path.replace("|", "") === `.${name}`);
    if (own) return own;
    const [only, other] = owner === "" ? [] : scope.names.membersOf(owner, name);
    const isData = only?.kind === "declaration" && !other && !only.declaration.reference;
    return { path: `.${name}`, type: isData ? this.typeOf(only.declaration, scope) : UNTYPED };
  }

  /** Stands for all that this file says about the words, and about the words in that. */
  fingerprint(text: string): string {
    let fingerprint = this.fingerprints.get(text);
    if (!fingerprint) {
      const words = new Set(wordsIn(text));
      const texts = [text];
      for (const word of words) {
        for (const definition of this.textsOf(word)) {
          texts.push(definition);
          for (const inner of wordsIn(definition)) words.add(inner);
        }
      }
      this.fingerprints.set(text, (fingerprint = digest(texts.join("\n"))));
    }
    return fingerprint;
  }

  private textsOf(word: string): string[] {
    const texts = [this, ...this.headers].flatMap((program) => [
      ...program.file.functionsNamed(word).map((extent) => program.textOf(extent)),
      ...program.extentsOf(word).map(({ first, last }) => program.file.tokens.canonical(first, last)),
    ]);
    for (const definition of this.anyTarget.names.definitionsOf(word)) {
      if (definition.kind === "macro") texts.push(`${definition.parameters?.join()} ${definition.text}`);
      else if (definition.kind === "enumerator") texts.push(definition.value?.tokens.text ?? "");
    }
    return texts;
  }

  private noteWidth(type: Type): void {
    const range = this.anyTarget.resolve(type);
    if (range?.kind === "integer" && (range.signed === undefined || range.leastBits !== range.mostBits))
      this.dependsOnTarget = true;
  }

  private exact(type: ValueType | undefined, scope: Scope): ExactType | undefined {
    switch (type?.kind) {
      case undefined:
        return undefined;
      case "integer":
        return type.signed === undefined || type.leastBits !== type.mostBits
          ? undefined
          : integerType(type.mostBits, type.signed);
      case "bool":
        return BOOL;
      case "enum":
        return { ...INT, flavour: "enum" };
      case "float":
        return type.name === "float" || type.name === "double" ? { kind: "float", sort: type.name } : undefined;
      case "pointer":
        return pointerTo(this.resolve(type.to, scope));
      case "array": {
        const length = type.size && scope.valueOf(type.size);
        const size = type.size ? keyOf(type.size) : "";
        return { kind: "array", of: this.resolve(type.of, scope), length: length ? Number(length) : undefined, size };
      }
      case "record":
        return this.isPlainStruct(type.name)
          ? { kind: "struct", name: type.name, fields: () => this.fieldsOf(type.name) }
          : { kind: "untyped", name: type.name };
      default:
        return { kind: type!.kind as "void" | "function" };
    }
  }

  /** One that is its fields and no more: no union, method, base class or `#if`. */
  private isPlainStruct(name: string): boolean {
    const { tokens } = this.file;
    const members = this.membersOf(name);
    const open = (members[0]?.first ?? 0) - 1;
    if (name === "" || tokens.kind(open) !== T.OpenBrace || tokens.crossesDirective(open, tokens.partner(open)))
      return false;
    const tokenCount = members.reduce((count, { first, last }) => count + last - first + 2, 0);
    return (
      tokenCount === tokens.partner(open) - open - 1 &&
      (tokens.is(open - 1, "struct") || tokens.is(open - 2, "struct")) &&
      members.every((member) => this.declarationsIn(member).every(isPlainField))
    );
  }

  private fieldsOf(owner: string): Field[] {
    let fields = this.structs.get(owner);
    if (!fields) {
      const records = (this.records ??= new Records(this.file.tokens));
      fields = this.membersOf(owner).flatMap((extent) =>
        this.declarationsIn(extent).map((declaration) => ({
          path: `.${declaration.name}${records.isInUnion(extent.first) ? "|" : ""}`,
          type: declaration.reference ? UNTYPED : this.typeOf(declaration, this.scopes.of(undefined)),
        })),
      );
      this.structs.set(owner, fields);
    }
    return fields;
  }

  private membersOf(owner: string): DeclarationExtent[] {
    return this.extentsOf(owner).filter((extent) => extent.owner === owner);
  }

  private declarationsIn({ first, last }: { first: number; last: number }): Declaration[] {
    return parseDeclarations(this.file.parser, this.file.tokens, first, last);
  }

  /** The declarations of that name, and the members of the struct of that name. */
  private extentsOf(name: string): DeclarationExtent[] {
    if (!this.index) {
      const { outline, tokens } = this.file;
      this.index = new Map();
      for (const extent of outline.declarations) {
        const keys = extent.owner === undefined ? extent.names.map((token) => tokens.word(token)) : [extent.owner];
        for (const key of keys) if (!this.index.get(key)?.push(extent)) this.index.set(key, [extent]);
      }
    }
    return this.index.get(name) ?? [];
  }
}

function virtualsIn({ outline, tokens }: SourceFile): string[] {
  return outline.declarations.flatMap(({ owner, names, first, last }) => {
    // The extent of a method with a body ends at its parameters, before any `const override`.
    const end = tokens.kind(last + 1) === T.Semicolon ? last : last + 2;
    const isVirtual = owner !== undefined && /\b(?:virtual|override)\b/.test(tokens.spell(first, end));
    return isVirtual ? names.map((token) => tokens.word(token)) : [];
  });
}

function isPlainField({ type, reference, initial, qualifiers }: Declaration): boolean {
  return type.kind !== "function" && !reference && !initial && !qualifiers.includes("static");
}

/** A declaration does not say which of its levels is volatile, so all are. */
function asVolatile(type: ExactType): ExactType {
  if (type.kind === "pointer") return { ...type, to: asVolatile(type.to), volatile: true };
  return type.kind === "array" ? { ...type, of: asVolatile(type.of) } : { ...type, volatile: true };
}
