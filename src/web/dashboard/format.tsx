/** Dates and the engine's messages, for reading. Times are in UTC, as the server does not know the reader's. */

import type { VNode } from "preact";

const days = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });
const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

export function dayOf(time: Date): string {
  return days.format(time);
}

export function Time({ at }: { at: Date }): VNode {
  const exact = at.toISOString();
  return (
    <time datetime={exact} title={`${exact.slice(0, 16).replace("T", " ")} UTC`}>
      {dates.format(at)}
    </time>
  );
}

/** A message whose only markup is Markdown's code spans. */
export function Prose({ text }: { text: string }): VNode {
  const parts = text.split(/(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/);
  return <>{parts.map((part, index) => [part, null, <code>{visible(part.trim())}</code>][index % 3])}</>;
}

/** Shows the characters that would otherwise hide, or reorder the code around them. */
export function visible(source: string): string {
  const hex = (character: string): string => character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
  return source.replace(/(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu, (character) => `<U+${hex(character)}>`);
}
