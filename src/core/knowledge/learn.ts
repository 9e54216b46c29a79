/** What one file teaches: its patterns, its conventions, and what it defines for other files. */

import { blocksOf } from "../blocks/blocks.js";
import { forEachDefinition } from "../meaning/definitions.js";
import { forEachWrapper } from "../pointers/wrappers.js";
import type { SourceFile } from "../source/source-file.js";
import { noteConventions, noteResults } from "./conventions.js";
import { Key } from "./keys.js";
import type { Fact, FileFacts } from "./knowledge.js";
import { type PackedFacts, packFacts, unpackFacts } from "./table-facts.js";

/** Notes one sighting of a fact, at an offset in the file's text. */
export type Note = (key: string, value: string, offset: number) => void;

export function learn(file: SourceFile): FileFacts {
  const learnt = learnPacked(file);
  return { ...learnt, facts: unpackFacts(learnt.facts) };
}

/** In the form that a `FactTable` takes, which crosses threads many times faster. */
export function learnPacked(file: SourceFile, isWanted?: (fact: Fact) => boolean): FileFacts<PackedFacts> {
  const sightings: Fact[] = [];
  const hasNul = file.text.includes("\0");
  let [lastOffset, line] = [0, 1];
  const note: Note = (key, text, offset) => {
    if (offset !== lastOffset) line = file.lineAt((lastOffset = offset));
    // A literal can hold a raw NUL, which no store takes.
    const value = hasNul ? text.replaceAll("\0", "\\000") : text;
    if (key.length <= 200 && value.length <= 400) sightings.push({ key, value, count: 1, line });
  };

  let conditions = 0;
  let unparsed = 0;
  for (const condition of file.conditions) {
    if (condition.kind === "argument") continue;
    conditions++;
    const { tokens, first, last } = condition;
    const root = file.parser.parse(tokens, first, last);
    if (!root) {
      unparsed++;
      continue;
    }
    const offset = tokens.start(first);
    for (const { pattern, origin } of blocksOf(root)) note(Key.pattern + pattern, origin, offset);
    noteConventions(condition, root, note);
  }
  if (file.tokens.language === "c") noteResults(file, note);
  if (file.isHeader) forEachDefinition(file, note);
  forEachWrapper(file, note);
  if (conditions > 0) sightings.push({ key: Key.conditions, value: "", count: conditions, line: 1 });
  return {
    lines: file.lineCount,
    conditions,
    unparsed,
    facts: packFacts(isWanted ? sightings.filter(isWanted) : sightings),
  };
}
