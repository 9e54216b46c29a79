/** The names that a piece of code uses once its macros are expanded. */

import type { Names } from "../meaning/names.js";

const mostWords = 300;

/** The text's own words and those of the macros among them, through every level. A local hides a macro. */
export function wordsBehind(names: Names, text: string, isLocal: (word: string) => boolean): Set<string> {
  const words = new Set(wordsIn(text));
  for (const word of words) {
    if (words.size > mostWords || isLocal(word)) continue;
    for (const definition of names.definitionsOf(word)) {
      if (definition.kind !== "macro") continue;
      for (const inner of wordsIn(definition.text)) if (!definition.parameters?.includes(inner)) words.add(inner);
    }
  }
  return words;
}

export function wordsIn(text: string): string[] {
  return text.replace(/"(?:\\.|[^"\\])*"/g, "").match(/\b[A-Za-z_]\w*/g) ?? [];
}
