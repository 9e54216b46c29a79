/** The lines, each behind the mark, with `contextLines` before them and half as many after. White space is cut down. */
export function excerpt(
  text: string,
  { line, endLine }: { line: number; endLine: number },
  mark: string,
  contextLines: number,
): string {
  const first = Math.max(1, line - contextLines);
  return text
    .split("\n")
    .slice(first - 1, endLine + Math.ceil(contextLines / 2))
    .flatMap((source, index) => {
      const shown = source.trimEnd().replace(/\t| {4}/g, " ");
      return shown === "" ? [] : `${first + index >= line && first + index <= endLine ? mark : " "} ${shown}`;
    })
    .join("\n");
}
