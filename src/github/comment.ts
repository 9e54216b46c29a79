/** A finding as an inline comment: where it goes, how it reads, and the hidden marker by which iffy knows it again. */

import { isUtf8 } from "node:buffer";
import type { Finding } from "../core/finding.js";
import { codeBlock, emphasised } from "./markdown.js";
import { type Hunk, isShown } from "./patch.js";

export interface DraftComment {
  fingerprint: string;
  path: string;
  startLine: number;
  line: number;
  /** Without the marker. */
  text: string;
}

interface ShownFile {
  bytes?: Uint8Array;
  hunks?: Hunk[];
}

/** GitHub refuses a body over 65,536 characters; the rest is room for the marker and a later notice. */
const mostCharacters = 60_000;

/** Undefined if GitHub would not take a comment on any line of the finding. */
export function draftComment(finding: Finding, file: ShownFile, exampleUrl?: string): DraftComment | undefined {
  const { fingerprint, path } = finding;
  const shown = firstShownRange(finding, file.hunks ?? []);
  if (!shown) return undefined;
  const edit = editOf(finding, file);
  const anchor = edit ?? shown;

  const footer = [
    finding.rule,
    finding.evidence,
    exampleUrl && `[typical use](${exampleUrl})`,
    "👍 useful",
    "👎 not useful",
  ];
  // A fix that cannot be applied with a click is still shown.
  const fix = edit ? codeBlock(edit.text, "suggestion") : finding.suggestion && codeBlock(finding.suggestion, "cpp");
  const text = [fix, undefined]
    .map((block) => [emphasised(finding), block, `<sub>${footer.filter(Boolean).join(" · ")}</sub>`])
    .map((parts) => parts.filter(Boolean).join("\n\n"))
    .find((candidate) => candidate.length <= mostCharacters);
  return text === undefined ? undefined : { fingerprint, path, startLine: anchor.startLine, line: anchor.line, text };
}

interface Range {
  startLine: number;
  line: number;
}

/** The lines that a suggestion replaces, and their new text, if applying it changes nothing but the fault. */
function editOf(finding: Finding, { bytes, hunks = [] }: ShownFile): (Range & { text: string }) | undefined {
  // GitHub saves an edited file as UTF-8, which would rewrite every other byte that is not.
  if (finding.suggestion === undefined || !bytes || !isUtf8(bytes)) return undefined;
  const current = Buffer.from(bytes)
    .toString()
    .split(/\r?\n/, finding.endLine)
    .slice(finding.line - 1);
  const fixed = finding.suggestion.split("\n");
  let { line: startLine, endLine: line } = finding;

  // Lines that stay as they are need not be replaced, which brings many a long condition back inside its hunk.
  while (current.length > 1 && fixed.length > 1 && current[0] === fixed[0]) {
    current.shift();
    fixed.shift();
    startLine++;
  }
  while (current.length > 1 && fixed.length > 1 && current.at(-1) === fixed.at(-1)) {
    current.pop();
    fixed.pop();
    line--;
  }
  const text = fixed.join("\n");
  // A byte order mark would be lost, and Markdown turns a stray CR into a line break and NUL into U+FFFD.
  const isLossy = current.some((old) => old.startsWith("\uFEFF") || old.includes("\r") || old.includes("\0"));
  return isLossy || text === current.join("\n") || !isShown(hunks, startLine, line)
    ? undefined
    : { startLine, line, text };
}

function firstShownRange(finding: Finding, hunks: readonly Hunk[]): Range | undefined {
  return hunks
    .map((hunk) => ({
      startLine: Math.max(finding.line, hunk.newStart),
      line: Math.min(finding.endLine, hunk.newStart + hunk.newLines - 1),
    }))
    .find(({ startLine, line }) => startLine <= line);
}

export interface CommentContent {
  fingerprint: string;
  text: string;
  state: "open" | keyof typeof notices;
  /** The commit at which it left the state "open". */
  closedSha?: string | null;
  /** Why a vote folded it. That is shown in place of any other state. */
  foldNote?: string | null;
}

const notices = {
  fixed: "Fixed in",
  silenced: "Silenced by `iffy-ignore` in",
  withdrawn: "No longer reported as of",
};

/** Every body that iffy gives a finding's comment. A closed one keeps its text, folded, so that replies still make sense. */
export function commentBody({ fingerprint, text, state, closedSha, foldNote }: CommentContent): string {
  const marker = `<!-- iffy:finding ${fingerprint} ${markedState({ state, foldNote })} -->`;
  if (foldNote) return `${marker}\n${foldNote}\n\n${folded(text)}`;
  if (state === "open") return `${marker}\n${text}`;
  return `${marker}\n**${notices[state]} ${closedSha?.slice(0, 7)}.**\n\n${folded(text)}`;
}

export function markedState({ state, foldNote }: Pick<CommentContent, "state" | "foldNote">): string {
  return foldNote ? "dismissed" : state;
}

function folded(text: string): string {
  return `<details><summary>The finding</summary>\n\n${text}\n\n</details>`;
}

/** A marker counts only at the very start of a body, where quoted code can never be. */
export function parseCommentBody(body: string): { fingerprint: string; state: string; text: string } | undefined {
  const [marker, fingerprint, state] = /^<!-- iffy:finding (\S+) (\w+) -->\r?\n/.exec(body) ?? [];
  if (!marker || !fingerprint || !state) return undefined;
  const unfolded = state === "open" ? undefined : /<\/summary>\s*(.*\S)\s*<\/details>\s*$/s.exec(body)?.[1];
  return { fingerprint, state, text: unfolded ?? body.slice(marker.length) };
}
