import { code } from "../../markdown.js";
import { quote, type Rule } from "../rule.js";

export const behaviourChange: Rule = {
  name: "behaviour-change",
  summary: "A pull request calls itself a refactoring, but a condition that it rewrites behaves differently.",
  why: "Reviewers read a refactoring less closely, and a slip in a rewritten condition shows only for a few inputs.",
  evidence: "proof",
  examples: {
    was: "int f(int len) { if (len > 0) return send(len); return 0; }",
    flagged: ["int f(int len) { if (len < 0) return 0; return send(len); }"],
    clean: ["int f(int len) { if (len <= 0) return 0; return send(len); }"],
  },
  check({ rewrite, root }) {
    if (rewrite?.verdict !== "differs") return undefined;
    const { when, was } = rewrite;
    const earlier = was.slice(0, 3).map(quote).join(" and ") + (was.length > 3 ? " and more" : "");
    return {
      at: root,
      // A cast that quiets a warning differs only for sizes that no memory has.
      confidence: /== \d{19}/.test(when) ? 0.5 : 0.9,
      headline: `This is called a refactoring, but it now differs${when && ` when ${code(when)}`}.`,
      consequence: `The old code, which tested ${earlier}, then ${deed(rewrite.old)}; the new code ${deed(rewrite.new)}.`,
    };
  },
};

/** The verb is ours, and the rest comes from the source. */
function deed(text: string): string {
  const space = text.indexOf(" ");
  return /^\w+ nothing(?: more)?$/.test(text) ? text : `${text.slice(0, space)} ${quote(text.slice(space + 1))}`;
}
