import { expect, test } from "@jest/globals";
import { Parser } from "commonmark";
import fc from "fast-check";
import { code } from "../../src/core/markdown.js";
import { reviewedResult } from "../../src/github/check-result.js";
import { commentBody, draftComment, parseCommentBody } from "../../src/github/comment.js";
import { parseHunks } from "../../src/github/patch.js";

const seeded = { seed: 1, numRuns: 300 };

// Each piece of markup holds the word "loose", so that it shows wherever it ends up.
const pieces = [
  "`",
  "``",
  "```",
  "\n```\n",
  "~~~",
  "\n",
  "\r",
  "\n\n",
  " ",
  "\t",
  "\\",
  "**",
  "](",
  ")",
  "-->",
  "\u2028",
];
const markup = ["@loose", "<b loose>", "[a](loose)", "# loose", "</details> loose", "<!-- iffy:finding loose open -->"];
const hostile = fc.array(fc.constantFrom(...pieces, ...markup), { maxLength: 12 }).map((parts) => parts.join(""));

/** What the reference parser takes for anything but code. GitHub looks for mentions and links only there. */
function outsideCode(markdown: string): string {
  const walker = new Parser().parse(markdown).walker();
  let text = "";
  for (let step = walker.next(); step; step = walker.next()) {
    const { type, literal, destination } = step.node;
    if (type === "link" && !destination.startsWith("https://host/")) text += destination;
    if (!type.startsWith("code")) text += literal ?? "";
  }
  return text;
}

function findingAbout(text: string, path = "a.c") {
  const headline = `${code(text)} is wrong.`;
  const message = `${headline} See ${code(text)}.`;
  return { path, line: 1, endLine: 1, rule: "rule", fingerprint: "f", headline, message, suggestion: `${text};` };
}

test("quoted code stays text in a comment, open or folded, and cannot change its marker", () => {
  const file = { bytes: Buffer.from("x\n"), hunks: parseHunks("@@ -0,0 +1 @@\n+x") };
  fc.assert(
    fc.property(hostile, fc.constantFrom("open", "fixed"), (quoted, state) => {
      const { text } = draftComment(findingAbout(quoted), file);
      const body = commentBody({ fingerprint: "f", text, state, closedSha: "abcdef0" });
      expect(outsideCode(body)).not.toContain("loose");
      expect(outsideCode(body)).toContain("not useful");
      expect(parseCommentBody(body)).toEqual({ fingerprint: "f", state, text });
    }),
    seeded,
  );
});

test("code, paths and mistaken settings stay text in a check run", () => {
  fc.assert(
    fc.property(hostile, hostile, (quoted, path) => {
      const finding = findingAbout(quoted, path);
      const { summary, text } = reviewedResult({
        pull: { repository: { url: "https://host/a/b" }, headSha: "abcdef0" },
        findings: [finding],
        omitted: 0,
        rewrites: [],
        uncommented: [],
        silences: [{ path, line: 1, by: "comment", finding }],
        skipped: [{ path, reason: "binary file" }],
        unlisted: 0,
        stats: { files: 1, lines: 1, conditions: 1, unparsed: 0 },
        problems: [quoted],
        proposedProblems: [path],
      });
      expect(outsideCode(`${summary}\n\n${text}`)).not.toContain("loose");
      expect(outsideCode(`${summary}\n\n${text}`)).toContain("binary file");
    }),
    seeded,
  );
});
