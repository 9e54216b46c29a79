import { nextOf } from "../../flow/branches.js";
import { isRepeatable } from "../../meaning/effects.js";
import { graded, quote, type Rule } from "../rule.js";

export const straySemicolon: Rule = {
  name: "stray-semicolon",
  summary: "A `;` ends an `if` or a loop before its body.",
  why: "The statement that follows runs whatever the condition says.",
  evidence: "near miss",
  examples: {
    flagged: ["if (err);\n  return;", "for (i = 0; i < n; i++);\n{\n  act(i);\n}"],
    clean: [
      "while (busy());\nact();",
      "if (x) ; else act();",
      "if (write(fd, b, 1))\n  ;\nact();",
      "for (n = 0; s[n]; n++);\nact(n);",
    ],
  },
  check(site) {
    const { tokens, kind, last } = site.condition;
    if (kind !== "if" && kind !== "while" && kind !== "for") return undefined;
    if (kind !== "for" && !tokens.is(last + 2, ";")) return undefined;
    const { statement, file, root } = site;
    const [branch, other] = statement?.children ?? [];
    if (statement?.kind !== kind || branch?.kind !== "empty" || other || !tokens.is(branch.first, ";"))
      return undefined;
    // A `;` on a line of its own, or after a space, is meant.
    if (tokens.end(branch.first - 1) !== tokens.start(branch.first)) return undefined;
    const next = nextOf(statement);
    if (!next || statement.parent?.kind !== "block" || tokens.crossesDirective(statement.first, next.first))
      return undefined;
    const indentOf = (token: number): string =>
      /^\s*/.exec(file.text.slice(file.lineRange(file.lineAt(tokens.start(token))).start, tokens.start(token)))![0];
    const [own, following] = [indentOf(statement.first), indentOf(next.first)];
    const looksGoverned = next.kind === "block" || (following.length > own.length && following.startsWith(own));
    if (!looksGoverned && !(kind === "if" && isRepeatable(site.scope, root))) return undefined;
    const isSpin = kind !== "if" && (next.kind !== "block" || !isRepeatable(site.scope, root));
    return {
      at: root,
      confidence: graded([isSpin, 0.5], [looksGoverned, 0.95], 0.7),
      headline: `The \`;\` after this \`${kind}\` is its whole body.`,
      consequence: `What follows runs once, whether or not ${quote(root)} holds.`,
    };
  },
};
