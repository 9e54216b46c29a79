/**
 * The kinds of token. Operators that bind alike share a kind; neighbours are ordered for the range tests below. It is an
 * enum so that the build writes the numbers in place.
 */
// prettier-ignore
export const enum T {
  End = 0, Name = 1, Number = 2, Char = 3, String = 4,
  OpenParen = 5, OpenBracket = 6, OpenBrace = 7, CloseParen = 8, CloseBracket = 9, CloseBrace = 10,
  And = 11, Or = 12, Equality = 13, OrEqual = 14, Less = 15, Greater = 16, Not = 17,
  Question = 18, Colon = 19, Semicolon = 20, Comma = 21, Assign = 22, CompoundAssign = 23,
  Star = 24, Ampersand = 25, Sign = 26, Divide = 27, ShiftLeft = 28, ShiftRight = 29, Bar = 30, Caret = 31, Tilde = 32,
  Step = 33, Member = 34, Scope = 35, Spaceship = 36, Ellipsis = 37, Other = 38,
  If = 40, Else = 41, While = 42, Do = 43, For = 44, Switch = 45, Case = 46, Default = 47, Return = 48, Goto = 49, Break = 50,
  Continue = 51, Sizeof = 52,
  TypeWord = 53, Qualifier = 54, Record = 55, Enum = 56, Typeof = 57, Attribute = 58,
  Using = 60, Namespace = 61, Template = 62, New = 63, Prefix = 64, Operator = 65, Try = 66, Catch = 67, Access = 68,
}

export function isOpener(kind: number): boolean {
  return kind >= T.OpenParen && kind <= T.OpenBrace;
}

export function isCloser(kind: number): boolean {
  return kind >= T.CloseParen && kind <= T.CloseBrace;
}

/** A comparison, `&&`, `||` or `!`. */
export function isLogical(kind: number): boolean {
  return kind >= T.And && kind <= T.Not;
}

/** A keyword that only a type or a declaration can start with. */
export function isTypeKeyword(kind: number): boolean {
  return kind >= T.TypeWord && kind <= T.Attribute;
}

// prettier-ignore
const operatorTable: [number, string][] = [
  [T.OpenParen, "("], [T.OpenBracket, "["], [T.OpenBrace, "{"], [T.CloseParen, ")"], [T.CloseBracket, "]"],
  [T.CloseBrace, "}"], [T.And, "&&"], [T.Or, "||"], [T.Equality, "== !="], [T.OrEqual, "<= >="], [T.Less, "<"],
  [T.Greater, ">"], [T.Not, "!"], [T.Question, "?"], [T.Colon, ":"], [T.Semicolon, ";"], [T.Comma, ","],
  [T.Assign, "="], [T.CompoundAssign, "+= -= *= /= %= &= |= ^= <<= >>="], [T.Star, "*"], [T.Ampersand, "&"],
  [T.Sign, "+ -"], [T.Divide, "/ % .* ->*"], [T.ShiftLeft, "<<"], [T.ShiftRight, ">>"], [T.Bar, "|"], [T.Caret, "^"],
  [T.Tilde, "~"], [T.Step, "++ --"], [T.Member, ". ->"], [T.Scope, "::"], [T.Spaceship, "<=>"], [T.Ellipsis, "..."],
  [T.Other, "##"],
];

export const operators = operatorTable.flatMap(([kind, list]) => list.split(" ").map((word) => ({ word, kind })));

/** As keys they are interned, so that V8 compares them with the literals in rules by address. */
export const operatorSpellings = Object.keys(Object.fromEntries(operators.map(({ word }) => [word, true])));

export interface Keyword {
  word: string;
  kind: number;
  /** In C it is an ordinary name. */
  cppOnly: boolean;
  /** For `and` and its kin, the place of the usual spelling in `operatorSpellings`. */
  operator: number;
}

const alternativeTokens: Readonly<Record<string, string>> = {
  ...{ and: "&&", or: "||", not: "!", not_eq: "!=", bitand: "&", bitor: "|", xor: "^", compl: "~" },
  ...{ and_eq: "&=", or_eq: "|=", xor_eq: "^=" },
};

// prettier-ignore
const shared: [number, string][] = [
  [T.If, "if"], [T.Else, "else"], [T.While, "while"], [T.Do, "do"], [T.For, "for"], [T.Switch, "switch"],
  [T.Case, "case"], [T.Default, "default"], [T.Return, "return"], [T.Goto, "goto"], [T.Break, "break"],
  [T.Continue, "continue"], [T.Sizeof, "sizeof alignof _Alignof __alignof__"],
  [T.TypeWord, "void char short int long float double signed unsigned bool _Bool _Complex __int128 __int64 auto"],
  [T.Qualifier, "const volatile static extern inline register typedef restrict constexpr _Atomic _Noreturn"],
  [T.Qualifier, "__const __volatile__ __inline __inline__ __restrict __restrict__ __extension__ __thread"],
  [T.Qualifier, "_Thread_local thread_local"],
  [T.Record, "struct union"], [T.Enum, "enum"], [T.Typeof, "typeof __typeof__ __typeof decltype"],
  [T.Attribute, "__attribute__ __attribute __declspec alignas _Alignas"],
];

// prettier-ignore
const cppOnly: [number, string][] = [
  [T.Record, "class"], [T.Qualifier, "virtual explicit friend mutable typename consteval constinit"],
  [T.Using, "using"], [T.Namespace, "namespace"], [T.Template, "template"], [T.New, "new"],
  [T.Prefix, "delete throw co_await co_yield"], [T.Return, "co_return"], [T.Operator, "operator"], [T.Try, "try"],
  [T.Catch, "catch"], [T.Access, "public private protected"],
  [T.And, "and"], [T.Or, "or"], [T.Not, "not"], [T.Equality, "not_eq"], [T.Ampersand, "bitand"], [T.Bar, "bitor"],
  [T.Caret, "xor"], [T.Tilde, "compl"], [T.CompoundAssign, "and_eq or_eq xor_eq"],
];

export const keywords: readonly Keyword[] = [shared, cppOnly].flatMap((table) =>
  table.flatMap(([kind, words]) =>
    words.split(" ").map((word) => ({
      word,
      kind,
      cppOnly: table === cppOnly,
      operator: operatorSpellings.indexOf(alternativeTokens[word] ?? ""),
    })),
  ),
);
