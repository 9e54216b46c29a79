/** What all text output shares: colour, safe text and counts. */

import picocolors from "picocolors";

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const isForced = Boolean(FORCE_COLOR) && FORCE_COLOR !== "0";

export const colours = picocolors.createColors(
  !NO_COLOR && (isForced || (process.stdout.isTTY === true && TERM !== "dumb")),
);

/** Source text and file names must not move the cursor, reorder a line or start a new one. */
export function printable(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");
}
