/** `iffy alias FILE:LINE EXPR EXPR`: whether two pointers hold the same address just before that line runs. */

import { aliasVerdict, type AliasVerdict } from "../core/aliases/query.js";
import { includedBy } from "../runtime/includes.js";
import { colours, printable } from "./formats/terminal.js";
import { checkLine, parsePlace } from "./place.js";
import { readSource } from "./source.js";

const meanings: Record<AliasVerdict, string> = {
  must: "always hold the same address",
  may: "can hold the same address, as far as iffy can tell,",
  no: "never hold the same address",
};

export async function run(
  place: string,
  one: string,
  other: string,
  options: { format: "text" | "json"; include?: string[] },
): Promise<void> {
  const { path, line } = parsePlace(place);
  const file = await readSource(path);
  checkLine(path, file, line);

  const verdict = aliasVerdict({ file, headers: includedBy(file, options.include), line, pointers: [one, other] });
  if (options.format === "json") console.log(JSON.stringify({ verdict }));
  else
    console.log(
      `${colours.bold(verdict)}: ${printable(`${one} and ${other}`)} ${meanings[verdict]} before line ${line}`,
    );
}
