import { expect, test } from "@jest/globals";
import { rules } from "../../src/core/rules/index.js";
import { draftComment } from "../../src/github/comment.js";
import { fileOf, habitFiles, open, reportsIn } from "../core/engine.js";

const tokensOf = ({ tokens }) => tokens.canonical(0, tokens.count - 1).replace(/\s+/g, " ");

test.each([
  ["as written", " ", "\n"],
  ["over several lines", "\n      ", "\n"],
  ["over several lines, with CRLF and tabs", "\r\n\t", "\r\n"],
  ["with backslashes between its lines", " \\\n  ", "\n"],
  ["with a comment on each line", " // note\n      ", "\n"],
])("every rule's suggestion gives the same code for a condition %s", (_, gap, lineEnd) => {
  let applied = 0;
  for (const { name, examples } of rules) {
    const others = examples.habit ? habitFiles(examples.habit) : [];
    const findingIn = (file) => reportsIn(file, others).find(({ rule }) => rule === name);
    for (const plain of examples.flagged.map(fileOf)) {
      const { line, endLine, suggestion } = findingIn(plain) ?? {};
      if (suggestion === undefined) continue;
      const lines = plain.text.split("\n");
      const expected = open(lines.toSpliced(line - 1, endLine - line + 1, suggestion).join("\n"), plain.path);

      const wrapped = lines[line - 1].replace(/ (&&|\|\||[=!<>]=|[<>&|?]) /g, ` $1${gap}`);
      const text = lines.with(line - 1, wrapped).join(lineEnd);
      const hunks = [{ newStart: 1, newLines: text.split("\n").length }];
      const comment = draftComment(findingIn(open(text, plain.path)), { bytes: Buffer.from(text), hunks });
      const offered = /```suggestion\n(.*)\n```/s.exec(comment.text)?.[1];
      // A fix that would drop a comment is not offered.
      if (offered === undefined && gap.includes("//")) continue;

      const replaced = [comment.startLine - 1, comment.line - comment.startLine + 1] as const;
      const fixed = text
        .split(lineEnd)
        .toSpliced(...replaced, offered)
        .join("\n");
      expect([name, tokensOf(open(fixed, plain.path))]).toEqual([name, tokensOf(expected)]);
      expect(fixed.split("// note")).toHaveLength(text.split("// note").length);
      applied++;
    }
  }
  expect(applied).toBeGreaterThan(40);
});
