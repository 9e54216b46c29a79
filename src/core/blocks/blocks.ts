/** A condition's basic and complex expression blocks, as section 3.1 of the MP-CodeCheck paper defines them. */

import { hashText } from "../hash.js";
import { isJunction, isUnary, operandsOf, withoutHints } from "../syntax/forms.js";
import type { Expression } from "../syntax/tree.js";
import { type Form, formOf, lettered } from "./normalise.js";

export interface Block {
  kind: "basic" | "complex";
  /** The basic blocks that it is made of, as they stand in the condition. */
  parts: Expression[];
  /** What joins the parts of a complex block. */
  operator: string;
  pattern: string;
  /**
   * The same for a block and its copies, and one of eight digits. A pattern's counts are kept by it, so that a block
   * can be left out of its own evidence. Patterns too simple to be doubted have none.
   */
  origin: string;
}

interface Part extends Form {
  expression: Expression;
}

const longestPattern = 180;

export function blocksOf(condition: Expression, blocks: Block[] = []): Block[] {
  const root = withoutHints(condition);
  if (!holdsJunction(root)) blocks.push(basicBlock(partOf(root)));
  else if (root.kind === "unary") blocksOf(root.operand, blocks);
  else if (isJunction(root)) {
    const parts: Part[] = [];
    for (const operand of operandsOf(root, root.operator).map(withoutHints)) {
      if (holdsJunction(operand)) blocksOf(operand, blocks);
      else {
        const part = partOf(operand);
        parts.push(part);
        blocks.push(basicBlock(part));
      }
    }
    for (const [shared, tied] of tiedParts(parts)) blocks.push(complexBlock(tied, shared, root.operator));
  }
  return blocks;
}

function holdsJunction(expression: Expression): boolean {
  return isUnary(expression, "!") ? holdsJunction(withoutHints(expression.operand)) : isJunction(expression);
}

function partOf(expression: Expression): Part {
  const { text, names, operators } = formOf(expression);
  return { text, names, operators, expression };
}

function basicBlock({ text, names, operators, expression }: Part): Block {
  const pattern = lettered(text, names).slice(0, longestPattern);
  return { kind: "basic", parts: [expression], operator: "", pattern, origin: operators > 1 ? originOf(names) : "" };
}

/** For each name that several parts share, those parts. Two names that tie the same parts give one group. */
function tiedParts(parts: Part[]): [string, Part[]][] {
  if (parts.length < 2) return [];
  const holders = new Map<string, Part[]>();
  for (const part of parts) {
    for (const name of part.names) {
      const group = holders.get(name);
      if (!group) holders.set(name, [part]);
      else if (group.at(-1) !== part) group.push(part);
    }
  }
  const groups: [string, Part[]][] = [];
  for (const [name, group] of holders) {
    const isRepeat = ([, other]: [string, Part[]]): boolean =>
      other.length === group.length && other.every((part, index) => part === group[index]);
    if (group.length > 1 && !groups.some(isRepeat)) groups.push([name, group]);
  }
  return groups;
}

function complexBlock(parts: Part[], shared: string, operator: string): Block {
  const roleOf = ({ text, names }: Part): string => `${text}${names.indexOf(shared)}`;
  // `p && p->x` depends on its order; `lo < x && x < hi` does not.
  const isOrdered = parts.some(({ text }) => /[.[(]|\*\$| = |\+\+|--/.test(text));
  const ordered = isOrdered ? parts : parts.toSorted((one, other) => (roleOf(one) < roleOf(other) ? -1 : 1));
  // A longer run of like tests says nothing new: `c == 'a' || c == 'b' || c == 'c'`.
  const kept = ordered.filter(
    ({ text }, index) => text !== ordered[index - 1]?.text || text !== ordered[index - 2]?.text,
  );
  const names: string[] = [];
  for (const part of kept) names.push(...part.names);
  const pattern = lettered(kept.map(({ text }) => text).join(` ${operator} `), names).slice(0, longestPattern);
  const origin = originOf(names);
  return { kind: "complex", parts: parts.map(({ expression }) => expression), operator, pattern, origin };
}

function originOf(names: string[]): string {
  let hash = 0;
  for (const name of names) hash = hashText(name, hash);
  return "01234567"[hash & 7]!;
}
