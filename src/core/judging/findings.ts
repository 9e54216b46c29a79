/** Turns a rule's report into a finding: its place, its fingerprint and a suggestion that changes only the fault. */

import { patternOf } from "../blocks/normalise.js";
import type { Finding } from "../finding.js";
import { digest } from "../hash.js";
import type { Report } from "../rules/rule.js";
import type { SourceFile } from "../source/source-file.js";
import type { TextRange } from "../syntax/directives.js";
import { isConstantName, lastNameOf } from "../syntax/forms.js";
import { type Expression, partsOf } from "../syntax/tree.js";
import type { Site } from "./site.js";

export function findingOf(site: Site, rule: string, report: Report): Finding {
  const { file, condition } = site;
  const { tokens, first, last } = condition;
  const { at, confidence, headline, consequence, evidence, example } = report;
  const within = site.body?.extent.name;
  return {
    path: file.path,
    ...file.spanOf(rangeOf(at)),
    rule,
    confidence,
    message: consequence ? `${headline} ${consequence}` : headline,
    headline,
    ...(evidence && { evidence }),
    ...(example && { example }),
    ...repairOf(file, report),
    fingerprint: digest(`${rule} ${within ?? ""} ${tokens.canonical(first, last)}`),
    condition: tokens.spell(first, last),
    pattern: patternOf(at),
    names: namesIn(at),
    ...(within && { function: within }),
  };
}

function rangeOf({ tokens, first, last }: Expression): TextRange {
  return { start: tokens.start(first), end: tokens.end(last) };
}

function namesIn(expression: Expression): string[] {
  const names = partsOf(expression).flatMap((part) => {
    if (part.kind === "call") return lastNameOf(part.callee) ?? [];
    return part.kind === "name" && isConstantName(part.name) ? part.name : [];
  });
  return [...new Set(names)].sort();
}

function repairOf(file: SourceFile, { at, fix, equivalent = false }: Report): Pick<Finding, "fix" | "suggestion"> {
  if (fix === undefined || at.tokens.crossesDirective(at.first, at.last)) return {};
  const whole = rangeOf(at);
  const { line, endLine } = file.spanOf(whole);
  const { start, end, text } = smallestEdit(at, fix);
  const lines = { start: file.lineRange(line).start, end: file.lineRange(endLine).end };
  // Minified code can have thousands of faults on one line, and each suggestion would repeat it.
  if (lines.end - lines.start > 10_000) return {};
  // A comment within the edit could be lost, and bytes that are not UTF-8 would be written back changed.
  if (commentsIn(file.text.slice(start, end)) !== commentsIn(text)) return {};
  if (file.text.slice(lines.start, lines.end).includes("\uFFFD")) return {};
  const suggestion = file.text.slice(lines.start, start) + text + file.text.slice(end, lines.end);
  const span = file.spanOf({ start, end });
  return { suggestion: suggestion.replaceAll("\r\n", "\n"), fix: { ...span, text, equivalent } };
}

/** Leaves alone the tokens at either end that the fix repeats. One always stays, so that the edit is never empty. */
function smallestEdit({ tokens, first, last }: Expression, fix: string): TextRange & { text: string } {
  let text = fix;
  for (
    let head;
    first < last && text.startsWith((head = tokens.text.slice(tokens.start(first), tokens.start(first + 1))));
    first++
  )
    text = text.slice(head.length);
  for (
    let tail;
    first < last && text.endsWith((tail = tokens.text.slice(tokens.end(last - 1), tokens.end(last))));
    last--
  )
    text = text.slice(0, -tail.length);
  return { start: tokens.start(first), end: tokens.end(last), text };
}

function commentsIn(source: string): number {
  return source.replace(/"(?:\\.|[^"\\])*"/g, "").match(/\/[/*]/g)?.length ?? 0;
}
