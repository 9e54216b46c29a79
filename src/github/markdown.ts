/** GitHub-flavoured blocks and links from which users' text cannot escape. Code spans are in `core/markdown.ts`. */

import type { Finding, Place } from "../core/finding.js";

/** The fence is longer than any run of backticks inside. */
export function codeBlock(text: string, language = ""): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function permalink(repositoryUrl: string, commit: string, { path, line }: Place): string {
  const encoded = path.split("/").map(encodeURIComponent).join("/").replaceAll("(", "%28").replaceAll(")", "%29");
  return `${repositoryUrl}/blob/${commit}/${encoded}#L${line}`;
}

/** The message with its first sentence in bold. */
export function emphasised({ headline, message }: Finding): string {
  return `**${headline}**${message.slice(headline.length)}`;
}
