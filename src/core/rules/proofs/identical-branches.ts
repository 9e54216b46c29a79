import { statementsOf } from "../../flow/branches.js";
import type { TokenRange } from "../../flow/history.js";
import type { Site } from "../../judging/site.js";
import { expressionEnd } from "../../syntax/locate.js";
import { T } from "../../syntax/token-kinds.js";
import { quote, type Rule } from "../rule.js";

export const identicalBranches: Rule = {
  name: "identical-branches",
  summary: "Both branches of an `if` or a `?:` are the same.",
  why: "The condition makes no difference; one branch was probably copied and never edited.",
  evidence: "proof",
  examples: {
    flagged: ["x = up ? 1 : 1;", "if (up) move(a); else move(a);", "if (up) { move(a); } else move( a );"],
    clean: [
      "x = binary ? EOL_RAW : EOL_TEXT;",
      "if (a) f(); else if (b) f(); else g();",
      "if (a) f(); else if (b) g(); else g();",
      "if (a) {} else {}",
      "if (a) {\n#define OP(i) add(i)\nOP(0);\n} else {\n#define OP(i) sub(i)\nOP(0);\n}",
    ],
  },
  check(site) {
    const { tokens } = site.condition;
    const [one, other] = branchesOf(site) ?? [];
    if (!one || !other || one[0] > one[1] || one[1] - one[0] !== other[1] - other[0]) return undefined;
    if (
      tokens.canonical(...one) !== tokens.canonical(...other) ||
      tokens.crossesDirective(site.root.first, other[1] + 1)
    )
      return undefined;
    // The same text means something else after a `#define`.
    if (/^\s*#/m.test(tokens.text.slice(tokens.end(site.root.last), tokens.end(other[1])))) return undefined;
    // A comment above or in a branch says that the two are kept apart on purpose.
    const hasRemark = /\/[/*]/.test(
      tokens.text.slice(
        tokens.end(site.statement ? site.statement.first - 1 : site.root.last),
        site.file.lineRange(site.file.lineAt(tokens.end(other[1]))).end,
      ),
    );
    const start = site.root.first - site.root.parens;
    const endsChain =
      tokens.is(site.condition.keyword - 1, "else") || tokens.is(start - (tokens.is(start - 1, "(") ? 2 : 1), ":");
    // A row of `?:` on one flag is a table, in which some pairs happen to agree.
    const uses = site.body
      ?.mentionsOf(tokens.word(site.root.last))
      .filter((token) => tokens.kind(token + 1) === T.Question);
    const isInTable = one[0] === one[1] && (uses?.length ?? 0) > 3;
    const isPlaceholder = /^(?:[\w .>-]+ = )?(?:NULL|nullptr|0)(?: ;)?$/.test(tokens.canonical(...one));
    return {
      at: site.root,
      confidence: hasRemark || endsChain || isInTable || isPlaceholder || !site.body ? 0.25 : 0.82,
      headline: `Both branches are the same, so ${quote(site.root)} makes no difference.`,
    };
  },
};

function branchesOf(site: Site): [TokenRange, TokenRange] | undefined {
  const { tokens, kind, keyword } = site.condition;
  if (kind === "ternary") {
    const colon = expressionEnd(tokens, keyword + 1, T.Colon) + 1;
    return tokens.kind(colon) === T.Colon
      ? [
          [keyword + 1, colon - 1],
          [colon + 1, expressionEnd(tokens, colon + 1)],
        ]
      : undefined;
  }
  const children = kind === "if" && site.statement?.first === keyword ? site.statement.children : [];
  const [one, other] = children.map(statementsOf);
  if (!one?.[0] || !other?.[0] || one[0].kind === "empty") return undefined;
  return [
    [one[0].first, one.at(-1)!.last],
    [other[0].first, other.at(-1)!.last],
  ];
}
