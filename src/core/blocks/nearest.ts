/** The commonest pattern that is one small edit away from a block, spelt in the code's own names. */

import type { Knowledge } from "../knowledge/knowledge.js";
import { isComparison, isJunction, isUnary } from "../syntax/forms.js";
import type { Parser } from "../syntax/parser.js";
import { type Expression, outerTextOf, partsOf } from "../syntax/tree.js";
import { type Support, supportOf } from "./anomaly.js";
import { type Block, blocksOf } from "./blocks.js";

export interface Nearest {
  text: string;
  pattern: string;
  support: Support;
}

const longestBlockTokens = 60;

export function nearestPattern(block: Block, parser: Parser, knowledge: Knowledge): Nearest | undefined {
  if (block.parts.reduce((total, { first, last }) => total + last - first, 0) > longestBlockTokens) return undefined;
  let best: Nearest | undefined;
  const own = supportOf(block, knowledge).weight;
  for (const text of editsOf(block)) {
    const edited = parser.parseText(text, block.parts[0]!.tokens.language);
    // The last block is the one that spans the whole text, if any does.
    const whole = edited && blocksOf(edited).at(-1);
    if (!whole || (isJunction(edited) && whole.kind === "basic")) continue;
    const support = supportOf(whole, knowledge);
    const lead = best ? support.weight - best.support.weight || support.baseCount - best.support.baseCount : 1;
    if (support.weight > own && lead > 0) best = { text, pattern: whole.pattern, support };
  }
  return best;
}

export function blockText({ parts, operator }: Block): string {
  return parts.map(outerTextOf).join(` ${operator} `);
}

/** Operators that get typed for one another. */
const confusions: Record<string, string[]> = {
  "=": ["=="],
  "|=": ["!="],
  "&": ["&&"],
  "|": ["||", "&"],
  "<<": ["<"],
  ">>": [">"],
  "!": ["", "~"],
  "~": ["!"],
};

function* editsOf(block: Block): Generator<string> {
  const { parts, operator } = block;
  if (block.kind === "complex") {
    yield blockText({ ...block, operator: operator === "&&" ? "||" : "&&" });
    if (parts.length === 2) yield blockText({ ...block, parts: parts.toReversed() });
  }
  for (const part of parts)
    for (const edit of editsWithin(part))
      yield parts.map((each) => (each === part ? edit : outerTextOf(each))).join(` ${operator} `);
}

function* editsWithin(root: Expression): Generator<string> {
  const { tokens } = root;
  const spell = (first: number, last: number): string => (first > last ? "" : tokens.spell(first, last));
  const replacing = (first: number, last: number, text: string): string =>
    [spell(root.first - root.parens, first - 1), text, spell(last + 1, root.last + root.parens)]
      .join(" ")
      .replace(/([(!~]) +| +(?=\))/g, "$1")
      .trim();

  for (const node of partsOf(root)) {
    if (node.kind === "unary")
      for (const other of confusions[node.operator] ?? []) yield replacing(node.first, node.first, other);
    if (node.kind !== "binary" && node.kind !== "assignment") continue;
    const { left, right } = node;
    const sign = left.last + left.parens + 1;
    for (const other of confusions[node.operator] ?? []) yield replacing(sign, sign, other);
    // The parentheses that would make the other operator bind first.
    if (right.kind === "binary" && right.parens === 0) {
      const end = right.left.last + right.left.parens;
      yield replacing(node.first, end, `(${spell(node.first, end)})`);
    }
    if (isUnary(left, "!") && left.parens === 0)
      yield replacing(node.first, node.last, `!(${spell(left.first + 1, node.last)})`);
    if (isComparison(node) && isComparison(left)) yield replacing(node.first, node.last, spell(left.first, left.last));
  }
}
