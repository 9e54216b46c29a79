/** Parses declarations into names and types. As with expressions, tree-sitter sees each declarator's shape once. */

import { limits } from "../source/limits.js";
import { nameEnd, splitAtCommas } from "./ambiguities.js";
import { bodyOfType, type Declarator, findDeclarator, findDeclarators, specifierEnd } from "./declarators.js";
import type { Skeleton } from "./grammar.js";
import { exceededLimit, type Parser } from "./parser.js";
import { isTypeKeyword, T } from "./token-kinds.js";
import type { Tokens } from "./tokens.js";
import { type Declaration, type Expression, opaque, type Type } from "./tree.js";

const unclear: Type = { kind: "named", name: "" };

/** Empty if the tokens declare nothing. */
export function parseDeclarations(parser: Parser, tokens: Tokens, first: number, last: number): Declaration[] {
  const declarators = findDeclarators(tokens, first, last);
  if (!declarators[0]) return [];
  const specifiers = readSpecifiers(tokens, first, declarators[0].first - 1);
  return declarators.map((declarator) => declare(parser, tokens, specifiers, declarator));
}

/** The parameters inside the parentheses that open at the token. */
export function parseParameters(parser: Parser, tokens: Tokens, open: number): Declaration[] {
  const close = tokens.partner(open);
  if ((close === open + 2 && tokens.is(open + 1, "void")) || exceededLimit(tokens, open, close)) return [];
  return splitAtCommas(tokens, open + 1, close - 1, true)
    .filter(([first]) => tokens.kind(first) !== T.Ellipsis)
    .map(([first, last]) => {
      const parameter = parseOne(parser, tokens, first, last);
      const { type } = parameter;
      // An array or a function is passed as a pointer.
      if (parameter.reference || type.kind === "named" || type.kind === "pointer") return parameter;
      return { ...parameter, type: { kind: "pointer", to: type.kind === "array" ? type.of : type } };
    });
}

export function parseTypeName(parser: Parser, tokens: Tokens, first: number, last: number): Type {
  return parseOne(parser, tokens, first, last).type;
}

function parseOne(parser: Parser, tokens: Tokens, first: number, last: number): Declaration {
  const declarator = findDeclarator(tokens, first, last, false);
  if (declarator) return declare(parser, tokens, readSpecifiers(tokens, first, declarator.first - 1), declarator);
  return {
    name: "",
    token: first,
    type: unclear,
    qualifiers: [],
    reference: false,
    initial: undefined,
    bits: undefined,
  };
}

interface Specifiers {
  type: Type;
  qualifiers: string[];
}

function readSpecifiers(tokens: Tokens, first: number, last: number): Specifiers {
  const qualifiers: string[] = [];
  const words: string[] = [];
  const names: string[] = [];
  let tagged: Type | undefined;
  for (let token = first; token <= last; token = tokens.after(token)) {
    const kind = tokens.kind(token);
    if (kind === T.Qualifier) qualifiers.push(tokens.word(token));
    else if (kind === T.TypeWord) words.push(tokens.word(token));
    else if (kind === T.Name || kind === T.Scope) {
      const end = nameEnd(tokens, token, true);
      if (tokens.kind(end + 1) === T.OpenParen && end < last)
        tagged ??= isTypeKeyword(tokens.kind(tokens.after(end + 1))) ? undefined : unclear;
      else names.push(end === token ? tokens.word(token) : tokens.canonical(token, end).replaceAll(" ", ""));
      token = end;
    } else if (isTypeKeyword(kind)) {
      const end = specifierEnd(tokens, token, last);
      if (kind === T.Typeof) tagged = unclear;
      else if (kind !== T.Attribute)
        tagged = { kind: "named", name: tagOf(tokens, token, last), tag: kind === T.Enum ? "enum" : "record" };
      token = end;
    }
  }
  return {
    qualifiers,
    type: tagged ?? { kind: "named", name: words.length > 0 ? builtInName(words) : likeliestType(names) },
  };
}

/** The name of a struct or enum. One that has none goes by the name that its declaration ends in. */
export function tagOf(tokens: Tokens, keyword: number, last: number): string {
  const body = bodyOfType(tokens, keyword, last);
  if (body < 0) return tokens.word(specifierEnd(tokens, keyword, last));
  let tag = "";
  for (
    let token = keyword + 1;
    token < body && tokens.kind(token) !== T.Colon && tokens.kind(token) !== T.Less;
    token = tokens.after(token)
  ) {
    if (tokens.kind(token) === T.Name && !tokens.is(token, "final") && !(tag !== "" && /^__/.test(tokens.word(token))))
      tag = tokens.word(token);
  }
  if (tag !== "") return tag;
  const after = tokens.partner(body) + 1;
  const semicolon = tokens.find(T.Semicolon, after, after + 40);
  const declarator = semicolon > after ? findDeclarator(tokens, after, semicolon - 1, true) : undefined;
  return declarator && declarator.name >= 0 ? tokens.word(declarator.name) : "";
}

/** `long unsigned int` is `unsigned long`. */
function builtInName(words: string[]): string {
  const size = words.filter((word) => word !== "signed" && word !== "unsigned" && word !== "int").join(" ") || "int";
  if (words.includes("unsigned")) return `unsigned ${size}`;
  if (size === "char" && words.includes("signed")) return "signed char";
  return size === "_Bool" ? "bool" : size;
}

/** Of `FAR API result_t WINAPI`, the one that is not spelt as a macro. */
function likeliestType(names: string[]): string {
  const likely =
    names.length > 1 ? names.filter((name) => /[a-z]/.test(name) && !/^__(?![us]\d|[bl]e\d)/.test(name)) : names;
  return likely.length === 1 ? likely[0]! : "";
}

function declare(parser: Parser, tokens: Tokens, specifiers: Specifiers, declarator: Declarator): Declaration {
  const { name, end } = declarator;
  let { last } = declarator;
  const qualifiers = [...specifiers.qualifiers];
  let reference = false;
  let key = "";
  const starts: number[] = [];
  const add = (piece: string, token: number): void => {
    key += piece;
    for (let i = 0; i < piece.length; i++) starts.push(token);
  };

  if (last > name && name >= 0 && tokens.kind(name + 1) === T.OpenParen && holdsValues(tokens, name + 1)) last = name;
  for (let token = declarator.first; token <= last && key.length < limits.nesting; token++) {
    const kind = tokens.kind(token);
    const opensSuffix =
      kind === T.OpenBracket ||
      (kind === T.OpenParen && (key.includes("a") || tokens.kind(token + 1) === T.CloseParen));
    if (!key.includes("a") && (token === name || opensSuffix || kind === T.CloseParen)) add("a", token);
    if (opensSuffix) {
      add(kind === T.OpenParen ? "()" : "[]", token);
      token = tokens.partner(token);
    } else if (kind === T.Star || kind === T.OpenParen || kind === T.CloseParen) add(tokens.word(token), token);
    else if (kind === T.Ampersand || kind === T.And) reference = true;
    else if (kind === T.Qualifier && tokens.is(token, "volatile")) qualifiers.push("volatile");
    else if (kind === T.Name && token < name) token = Math.min(nameEnd(tokens, token, true), name - 1);
  }
  if (!key.includes("a")) add("a", last);

  const skeleton = parser.grammar.declarator(key);
  const type = skeleton ? wrap(parser, tokens, skeleton, starts, specifiers.type) : unclear;
  const colon = tokens.kind(last + 1) === T.Colon && last + 1 < end && type.kind !== "function";
  return {
    name: name < 0 ? "" : tokens.word(name),
    token: name < 0 ? declarator.first : name,
    type,
    qualifiers,
    reference,
    initial: type.kind === "function" ? undefined : initialValue(parser, tokens, last + 1, end),
    bits: colon ? parser.parse(tokens, last + 2, end) : undefined,
  };
}

/** `T x(1, y)` constructs; `T f(int)` declares a function. */
function holdsValues(tokens: Tokens, open: number): boolean {
  if (tokens.language === "c") return false;
  const [first] = splitAtCommas(tokens, open + 1, tokens.partner(open) - 1);
  if (!first || tokens.kind(first[0]) === T.Ellipsis) return false;
  const declarator = findDeclarator(tokens, first[0], first[1], false);
  if (!declarator) return true;
  const isLoneName =
    declarator.name < 0 &&
    tokens.kind(first[0]) === T.Name &&
    tokens.kind(first[1]) !== T.Star &&
    tokens.kind(first[1]) !== T.Ampersand;
  return isLoneName && !/^[A-Z]\w*[a-z]|_t$/.test(tokens.word(first[1]));
}

function initialValue(parser: Parser, tokens: Tokens, first: number, end: number): Expression | undefined {
  if (first > end) return undefined;
  const equals = tokens.find(T.Assign, first, end);
  if (equals >= 0) return parser.parseOrOpaque(tokens, equals + 1, end);
  if (tokens.kind(first) !== T.OpenParen && tokens.kind(first) !== T.OpenBrace) return undefined;
  const isSingle = splitAtCommas(tokens, first + 1, end - 1).length === 1;
  return isSingle ? parser.parseOrOpaque(tokens, first + 1, end - 1) : opaque(tokens, first, end);
}

/** A declarator reads from the outside in: in `*a[2]`, the pointer wraps the base type and the array wraps that. */
function wrap(parser: Parser, tokens: Tokens, node: Skeleton, starts: number[], inner: Type): Type {
  const child = node.children[0];
  if (!child) return inner;
  const open = starts[node.last]!;
  let type = inner;
  if (node.type === "pointer") type = { kind: "pointer", to: inner };
  else if (node.type === "array")
    type = { kind: "array", of: inner, size: parser.parse(tokens, open + 1, tokens.partner(open) - 1) };
  else if (node.type === "function") {
    const variadic = tokens.kind(tokens.partner(open) - 1) === T.Ellipsis;
    type = { kind: "function", returns: inner, parameters: parseParameters(parser, tokens, open), variadic };
  }
  return wrap(parser, tokens, child, starts, type);
}
