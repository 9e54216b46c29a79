/** Lowers a shape's skeleton, with the tokens it stands for, to the engine's tree. Bad C gives undefined. */

import type { Parser as TreeSitter } from "web-tree-sitter";
import { limits } from "../source/limits.js";
import { isSurelyType, splitAtCommas } from "./ambiguities.js";
import { parseTypeName } from "./declarations.js";
import { Grammar, type Skeleton } from "./grammar.js";
import { lex } from "./lex.js";
import { atomEnd, shapeOf, suffixEnd } from "./shape.js";
import { isCloser, isOpener, T } from "./token-kinds.js";
import type { Language, Tokens } from "./tokens.js";
import { type Expression, opaque } from "./tree.js";

const cppCast = /^(static|reinterpret|const|dynamic)_cast</;

export class Parser {
  readonly grammar: Grammar;

  constructor(treeSitter: TreeSitter) {
    this.grammar = new Grammar(treeSitter);
  }

  parseText(text: string, language: Language = "cpp"): Expression | undefined {
    const tokens = lex(text, language, undefined, true);
    return this.parse(tokens, 0, tokens.count - 1);
  }

  parse(tokens: Tokens, first: number, last: number): Expression | undefined {
    return exceededLimit(tokens, first, last) ? undefined : this.parseRange(tokens, first, last);
  }

  /** What does not parse is still an operand, of which nothing is known. */
  parseOrOpaque(tokens: Tokens, first: number, last: number): Expression {
    return this.parse(tokens, first, last) ?? opaque(tokens, first, last);
  }

  private parseRange(tokens: Tokens, first: number, last: number): Expression | undefined {
    if (first > last) return undefined;
    if (first === last && tokens.kind(first) <= T.String) return atom(tokens, first, last);
    const shape = shapeOf(tokens, first, last);
    const skeleton = shape && this.grammar.expression(shape.key);
    return skeleton && this.lower(skeleton, tokens, shape.starts);
  }

  private inner(tokens: Tokens, first: number, last: number): Expression {
    return this.parseRange(tokens, first, last) ?? opaque(tokens, first, last);
  }

  private lower(node: Skeleton, tokens: Tokens, starts: number[]): Expression | undefined {
    const first = starts[node.first]!;
    const last = starts[node.last + 1]! - 1;
    const { children } = node;
    if (children.length === 0) return this.operand(tokens, first, last);
    const operand = this.lower(children[0]!, tokens, starts);
    const second = children.length > 1 ? this.lower(children[1]!, tokens, starts) : operand;
    if (!operand || !second) return undefined;
    /** The token after the first child: an infix or postfix operator. */
    const next = starts[children[0]!.last + 1]!;
    const parens = 0;

    switch (node.type) {
      case "binary":
      case "assignment":
        return {
          kind: node.type,
          tokens,
          first,
          last,
          parens,
          operator: tokens.operator(next),
          left: operand,
          right: second,
        };
      case "field":
        return this.withSuffixes(operand, first, next, last);
      case "update": {
        const prefix = children[0]!.first > node.first;
        const operator = tokens.operator(prefix ? first : last);
        return { kind: "update", tokens, first, last, parens, operator, prefix, operand };
      }
      case "conditional": {
        const whenTrue = children.length > 2 ? second : undefined;
        const whenFalse = whenTrue ? this.lower(children[2]!, tokens, starts) : second;
        return whenFalse && { kind: "conditional", tokens, first, last, parens, test: operand, whenTrue, whenFalse };
      }
      default: {
        if (tokens.kind(first) === T.OpenParen) {
          const type = parseTypeName(this, tokens, first + 1, tokens.partner(first) - 1);
          return { kind: "cast", tokens, first, last, parens, type, operand, checked: false };
        }
        const kind = tokens.kind(first) === T.Sizeof ? "sizeof" : "unary";
        return { kind, tokens, first, last, parens, operator: tokens.operator(first), operand };
      }
    }
  }

  /** An atom or a group in parentheses, with its suffixes. */
  private operand(tokens: Tokens, first: number, last: number): Expression | undefined {
    if (first === last) return atom(tokens, first, last);
    const isBracket = tokens.kind(first) === T.OpenParen;
    const end = isBracket ? tokens.partner(first) : atomEnd(tokens, first, last);
    if (!isBracket || (tokens.kind(first - 1) === T.Sizeof && isSurelyType(tokens, first + 1, end - 1)))
      return this.withSuffixes(atom(tokens, first, end), first, end + 1, last);
    const group = tokens.kind(end) === T.CloseParen ? this.parseRange(tokens, first + 1, end - 1) : undefined;
    if (!group) return undefined;
    group.parens++;
    return this.withSuffixes(group, first, end + 1, last);
  }

  /** The operand starts at `first`, with its parentheses; its suffixes run from `from` to `to`. */
  private withSuffixes(operand: Expression, first: number, from: number, to: number): Expression {
    const { tokens } = operand;
    const parens = 0;
    let object = operand;
    for (let next = from, last; next <= to; next = last + 1) {
      last = suffixEnd(tokens, next);
      if (tokens.kind(next) === T.Member) {
        const field = next + 1 === last ? tokens.word(last) : nameText(tokens, next + 1, last);
        object = { kind: "member", tokens, first, last, parens, operator: tokens.operator(next), object, field };
      } else if (tokens.kind(next) === T.OpenBracket) {
        object = { kind: "index", tokens, first, last, parens, object, index: this.inner(tokens, next + 1, last - 1) };
      } else object = this.call(object, first, next, last);
    }
    return object;
  }

  private call(callee: Expression, first: number, open: number, last: number): Expression {
    const { tokens } = callee;
    const parens = 0;
    const args = splitAtCommas(tokens, open + 1, last - 1).map(([from, to]) => this.inner(tokens, from, to));
    const cast = callee.kind === "name" && callee.last > callee.first && cppCast.exec(callee.name);
    if (!cast || !args[0]) return { kind: "call", tokens, first, last, parens, callee, args };
    const type = parseTypeName(this, tokens, first + 2, tokens.kind(open - 1) === T.Greater ? open - 2 : open - 1);
    return { kind: "cast", tokens, first, last, parens, type, operand: args[0], checked: cast[1] === "dynamic" };
  }
}

/** Which limit a range of tokens is past, in words. */
export function exceededLimit(tokens: Tokens, first: number, last: number): string | undefined {
  if (last - first < limits.nesting) return undefined;
  if (last - first >= limits.conditionTokens) return `longer than ${limits.conditionTokens} tokens`;
  let depth = 0;
  let run = 0;
  for (let token = first; token <= last; token++) {
    const kind = tokens.kind(token);
    if (isOpener(kind)) depth++;
    else if (isCloser(kind)) depth--;
    // `!!!!x` nests as deeply as `((((x))))`.
    run = kind > T.CloseBrace ? run + 1 : 0;
    if (depth + run > limits.nesting) return `nested deeper than ${limits.nesting}`;
  }
  return undefined;
}

function atom(tokens: Tokens, first: number, last: number): Expression {
  const kind = tokens.kind(first);
  const parens = 0;
  if (kind === T.String || (last > first && (tokens.kind(first + 1) === T.String || kind === T.Other))) {
    return { kind: "string", tokens, first, last, parens, text: tokens.spell(first, last) };
  }
  if (kind === T.Number || kind === T.Char) {
    return { kind: kind === T.Number ? "number" : "char", tokens, first, last, parens, text: tokens.word(first) };
  }
  if (kind === T.New || (kind === T.Scope && tokens.kind(first + 1) === T.New))
    return { kind: "new", tokens, first, last, parens };
  if (kind !== T.Name && kind !== T.Scope && kind !== T.TypeWord) return opaque(tokens, first, last);
  return {
    kind: "name",
    tokens,
    first,
    last,
    parens,
    name: first === last ? tokens.word(first) : nameText(tokens, first, last),
  };
}

function nameText(tokens: Tokens, first: number, last: number): string {
  let name = "";
  for (let token = first; token <= last; token++) if (tokens.kind(token) !== T.Template) name += tokens.word(token);
  return name;
}
