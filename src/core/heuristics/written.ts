/** The `allow` and `flag` entries that people write as C expressions. */

import type { Finding } from "../finding.js";
import { findingOf } from "../judging/findings.js";
import type { Site } from "../judging/site.js";
import { code } from "../markdown.js";
import { quote } from "../rules/rule.js";
import type { Settings } from "../settings.js";
import { precedenceOf } from "../syntax/precedence.js";
import { childrenOf, type Expression, textOf } from "../syntax/tree.js";
import type { Allow, Flag } from "./entries.js";
import { coversPath, customRule, isOverlapping, selects } from "./heuristics.js";
import { type Bindings, findMatches, type Match } from "./match.js";

/** The finding of the first `flag` entry that matches. */
export function flaggedAt(site: Site, { flag }: Settings): Finding[] {
  for (const entry of flag) {
    const [match] = matchesOf(entry, site, site.root);
    if (!match || !coversPath(entry, site.file.path)) continue;
    const [headline, consequence] = sentencesOf(entry.message, match.bindings);
    const rewrite = entry.rewrite === undefined ? undefined : site.file.parser.parseText(entry.rewrite);
    const fix = rewrite && rewritten(rewrite, match, site.parentOf(match.whole));
    return [findingOf(site, customRule, { at: match.part, confidence: 1, headline, consequence, fix })];
  }
  return [];
}

/** Whether the faulty part holds, or lies within, a match of an `allow` entry. */
export function isAllowedAt(site: Site, { allow }: Settings, finding: Finding): boolean {
  return allow.some(
    (entry) =>
      entry.match !== undefined &&
      selects(entry, finding) &&
      matchesOf(entry, site, withAssertion(site)).some(({ part: { tokens, first, last } }) =>
        isOverlapping(finding, site.file.spanOf({ start: tokens.start(first), end: tokens.end(last) })),
      ),
  );
}

/** The condition of `CHECK(x)` is `x`, but people would allow `CHECK($x)`. */
function withAssertion({ file, condition: { kind, tokens, keyword }, root }: Site): Expression {
  const isCall = kind === "assert" || kind === "argument";
  return (isCall && file.parser.parse(tokens, keyword, tokens.partner(keyword + 1))) || root;
}

const templates = new WeakMap<Allow | Flag, Expression | undefined>();

function matchesOf(entry: Allow | Flag, { file }: Site, expression: Expression): Match[] {
  if (!templates.has(entry)) templates.set(entry, file.parser.parseText(entry.match ?? ""));
  const template = templates.get(entry);
  return template ? findMatches(template, expression) : [];
}

/** The first sentence, and the rest. What Markdown or GitHub would act on is put in code spans, so it stays text. */
function sentencesOf(message: string, bindings: Bindings): [string, string] {
  const fill = (text: string): string =>
    text.replace(/\$\w+/g, (name) => (bindings.has(name) ? textOf(bindings.get(name)!) : name));
  const words = [...message.matchAll(/((?:`[^`]+`|\S)+?)([.,;:!?]*)(?=\s|$)/g)].map(([, word = "", stop = ""]) => {
    const text = fill(word.replace(/`([^`]+)`/g, "$1"));
    if (/^\$\w+$/.test(word)) return quote(text) + stop;
    return (/[`$<>[\]*_@#&\\~|:]|www\.|GH-\d/i.test(word) ? code(text) : word) + stop;
  });
  const end = words.findIndex((word) => /[.!?]$/.test(word)) + 1 || words.length;
  return [words.slice(0, end).join(" "), words.slice(end).join(" ")];
}

/** The template's own text, with the code's in place of each placeholder, in parentheses wherever it needs them. */
function rewritten(template: Expression, { whole, part, bindings }: Match, parent: Expression | undefined): string {
  const { tokens } = template;
  const bound = (node: Expression): Expression | undefined =>
    node.kind === "name" ? bindings.get(node.name) : undefined;
  const bracketed = new Set<number>();
  const visit = (node: Expression): void => {
    for (const child of childrenOf(node)) {
      const value = bound(child);
      if (value && needsParentheses(value, child, node)) bracketed.add(child.first);
      visit(child);
    }
  };
  visit(template);

  let text = "";
  for (let token = template.first; token <= template.last; token++) {
    const value = bindings.get(tokens.word(token));
    const word = value ? textOf(value) : tokens.word(token);
    const hasGap = token > template.first && tokens.start(token) > tokens.end(token - 1);
    // `-$x` with `-1` must not become `--1`.
    const wouldFuse = !hasGap && value && /[-+&*/]$/.test(text) && /^[-+&*]/.test(word);
    text += (hasGap ? " " : "") + (bracketed.has(token) || wouldFuse ? `(${word})` : word);
  }
  const value = bound(template) ?? template;
  // The last operands of a chain stand where its right operand did.
  const isLoose =
    part !== whole && whole.kind === "binary"
      ? needsParentheses(value, { ...whole.right, parens: 0 }, whole)
      : parent && needsParentheses(value, whole, parent);
  return isLoose ? `(${text})` : text;
}

/** Whether `value` would fall apart in the place of `slot`, a child of `parent`. */
function needsParentheses(value: Expression, slot: Expression, parent: Expression): boolean {
  if (slot.parens > 0) return false;
  const isFirst = slot.first === parent.first;
  const isInBrackets = !isFirst && (parent.kind === "call" || parent.kind === "index");
  if (isInBrackets) return value.kind === "binary" && value.operator === ",";
  if (parent.kind === "sizeof") return precedenceOf(value) < Infinity;
  if (precedenceOf(value) !== precedenceOf(parent)) return precedenceOf(value) < precedenceOf(parent);
  return parent.kind === "binary"
    ? !isFirst && !["&&", "||"].includes(parent.operator)
    : "test" in parent || "left" in parent;
}
