/** Finds the conditions among a text's tokens, by keywords and brackets, whatever surrounds them. */

import { limits } from "../source/limits.js";
import { splitAtCommas, templateEnd } from "./ambiguities.js";
import { findDeclarator } from "./declarators.js";
import { isCloser, isLogical, isOpener, T } from "./token-kinds.js";
import type { Tokens } from "./tokens.js";

/** An `argument` is a test passed to a call that is a statement. It counts if the callee proves to be an assert.
 * A `statement` is never located: it stands in for a condition where a pointer fault lies in none. */
export type ConditionKind =
  "if" | "while" | "do" | "for" | "ternary" | "assert" | "return" | "assignment" | "argument" | "statement";

export interface Condition {
  kind: ConditionKind;
  tokens: Tokens;
  /** The `if`, `while`, `for`, `?`, `return` or `=`, or the macro's name. */
  keyword: number;
  first: number;
  last: number;
  /** `if (T *p = get())`: the condition is the value after the `=`. */
  declares: boolean;
}

/** Quicker, and enough to rule out nearly all names. */
const assertWord = /assert|_on|check$|verify|require|expect_|_fail/i;
const assertName =
  /^(?!.*(?:static|compile|ct|de|build)_?assert)\w*assert(?:_?(?:msg|true|false|always|[a-z\d]))?_?$|^(?:BUG_ON|WARN_ON(?:_ONCE)?|[DQP]?CHECK|VERIFY|REQUIRE|EXPECT_(?:TRUE|FALSE)|g_return(?:_val)?_if_fail)$/i;

/** In the order in which they start. A `?:` inside another condition is one of its own as well. */
export function locate(tokens: Tokens): Condition[] {
  const locator = new Locator(tokens);
  for (let token = -1; (token = nextLandmark(tokens, token + 1)) < tokens.count;) locator.visit(token);
  return locator.conditions.sort((one, other) => one.first - other.first || other.last - one.last);
}

/** The next keyword, operator or call that may show a condition. Apart, since it is the only loop over all tokens. */
function nextLandmark(tokens: Tokens, from: number): number {
  let token = from;
  for (; token < tokens.count; token++) {
    const kind = tokens.kind(token);
    if (
      landmarks[kind] &&
      (kind !== T.OpenParen || (tokens.kind(token - 1) === T.Name && startsStatement(tokens, token - 1)))
    )
      break;
  }
  return token;
}

const landmarks = new Uint8Array(256).map((_, kind) =>
  Number(isLogical(kind) || [T.If, T.While, T.For, T.Question, T.OpenParen].includes(kind)),
);

class Locator {
  readonly conditions: Condition[] = [];
  /** The end of the last expression whose logical operators are accounted for. */
  private settled = -1;

  constructor(private readonly tokens: Tokens) {}

  visit(token: number): void {
    const { tokens } = this;
    const kind = tokens.kind(token);
    if (kind === T.OpenParen) {
      const test = isAssertName(tokens.word(token - 1)) && assertedArgument(tokens, token);
      if (test) this.add("assert", token - 1, test[0], test[1]);
    } else if (kind === T.Question) this.add("ternary", token, expressionStart(tokens, token), token - 1);
    else if (!isLogical(kind)) this.atKeyword(token);
    else if (token > this.settled && tokens.kind(token - 1) !== T.Operator) this.atOperator(token);
  }

  private atKeyword(keyword: number): void {
    const { tokens } = this;
    const header = headerOf(tokens, keyword);
    if (!header) return;
    const value = tokens.language === "c" ? undefined : declaredValue(tokens, header[0], header[1]);

    const range = value ?? header;
    this.add(kindAt(tokens, keyword), keyword, range[0], range[1], value !== undefined);
  }

  private atOperator(operator: number): void {
    const { tokens } = this;
    const isLess = tokens.kind(operator) === T.Less;
    const template = isLess ? templateEnd(tokens, operator, tokens.kind(operator - 1) === T.Template) : -1;
    if (template >= 0) {
      this.settled = template;
      return;
    }
    const { kind, first, last } = valueAround(tokens, operator);
    if (kind) return this.add(kind, kind === "argument" ? first - 2 : first - 1, first, last);
    // The rest of an expression that is past the limit is not searched again for each of its operators.
    const farthest = operator + limits.conditionTokens;
    this.settled = operator - first < limits.conditionTokens ? Math.min(last, farthest) : farthest;
  }

  private add(kind: ConditionKind, keyword: number, first: number, last: number, declares = false): void {
    const { tokens } = this;
    if (first <= last) this.conditions.push({ kind, tokens, keyword, first, last, declares });
    // A lambda's statements are not part of the expression around it.
    const body = tokens.language === "cpp" ? firstBrace(tokens, first, last) : -1;
    this.settled = Math.max(this.settled, body < 0 ? last : body);
  }
}

export function isAssertName(name: string): boolean {
  return assertWord.test(name) && assertName.test(name) && (/assert/i.test(name) || !/^[a-z]+$|^[A-Z][a-z]/.test(name));
}

function firstBrace(tokens: Tokens, first: number, last: number): number {
  const end = Math.min(last, first + limits.conditionTokens);
  for (let token = first; token <= end; token++) if (tokens.kind(token) === T.OpenBrace) return token;
  return -1;
}

function startsStatement(tokens: Tokens, token: number): boolean {
  const before = tokens.kind(token - 1);
  return (
    before === T.Semicolon ||
    before === T.OpenBrace ||
    before === T.CloseBrace ||
    before === T.CloseParen ||
    before === T.Else ||
    before === T.Colon ||
    before === T.End
  );
}

/** The first argument that holds a test, or else the only one. */
function assertedArgument(tokens: Tokens, open: number): [number, number] | undefined {
  const close = tokens.partner(open);
  if (tokens.kind(close + 1) === T.OpenBrace || close - open > limits.conditionTokens) return undefined;
  const args = splitAtCommas(tokens, open + 1, close - 1);
  if (args.length === 1) return tokens.kind(open + 1) === T.Ellipsis ? undefined : args[0];
  return args.find(([first, last]) => {
    for (let token = first; token <= last; token = tokens.after(token)) if (isLogical(tokens.kind(token))) return true;
    return false;
  });
}

/** The tested part of the parentheses after `if`, `while` or `for`. */
export function headerOf(tokens: Tokens, keyword: number): [number, number] | undefined {
  let open = keyword + 1;
  if (tokens.kind(open) === T.Qualifier) open++; // `if constexpr`
  // `if IS_OK(x) {`
  if (tokens.kind(open) === T.Name && tokens.kind(open + 1) === T.OpenParen && tokens.kind(keyword) !== T.For)
    return [open, tokens.partner(open + 1)];
  if (tokens.kind(open) !== T.OpenParen) return undefined;
  const last = Math.min(tokens.partner(open), tokens.count) - 1;
  const semicolon = tokens.find(T.Semicolon, open + 1, last);
  if (tokens.kind(keyword) !== T.For) return [semicolon < 0 ? open + 1 : semicolon + 1, last];
  const second = semicolon < 0 ? -1 : tokens.find(T.Semicolon, semicolon + 1, last);
  return second < 0 ? undefined : [semicolon + 1, second - 1];
}

/** The value in `T *p = value` or `auto m{value}`. `a && b = c` declares nothing. */
function declaredValue(tokens: Tokens, first: number, last: number): [number, number] | undefined {
  const equals = tokens.find(T.Assign, first, last);
  if (equals < 0 && tokens.kind(last) !== T.CloseBrace) return undefined;
  const end = equals >= 0 ? equals : tokens.partner(last);
  if (end < first + 2) return undefined;
  if (tokens.kind(first + 1) === T.And && tokens.kind(first) === T.Name && /^[a-z]/.test(tokens.word(first)))
    return undefined;
  const isBinding =
    tokens.kind(first) !== T.Name && tokens.kind(end - 1) === T.CloseBracket && tokens.kind(first) >= T.TypeWord;
  if (!isBinding && findDeclarator(tokens, first, end - 1, false)?.name !== end - 1) return undefined;
  if (equals >= 0) return [end + 1, last];
  return tokens.find(T.Comma, end + 1, last - 1) < 0 ? [end + 1, last - 1] : [end, last];
}

function kindAt(tokens: Tokens, keyword: number): ConditionKind {
  if (tokens.kind(keyword) !== T.While) return tokens.kind(keyword) === T.If ? "if" : "for";
  const endsDo = tokens.kind(keyword - 1) === T.CloseBrace && tokens.kind(tokens.partner(keyword - 1) - 1) === T.Do;
  return endsDo ? "do" : "while";
}

/** Back from a token to the start of the operand of `=`, `?`, `,` or a bracket that holds it. */
function expressionStart(tokens: Tokens, from: number, mayHoldTemplates = tokens.language === "cpp"): number {
  let templates = 0;
  let token = from - 1;
  for (; token >= 0 && token >= from - limits.conditionTokens - 1; token--) {
    const kind = tokens.kind(token);
    if (isCloser(kind)) {
      const before = tokens.kind(tokens.partner(token) - 1);
      const isHeader = before === T.If || before === T.While || before === T.For || before === T.Switch;
      if (isHeader || (kind === T.CloseBrace && before !== T.Name && before !== T.Greater)) break;
      token = tokens.partner(token);
    } else if (kind === T.Greater && mayHoldTemplates && endsTemplate(tokens, token)) templates++;
    else if (kind === T.Less && templates > 0) templates--;
    else if (kind === T.Less && tokens.kind(from) === T.Question && templateEnd(tokens, token) > from) break;
    else if (endsExpression(kind) && (kind !== T.Comma || templates === 0)) break;
  }
  // A `>` that no `<` opens was a comparison.
  return templates > 0 ? expressionStart(tokens, from, false) : token + 1;
}

function endsTemplate(tokens: Tokens, greater: number): boolean {
  const next = tokens.kind(greater + 1);
  return (
    tokens.end(greater - 1) === tokens.start(greater) &&
    (next === T.OpenParen || next === T.Scope || next === T.Question || isLogical(next))
  );
}

function endsExpression(kind: number): boolean {
  return (
    isOpener(kind) ||
    (kind >= T.Question && kind <= T.CompoundAssign) ||
    (kind >= T.If && kind <= T.Continue) ||
    kind === T.Prefix
  );
}

/** Forward from a token to the last one before `;`, `,`, a closing bracket or one of the given kind. */
export function expressionEnd(tokens: Tokens, from: number, stop: number = T.Semicolon): number {
  let token = from;
  for (; token < tokens.count && token <= from + limits.conditionTokens; token = tokens.after(token)) {
    const kind = tokens.kind(token);
    if (kind === stop || kind === T.Semicolon || kind === T.Comma || isCloser(kind)) break;
    if (kind === T.Less) token = Math.max(token, templateEnd(tokens, token));
    // The braces of `bool f(T&& a) {` are no operand.
    else if (kind === T.OpenBrace && tokens.kind(token - 1) !== T.Name && tokens.kind(token - 1) !== T.Greater) break;
  }
  return Math.min(token, tokens.count) - 1;
}

/** The whole expression that a logical operator is the top of, through parentheses, and what is done with its value. */
function valueAround(tokens: Tokens, operator: number): { kind?: ConditionKind; first: number; last: number } {
  let first = expressionStart(tokens, operator);
  for (let depth = 0; depth < limits.nesting && isGroup(tokens, first - 1); depth++)
    first = expressionStart(tokens, first - 1);
  const last = Math.max(expressionEnd(tokens, first, T.Question), operator);
  const before = tokens.kind(first - 1);
  if (
    tokens.kind(last + 1) === T.Question ||
    tokens.kind(last + 1) === T.OpenBrace ||
    !isTopLevelTest(tokens, first, last)
  )
    return { first, last: operator };
  if (before === T.Return) return { kind: "return", first, last };
  if (
    (before === T.Assign || before === T.CompoundAssign) &&
    tokens.kind(first - 3) !== T.Using &&
    tokens.kind(first - 2) !== T.Operator
  )
    return { kind: "assignment", first, last };
  const isArgument = before === T.OpenParen && tokens.kind(first - 2) === T.Name && startsStatement(tokens, first - 2);
  return isArgument
    ? { kind: "argument", first, last }
    : { first, last: firstBrace(tokens, first, last) < 0 ? last : operator };
}

function isGroup(tokens: Tokens, open: number): boolean {
  const before = tokens.kind(open - 1);
  return (
    tokens.kind(open) === T.OpenParen &&
    (before === T.OpenParen || before === T.Return || (before >= T.And && before <= T.Tilde && before !== T.Greater))
  );
}

/** `a < b` and `((a < b))`, but not `(a < b) * c`. */
function isTopLevelTest(tokens: Tokens, first: number, last: number): boolean {
  while (tokens.kind(first) === T.OpenParen && tokens.partner(first) === last) [first, last] = [first + 1, last - 1];
  let found = false;
  for (let token = first; token <= last; token = tokens.after(token)) {
    const kind = tokens.kind(token);
    const template = kind === T.Less ? templateEnd(tokens, token) : -1;
    if (kind === T.Question) return false;
    if (template >= 0) token = template;
    else found ||= isLogical(kind) && (kind !== T.And || token > first);
  }
  return found;
}
