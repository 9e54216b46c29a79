/** Source text as a Markdown code span, in which nothing is a mention, a link or HTML. */
export function code(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const longestRun = (line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = "`".repeat(longestRun + 1);
  return longestRun > 0 || line === "" ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}
