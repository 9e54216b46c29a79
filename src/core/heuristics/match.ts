/** Matches C expressions with `$placeholders` against the engine's tree, whatever the layout and parentheses. */

import type { Parser } from "../syntax/parser.js";
import { type Binary, childrenOf, type Expression, isSame, keyOf, partsOf, textOf } from "../syntax/tree.js";

/** What each placeholder stands for. */
export type Bindings = ReadonlyMap<string, Expression>;

export interface Match {
  /** The node of the tree, of which `part` is all, or the last operands. */
  whole: Expression;
  part: Expression;
  bindings: Bindings;
}

/** The outermost first. */
export function findMatches(template: Expression, expression: Expression): Match[] {
  return partsOf(expression).flatMap((whole) => {
    for (const part of [tailOf(template, whole), whole]) {
      const [bindings] = unify(template, part, new Map());
      if (bindings) return [{ whole, part, bindings }];
    }
    return [];
  });
}

function isPlaceholder(name: string): boolean {
  return /^\$\w+$/.test(name);
}

/** What is wrong with an entry's expressions, by key. */
export function expressionProblems(parser: Parser, entry: { match?: string; rewrite?: string }): [string, string][] {
  const [match, rewrite] = [entry.match, entry.rewrite].map((text) => text && parser.parseText(text));
  const problems = Object.entries({ match, rewrite }).flatMap(([key, template]): [string, string][] => {
    if (!(key in entry)) return [];
    if (!template) return [[key, "expected a C expression, such as strcmp($a, $b) == 0"]];
    const unusable = unusablePart(template, key === "match");
    return unusable ? [[key, `iffy cannot read ${textOf(unusable)} as an expression`]] : [];
  });
  if (!match || !rewrite) return problems;
  const bound = placeholdersOf(match).filter((name) => name !== "$_");
  const unbound = placeholdersOf(rewrite).find((name) => !bound.includes(name));
  return unbound ? [...problems, ["rewrite", `${unbound} stands for nothing in match`]] : problems;
}

function placeholdersOf({ tokens }: Expression): string[] {
  return Array.from({ length: tokens.count }, (_, token) => tokens.word(token)).filter(isPlaceholder);
}

/** A part that did not parse, or a placeholder where the tree has no expression, as in a type. */
function unusablePart(template: Expression, allowsRest: boolean): Expression | undefined {
  const children = childrenOf(template);
  const hidesPlaceholder = /^[^"']*\$/.test(headOf(template)) && !/^(\.|->)?\$\w+$/.test(headOf(template));
  if (template.kind === "opaque" || hidesPlaceholder) return template;
  // `sizeof(struct point)` holds a type, which is compared as text.
  if (template.kind === "sizeof" && !textOf(template).includes("$")) return undefined;
  if (allowsRest && hasRest(template)) children.pop();
  return children.map((child) => unusablePart(child, allowsRest)).find(Boolean);
}

const MIRRORED: Record<string, string> = { "==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<=" };

/** Every way in which the code fits, since `$a == $b` fits in two and only one may suit the rest of the template. */
function* unify(template: Expression, code: Expression, bindings: Bindings): Generator<Bindings> {
  if (template.kind === "name" && isPlaceholder(template.name)) return yield* bind(template.name, code, bindings);
  if (template.kind !== code.kind) return;
  const [wanted, found] = [childrenOf(template), childrenOf(code)];
  if (template.kind === "member" && code.kind === "member" && isPlaceholder(template.field)) {
    if (template.operator !== code.operator) return;
    const field: Expression = {
      kind: "name",
      name: code.field,
      tokens: code.tokens,
      first: code.last,
      last: code.last,
      parens: 0,
    };
    for (const next of bind(template.field, field, bindings)) yield* unifyAll(wanted, found, next);
    return;
  }
  if (hasRest(template)) {
    wanted.pop();
    found.splice(wanted.length);
  }
  if (headOf(template) === headOf(code)) yield* unifyAll(wanted, found, bindings);
  if (template.kind === "binary" && MIRRORED[template.operator] === headOf(code)) {
    yield* unifyAll(wanted, found.toReversed(), bindings);
  }
}

function* unifyAll(wanted: Expression[], found: Expression[], bindings: Bindings): Generator<Bindings> {
  if (wanted.length !== found.length) return;
  if (wanted.length === 0) return yield bindings;
  for (const next of unify(wanted[0]!, found[0]!, bindings)) yield* unifyAll(wanted.slice(1), found.slice(1), next);
}

function* bind(name: string, code: Expression, bindings: Bindings): Generator<Bindings> {
  const earlier = bindings.get(name);
  if (name === "$_" || (earlier && isSame(earlier, code))) yield bindings;
  else if (!earlier) yield new Map(bindings).set(name, code);
}

/** All that tells two nodes of one kind apart, except their children. */
function headOf(node: Expression): string {
  if (node.kind === "member") return node.operator + node.field;
  if (node.kind === "update") return `${node.prefix} ${node.operator}`;
  if (node.kind === "cast") return castOf(node);
  if ("operator" in node) return node.operator;
  return childrenOf(node).length === 0 ? keyOf(node) : "";
}

function castOf({ tokens, first, operand }: Expression & { kind: "cast" }): string {
  return tokens.canonical(first, operand.first - operand.parens - 1);
}

/** `log($format, ...)` takes any further arguments. */
function hasRest(template: Expression): boolean {
  const last = template.kind === "call" && template.args.at(-1);
  return !!last && textOf(last) === "...";
}

/** As many of a chain's last operands as the template has, so that `$p && *$p` is found in `ready && p && *p`. */
function tailOf(template: Expression, chain: Expression): Expression {
  if (template.kind !== "binary" || !["&&", "||"].includes(template.operator)) return chain;
  const continues = (node: Expression): node is Binary => node.kind === "binary" && node.operator === template.operator;
  if (!continues(chain) || !continues(chain.left) || chain.left.parens > 0) return chain;
  const left = continues(template.left) ? tailOf(template.left, chain.left) : chain.left.right;
  return left === chain.left ? chain : { ...chain, left, first: left.first - left.parens, parens: 0 };
}
