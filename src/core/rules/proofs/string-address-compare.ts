import { equalities, isNull, isZero } from "../../syntax/forms.js";
import { textOf } from "../../syntax/tree.js";
import { on, quote, type Rule } from "../rule.js";

export const stringAddressCompare: Rule = {
  name: "string-address-compare",
  summary: "Strings are compared by address.",
  why: "`==` on a `char *` or an array compares where the text is, not what it says.",
  evidence: "proof",
  examples: {
    flagged: ['argv[1] == "-v"', "char a[4], b[4];\nif (a == b) act();"],
    clean: [
      'std::string s;\nif (s == "-v") act();',
      "s == empty_string",
      "char a[4], *p = get();\nif (p != a) act();",
      'assert("unreachable" == NULL);',
    ],
  },
  checkPart: on(equalities, (part, site) => {
    const { left, right, operator } = part;
    const [value, literal] = left.kind === "string" ? [right, left] : [left, right];
    const isArray = (side: typeof left): boolean =>
      (side.kind === "name" || side.kind === "member") && site.scope.typeOf(side)?.kind === "array";
    if (literal.kind !== "string") {
      if (!isArray(right) || !isArray(left) || site.condition.kind === "assert") return undefined;
      return {
        at: part,
        confidence: 0.85,
        headline: `${quote(left)} and ${quote(right)} are arrays, so this compares their addresses, not their contents.`,
      };
    }
    const kind = site.scope.typeOf(value)?.kind;
    // `"x"sv` has a type of its own.
    if (
      !textOf(literal).endsWith('"') ||
      isNull(value) ||
      isZero(value) ||
      (site.isCpp && kind !== "pointer" && kind !== "array") ||
      !site.body
    )
      return undefined;
    return {
      at: part,
      confidence: 0.94,
      headline: `This compares the address of ${quote(value)} with that of ${quote(literal)}, not their text.`,
      ...(textOf(literal).startsWith('"') && { fix: `strcmp(${textOf(value)}, ${textOf(literal)}) ${operator} 0` }),
    };
  }),
};
