/** A function's statements and local names. Each statement is parsed when first asked for, and only once. */

import { parseDeclarations, parseParameters } from "./declarations.js";
import { findDeclarators } from "./declarators.js";
import { headerOf } from "./locate.js";
import { NameIndex } from "./name-index.js";
import type { FunctionExtent } from "./outline.js";
import type { Parser } from "./parser.js";
import { readBlock, type Statement } from "./statements.js";
import { isTypeKeyword, T } from "./token-kinds.js";
import { countAtMost, type Tokens } from "./tokens.js";
import { type Declaration, type Expression, opaque } from "./tree.js";

export interface Local {
  declaration: Declaration;
  /** The statement that declares it; undefined for a parameter. */
  statement: Statement | undefined;
}

export class FunctionBody {
  readonly root: Statement;
  private readonly expressions = new Map<number, Expression>();
  private readonly declarations = new Map<Statement, Declaration[]>();
  private readonly lambdas = new Map<number, Statement>();
  private parameterList: Declaration[] | undefined;
  private names: NameIndex | undefined;
  private readonly localsByName = new Map<string, Local[]>();
  private readonly escaping = new Map<string, boolean>();
  private hasCaptures: boolean | undefined;

  constructor(
    readonly parser: Parser,
    readonly tokens: Tokens,
    readonly extent: FunctionExtent,
  ) {
    this.root = readBlock(tokens, extent.body);
  }

  get parameters(): Declaration[] {
    return (this.parameterList ??= this.readParameters());
  }

  /** The innermost statement that holds the token, inside lambdas and statement expressions too. */
  statementAt(token: number): Statement {
    let statement = this.root;
    for (;;) {
      const inner = childAt(statement, token) ?? this.lambdaAt(statement, token);
      if (!inner) return statement;
      statement = inner;
    }
  }

  /** What an `if`, loop or `switch` tests, a `return` gives, or a simple statement that is no declaration does. */
  expressionOf(statement: Statement): Expression | undefined {
    const { tokens } = this;
    const end = tokens.kind(statement.last) === T.Semicolon ? statement.last - 1 : statement.last;
    if (statement.kind === "return") return this.parse(statement.first + 1, end);
    if (statement.kind === "case") return this.parse(statement.first + 1, statement.last - 1);
    if (statement.kind === "simple")
      return this.declarationsOf(statement).length > 0 ? undefined : this.parse(statement.first, end);
    if (statement.header < 0 || statement.kind === "other-compound") return undefined;
    const header = headerOf(tokens, statement.kind === "do" ? statement.header - 1 : statement.first);
    return header && !this.declarationsOf(statement).some(({ token }) => token >= header[0])
      ? this.parse(...header)
      : undefined;
  }

  /** The first and third parts of a `for`, or the initialiser of an `if`. A declaration is in `declarationsOf`. */
  clausesOf(statement: Statement): { start: Expression | undefined; step: Expression | undefined } {
    const header = statement.header < 0 || statement.kind === "do" ? undefined : headerOf(this.tokens, statement.first);
    if (!header) return { start: undefined, step: undefined };
    const start =
      this.declarationsOf(statement).length > 0 ? undefined : this.parse(statement.header + 1, header[0] - 2);
    return { start, step: this.parse(header[1] + 2, this.tokens.partner(statement.header) - 1) };
  }

  /** What a simple statement, or the parentheses of an `if` or a loop, declares. */
  declarationsOf(statement: Statement): Declaration[] {
    let declarations = this.declarations.get(statement);
    if (!declarations) {
      const range = this.declaringRange(statement);
      declarations = range ? parseDeclarations(this.parser, this.tokens, ...range) : [];
      this.declarations.set(statement, declarations);
    }
    return declarations;
  }

  /** The tokens of the body that are this name, fields of that name included, in order. */
  mentionsOf(name: string): readonly number[] {
    return (this.names ??= new NameIndex(this.tokens, this.root.first, this.root.last)).mentionsOf(name);
  }

  /** The mentions from `first` to `last`. */
  mentionsBetween(name: string, first: number, last: number): readonly number[] {
    const mentions = this.mentionsOf(name);
    return mentions.slice(countAtMost(mentions, first - 1), countAtMost(mentions, last));
  }

  /** Whether its address is taken, or a reference or a lambda may be bound to it, anywhere in the function. */
  escapes(name: string): boolean {
    const { tokens } = this;
    let escapes = this.escaping.get(name);
    if (escapes === undefined) {
      escapes = this.mentionsOf(name).some((token) => isHandedOut(tokens, token)) || this.capturesByReference();
      this.escaping.set(name, escapes);
    }
    return escapes;
  }

  /** The declarations that the name has at the token: one, or several when `#if` arms each declare it. */
  localsAt(name: string, token: number): Local[] {
    const found: Local[] = [];
    let foundScope: Statement | undefined;
    const locals = this.localsNamed(name);
    for (let i = countBefore(locals, token) - 1, tries = 0; i >= 0 && tries < 100; i--, tries++) {
      const local = locals[i]!;
      const scope = local.statement?.kind === "simple" ? local.statement.parent : local.statement;
      if (scope && token > scope.last) continue;
      if (found.length > 0 && scope !== foundScope) break;
      found.push(local);
      foundScope = scope;
    }
    return found;
  }

  private capturesByReference(): boolean {
    const { tokens, root } = this;
    return (this.hasCaptures ??=
      tokens.language === "cpp" &&
      /\[\s*&\s*[\],]/.test(tokens.text.slice(tokens.start(root.first), tokens.end(root.last))));
  }

  private localsNamed(name: string): Local[] {
    let locals = this.localsByName.get(name);
    if (locals) return locals;
    locals = [];
    for (const declaration of this.parameters)
      if (declaration.name === name) locals.push({ declaration, statement: undefined });
    for (const token of this.mentionsOf(name)) {
      if (!canPrecedeDeclaredName(this.tokens.kind(token - 1))) continue;
      const statement = this.statementAt(token);
      const declaration = this.declarationsOf(statement).find((candidate) => candidate.token === token);
      if (declaration) locals.push({ declaration, statement });
      else if (mayBind(this.tokens, token, statement)) locals.push(untypedLocal(name, token, statement));
    }
    this.localsByName.set(name, locals);
    return locals;
  }

  /** For a part of a statement. What does not parse is opaque. */
  parseOrOpaque(first: number, last: number): Expression {
    return this.parse(first, last) ?? opaque(this.tokens, first, last);
  }

  parse(first: number, last: number): Expression | undefined {
    const known = this.expressions.get(first);
    if (known && known.last + known.parens === last) return known;
    const expression = this.parser.parse(this.tokens, first, last);
    if (expression) this.expressions.set(first, expression);
    return expression;
  }

  private declaringRange(statement: Statement): [number, number] | undefined {
    const { tokens } = this;
    if (statement.kind === "simple") {
      const last = tokens.kind(statement.last) === T.Semicolon ? statement.last - 1 : statement.last;
      return startsDeclaration(tokens, statement.first, last) ? [statement.first, last] : undefined;
    }
    if (statement.header < 0 || statement.kind === "other-compound") return undefined;
    const first = statement.header + 1;
    const close = tokens.partner(statement.header);
    const end = [T.Semicolon, statement.kind === "for" ? T.Colon : T.Semicolon]
      .map((kind) => tokens.find(kind, first, close - 1))
      .find((token) => token >= 0);
    // `if (a & b)` and `while (a * b)` declare nothing.
    const hasValue =
      end !== undefined || tokens.find(T.Assign, first, close - 1) >= 0 || tokens.kind(close - 1) === T.CloseBrace;
    const last = (end ?? close) - 1;
    return hasValue && (tokens.language === "cpp" || statement.kind === "for") && startsDeclaration(tokens, first, last)
      ? [first, last]
      : undefined;
  }

  private lambdaAt(statement: Statement, token: number): Statement | undefined {
    if (statement.kind === "block" || statement.kind === "unread") return undefined;
    const from = statement.kind === "do" && statement.header >= 0 ? statement.header : statement.first;
    for (let brace = from; brace < token; brace++) {
      const kind = this.tokens.kind(brace);
      if (kind < T.OpenParen || kind > T.OpenBrace) continue;
      if (this.tokens.partner(brace) < token) brace = this.tokens.partner(brace);
      else if (kind === T.OpenBrace) {
        // The braces of an initial value hold no statements.
        if (
          this.tokens.kind(this.tokens.partner(brace) - 1) !== T.Semicolon &&
          this.tokens.kind(brace - 1) === T.Assign
        )
          return undefined;
        if (!this.lambdas.has(brace)) this.lambdas.set(brace, readBlock(this.tokens, brace, statement));
        return this.lambdas.get(brace);
      }
    }
    return undefined;
  }

  private readParameters(): Declaration[] {
    const { parser, tokens, extent } = this;
    if (extent.parameters < 0) return [];
    if (tokens.kind(extent.body - 1) !== T.Semicolon) return parseParameters(parser, tokens, extent.parameters);
    // K&R: the types follow the parentheses.
    const parameters: Declaration[] = [];
    for (
      let first = tokens.after(extent.parameters), end;
      (end = tokens.find(T.Semicolon, first, extent.body - 1)) >= 0;
      first = end + 1
    ) {
      for (const parameter of parseDeclarations(parser, tokens, first, end - 1)) {
        const { type } = parameter;
        parameters.push(type.kind === "array" ? { ...parameter, type: { kind: "pointer", to: type.of } } : parameter);
      }
    }
    return parameters;
  }
}

/** `&x`, `T &r = x` or `std::ref(x)`, but not `a & x` or `&x->field`. */
function isHandedOut(tokens: Tokens, name: number): boolean {
  if (tokens.is(name + 1, "->")) return false;
  const first = tokens.kind(name - 1) === T.OpenParen ? name - 1 : name;
  const [before, earlier] = [tokens.kind(first - 1), tokens.kind(first - 2)];
  if (before === T.Ampersand) return earlier !== T.Name && earlier !== T.Number && earlier !== T.CloseBracket;
  if (tokens.language === "c") return false;
  const isBound = before === T.Assign && (tokens.kind(first - 3) === T.Ampersand || tokens.kind(first - 3) === T.And);
  return isBound || (first < name && tokens.is(first - 1, "ref"));
}

function childAt({ children }: Statement, token: number): Statement | undefined {
  for (let low = 0, high = children.length - 1; low <= high;) {
    const middle = (low + high) >>> 1;
    const child = children[middle]!;
    if (token < child.first) high = middle - 1;
    else if (token > child.last) low = middle + 1;
    else return child;
  }
  return undefined;
}

function countBefore(locals: Local[], token: number): number {
  let low = 0;
  for (let high = locals.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (locals[middle]!.declaration.token <= token) low = middle + 1;
    else high = middle;
  }
  return low;
}

function canPrecedeDeclaredName(kind: number): boolean {
  return (
    kind === T.Name ||
    isTypeKeyword(kind) ||
    kind === T.Star ||
    kind === T.Ampersand ||
    kind === T.And ||
    kind === T.Comma ||
    kind === T.Greater ||
    kind === T.ShiftRight ||
    kind === T.CloseBrace ||
    kind === T.OpenBracket
  );
}

/** A lambda's parameter, a structured binding or a name in `catch (…)` or a loop macro: it hides outer names. */
function mayBind(tokens: Tokens, name: number, statement: Statement): boolean {
  const before = tokens.kind(name - 1);
  const after = tokens.kind(name + 1);
  if (after !== T.Comma && after !== T.CloseParen && after !== T.CloseBracket) return false;
  if (before === T.Name || before === T.TypeWord) return true;
  if (tokens.language === "c") return false;
  let open = name;
  while (
    open > statement.first &&
    open > name - 60 &&
    tokens.kind(open) !== T.OpenParen &&
    tokens.kind(open) !== T.OpenBracket
  )
    open--;
  const owner = tokens.kind(open - 1);
  if (tokens.kind(open) === T.OpenBracket)
    return owner === T.TypeWord || (tokens.is(open - 2, "auto") && (owner === T.Ampersand || owner === T.And));
  return (owner === T.CloseBracket || owner === T.Catch) && before !== T.Comma;
}

function untypedLocal(name: string, token: number, statement: Statement): Local {
  const type = { kind: "named", name: "" } as const;
  return {
    statement,
    declaration: { name, token, type, qualifiers: [], reference: true, initial: undefined, bits: undefined },
  };
}

/** `a b`, `a *b = …` and `int …` declare; `a(b)`, `a * b + c` and `a && b = c` do not. */
function startsDeclaration(tokens: Tokens, first: number, last: number): boolean {
  const kind = tokens.kind(first);
  if (isTypeKeyword(kind)) return true;
  if (kind !== T.Name && kind !== T.Scope) return false;
  const second = tokens.kind(first + 1);
  if (second === T.Assign || second === T.Member || (second === T.And && /^[a-z]/.test(tokens.word(first))))
    return false;
  const [declarator] = findDeclarators(tokens, first, last);
  return declarator !== undefined && (tokens.language === "cpp" || second !== T.Ampersand);
}
