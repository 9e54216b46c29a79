/** What iffy says in answer to votes and commands. */

import { describeLesson, type Lesson } from "../core/heuristics/lessons.js";
import { code } from "../core/markdown.js";

const waysBack = {
  reaction: "Remove the 👎 to take it back.",
  reply: "Delete the `/iffy ignore` reply to take it back.",
  dashboard: "The vote was cast on the dashboard, and can be taken back there.",
};

/** `lessons` are those that bear on the finding. */
export function foldNote(source: keyof typeof waysBack, lessons: Lesson[]): string {
  const learnt = lessons.map((lesson) => `- ${describeLesson(lesson, code)}`).join("\n");
  return [
    "**Marked as not useful.** iffy will not report this condition in this repository again.",
    learnt && `It has also learnt:\n${learnt}`,
    `<sub>${waysBack[source]}</sub>`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
