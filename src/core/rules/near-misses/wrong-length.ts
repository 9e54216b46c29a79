import type { Site } from "../../judging/site.js";
import { stringValue } from "../../meaning/constants.js";
import { functionNameOf, isComparison } from "../../syntax/forms.js";
import { T } from "../../syntax/token-kinds.js";
import { type Call, type Expression, isSame, textOf } from "../../syntax/tree.js";
import { graded, on, quote, type Report, type Rule } from "../rule.js";

export const wrongLength: Rule = {
  name: "wrong-length",
  summary: "A length does not fit the text or the array that it goes with.",
  why: "Too short a length leaves the end of a text unchecked; too long a one never matches a prefix, or reads past the end.",
  evidence: "near miss",
  examples: {
    flagged: [
      '!strncmp(s, "NOAUTH", 5)',
      '!strncmp(s, "STREAM ", 8)',
      'memcmp(s, "GIF", 6)',
      '!strncmp(s, "--quiet", strlen("--help"))',
      "void f(char *a, char *b) { if (!memcmp(a, b, sizeof(a))) act(); }",
      "int table[8];\nfor (i = 0; i < sizeof(table); i++) table[i] = 0;",
    ],
    clean: [
      '!strncmp(s, "NOAUTH", 6)',
      '!strncmp(s, "quit", 5)',
      '!strncmp(s, "verbose", 1)',
      '!strncmp(s, "a\\r\\n", 3)',
      "char text[8];\nfor (i = 0; i < sizeof(text); i++) text[i] = 0;",
    ],
  },
  checkPart: on(["sizeof", "call"], (part, site) => {
    if (part.kind === "sizeof") return bytesForElements(part, part.operand, site);
    if (part.args.length !== 3) return undefined;
    const name = functionNameOf(part) ?? "";
    if (!/^(?:\w+_)?(?:strn(?:case|i)?cmp|memcmp)$/.test(name)) return undefined;
    return pointerSize(part, site) ?? literalLength(part, name.endsWith("memcmp"), site);
  }),
};

function literalLength({ args }: Call, readsAll: boolean, { scope }: Site): Report | undefined {
  const literal = args.slice(0, 2).find(({ kind }) => kind === "string");
  const text = literal && stringValue(literal);
  const at = args[2]!;
  if (!literal || text === undefined) return undefined;
  const measured =
    functionNameOf(at) === "strlen" && at.kind === "call" ? at.args[0] && stringValue(at.args[0]) : undefined;
  const length = measured?.length ?? (at.kind === "number" ? Number(scope.valueOf(at)) : NaN);
  const size = `${quote(literal)} has ${text.length} characters`;
  const fix = measured === undefined ? String(text.length) : `strlen(${textOf(literal)})`;
  if (length < text.length) {
    // One or two letters are an abbreviation, and a final `\0` or line break may be left out on purpose.
    const isNearly = text.length - length <= 2 && length >= 3 && !/^[\0\s]+$/.test(text.slice(length));
    const consequence = `Anything that starts with ${quote(JSON.stringify(text.slice(0, length)))} matches.`;
    const confidence = graded(
      [measured !== undefined || (isNearly && text.length - length === 1), 0.88],
      [isNearly, 0.7],
      0.4,
    );
    return { at, confidence, headline: `${size}, but only ${length} are compared.`, consequence, fix };
  }
  if (!(length > text.length)) return undefined;
  const headline = `${size}, but ${length} are compared.`;
  if (readsAll)
    return length > text.length + 1
      ? { at, confidence: 0.95, headline, consequence: "That reads past its end.", fix }
      : undefined;
  // A text that ends in a separator is surely a prefix.
  const confidence = (/\w[ =:/_-]$/.test(text) && length <= text.length + 2) || measured !== undefined ? 0.88 : 0;
  return confidence
    ? { at, confidence, headline, consequence: "The final NUL is compared too, so it never matches as a prefix.", fix }
    : undefined;
}

function pointerSize({ args }: Call, { scope }: Site): Report | undefined {
  const at = args[2]!;
  if (at.kind !== "sizeof" || !args.slice(0, 2).some((argument) => isSame(argument, at.operand))) return undefined;
  if (scope.typeOf(at.operand)?.kind !== "pointer") return undefined;
  return { at, confidence: 0.95, headline: `${quote(at)} is the size of a pointer, not of what it points to.` };
}

/** `i < sizeof(table)` where `table[i]` follows and its elements are wider than a byte. */
function bytesForElements(at: Expression, array: Expression, site: Site): Report | undefined {
  const comparison = site.parentOf(at);
  if (!comparison || !isComparison(comparison) || comparison.right !== at || comparison.left.kind !== "name")
    return undefined;
  const type = site.scope.typeOf(array);
  const element = type?.kind === "array" ? site.scope.resolve(type.of) : undefined;
  const { body, statement } = site;
  if (!element || !body || (element.kind === "integer" && element.leastBits <= 8) || element.kind === "bool")
    return undefined;
  const { tokens } = body;
  const index = comparison.left.name;
  const isIndexed = body
    .mentionsBetween(tokens.word(array.last), at.last + 1, statement!.parent?.last ?? statement!.last)
    .some(
      (token) => tokens.kind(token + 1) === T.OpenBracket && tokens.is(token + 2, index) && tokens.is(token + 3, "]"),
    );
  if (!isIndexed || element.kind === "record" || element.kind === "enum") return undefined;
  return {
    at,
    confidence: 0.93,
    headline: `${quote(at)} counts bytes, but ${quote(index)} counts elements.`,
    consequence: `It lets ${quote(`${textOf(array)}[${index}]`)} run past the end.`,
  };
}
