import { handlesFailure } from "../../flow/branches.js";
import { isCallee, valueBehind } from "../../flow/stores.js";
import type { Site } from "../../judging/site.js";
import { ownTallies } from "../../knowledge/conventions.js";
import { Key } from "../../knowledge/keys.js";
import { isStandardString } from "../../meaning/typing.js";
import { functionNameOf, isNull, lastNameOf, withoutCasts } from "../../syntax/forms.js";
import { assignedOrSelf, type Outcome, type Relation, relationOf } from "../../syntax/outcomes.js";
import { T } from "../../syntax/token-kinds.js";
import type { Tokens } from "../../syntax/tokens.js";
import { type Call, type Expression, isSame, textOf } from "../../syntax/tree.js";
import { quote, type Report, type Rule } from "../rule.js";

export const wrongResultTest: Rule = {
  name: "wrong-result-test",
  summary: "A standard function's result is tested for a value that does not mean what the test assumes.",
  why: "Each function has its own way to report failure, and a test for another way misses it.",
  evidence: "proof",
  examples: {
    flagged: [
      "strcmp(a, b) == 1",
      "mmap(0, n, prot, flags, fd, 0) == NULL",
      "int fd = open(path, O_RDONLY);\nif (!fd) return;",
      "pthread_mutex_init(&m, NULL) < 0",
      'std::string s;\nif (s.find("x")) act();',
      "fread(b, size, 1, f) != size",
      'if (snprintf(b, sizeof(b), "%s", s) > sizeof(b)) return -1;',
      "int open_log(const char *path);\n\nint log_fd = open_log(path);\nif (!log_fd) return;",
      "fstat(fd, &st) > 0",
    ],
    clean: [
      "strcmp(a, b)",
      "strcmp(a, b) < 0",
      "int fd = open(path, O_RDONLY);\nif (fd < 0) return;",
      'std::string s;\nif (s.find("x") == 0) act();',
      "fread(b, 1, size, f) != size",
      "static int open(const char *path, int mode) { return 0; }\n\n!open(path, 1)",
      "int fd = open(path, O_RDONLY);\nassert(fd > 0);",
    ],
  },
  check(site) {
    if (site.condition.kind === "assert" && site.isCpp) return undefined;
    for (const outcome of site.leaves) {
      const relation = relationOf(outcome);
      const isDescriptor = isNamedAsDescriptor(relation.subject);
      const call = withoutCasts(valueBehind(site, relation.subject, isDescriptor ? undefined : isSignOfKnownResult));
      const report = call.kind === "call" && misreading(call, relation, outcome, site);
      // A stricter assertion than need be does no harm.
      if (report)
        return {
          at: outcome.test,
          ...report,
          ...(site.condition.kind === "assert" && report.confidence < 0.9 && { confidence: 0.5 }),
        };
    }
    return undefined;
  },
};

const ordering = /^(?:strn?(?:case)?cmp|memcmp|strcoll)$/;
/** With the fewest arguments that each takes. */
const descriptors = new Map(
  Object.entries({
    open: 2,
    openat: 3,
    creat: 2,
    socket: 3,
    accept: 3,
    dup: 1,
    mkstemp: 1,
    shm_open: 3,
    epoll_create: 1,
    epoll_create1: 1,
    eventfd: 2,
  }),
);
const statuses = /^(?:[fl]?stat|fsync|ftruncate|mkdir|rmdir|chdir|unlink|chmod|setsockopt|munmap|fseek)$/;
const errorNumbers =
  /^(?:pthread_(?:create|join|detach|(?:mutex|cond|rwlock|attr|key|spin)\w*)|posix_(?:memalign|fallocate|fadvise|spawnp?))$/;
const items = /^f(?:read|write)$/;
const lengths = /^v?snprintf$/;
const sentinels: [RegExp, string][] = [
  [/^mmap(?:64)?$/, "MAP_FAILED"],
  [/^(?:CreateFile|FindFirstFile|CreateNamedPipe)[AW]?$|^CreateToolhelp32Snapshot$/, "INVALID_HANDLE_VALUE"],
];

const known = new RegExp(
  [ordering, statuses, errorNumbers, ...sentinels.map(([names]) => names), items, lengths]
    .map(({ source }) => source)
    .join("|"),
);

function isSignOfKnownResult(tokens: Tokens, token: number): boolean {
  if (tokens.kind(token) !== T.Name) return false;
  if (!isCallee(tokens, token)) return tokens.text.startsWith("O_", tokens.start(token));
  const name = tokens.word(token);
  return descriptors.has(name) || known.test(name);
}

function isNamedAsDescriptor(variable: Expression): boolean {
  return /(?:^|_)fd$/.test(lastNameOf(variable) ?? "");
}

/** A standard function, or a wrapper that takes `open()`'s flags or whose `int` goes to a variable named `fd`. */
function givesDescriptor(call: Call, subject: Expression, { scope, knowledge }: Site): boolean {
  const name = functionNameOf(call) ?? "";
  if (descriptors.has(name)) return call.args.length >= descriptors.get(name)!;
  const variable = assignedOrSelf(subject);
  if (
    !isNamedAsDescriptor(variable) &&
    !call.args.some(
      ({ tokens, first }) => tokens.kind(first) === T.Name && /^O_(?:RDONLY|WRONLY|RDWR)$/.test(tokens.word(first)),
    )
  )
    return false;
  const type = scope.typeOf(call);
  if (type?.kind !== "integer" || !type.signed || (variable === call && !/open/.test(name))) return false;
  // Other callers may show that it reports failure with 0.
  const dissent = ownTallies(knowledge, Key.result + name).filter(({ value }) => /^(?:[!=]=|<=|>) 0/.test(value));
  return dissent.reduce((total, { count }) => total + count, 0) <= 1;
}

function misreading(call: Call, relation: Relation, outcome: Outcome, site: Site): Omit<Report, "at"> | undefined {
  const { scope } = site;
  const { operator, bound } = relation;

  const isEquality = operator === "==" || operator === "!=";
  const { callee, args } = call;
  if (callee.kind === "member") {
    if (
      !/^r?find$/.test(callee.field) ||
      bound ||
      relation.subject !== call ||
      !isStandardString(scope.typeOf(callee.object))
    )
      return undefined;
    // `!s.find(x)` is a way to test for a prefix.
    return {
      confidence: outcome.truth && !site.condition.declares ? 0.8 : 0.4,
      headline: "`find()` gives a position, or `npos` when there is no match.",
      consequence: "This is true unless the match is at the very start.",
    };
  }
  const name = functionNameOf(call) ?? "";
  const isDescriptor = givesDescriptor(call, relation.subject, site);
  if ((!isDescriptor && !known.test(name)) || scope.localOf(callee)) return undefined;
  const value = !bound ? 0n : scope.valueOf(bound);
  const called = quote(`${name}()`);
  const isStandard =
    descriptors.has(name) ||
    statuses.test(name) ||
    errorNumbers.test(name) ||
    ordering.test(name) ||
    name.startsWith("mmap");
  const isOwn = (): boolean =>
    (isStandard && site.file.functionsNamed(name).length > 0) ||
    (site.isCpp &&
      Boolean(site.body?.extent.owner) &&
      !textOf(callee).startsWith("::") &&
      scope.names.membersNamed(name).length > 0);
  const isSoleTest = site.parts.filter((part) => isSame(part, relation.subject)).length === 1;

  if (ordering.test(name) && isEquality && (value === 1n || value === -1n) && bound?.kind !== "name" && !isOwn())
    return {
      confidence: 0.92,
      headline: `${called} may return any ${value > 0n ? "positive" : "negative"} number, not just ${value}.`,
    };
  if (isDescriptor && value === 0n && operator !== "<" && operator !== ">=" && isSoleTest && !isOwn()) {
    // `dup(fd) != 0` may ask for standard input.
    if (
      isEquality &&
      bound &&
      !isNull(bound) &&
      !(operator === "==" && handlesFailure(call.tokens, site.condition.last + 2))
    )
      return undefined;
    const consequence = isEquality ? "A failure passes this test as a success." : "This test takes it for a failure.";
    return {
      confidence: isEquality ? 0.94 : 0.55,
      headline: `${called} returns -1 on failure, and 0 is a valid descriptor.`,
      consequence,
    };
  }
  if (
    errorNumbers.test(name) &&
    ((value === 0n && (operator === "<" || operator === ">=")) || (value === -1n && isEquality)) &&
    !isOwn()
  )
    return {
      confidence: 0.88,
      headline: `${called} reports failure with a positive error number, never a negative one.`,
      consequence: "This test misses every failure.",
    };
  if (
    statuses.test(name) &&
    ((value === 0n && (operator === ">" || operator === "<=")) || (value === 1n && isEquality)) &&
    !isOwn()
  )
    return { confidence: 0.9, headline: `${called} returns only 0 or -1, and this test treats both alike.` };
  const sentinel = sentinels.find(([names]) => names.test(name))?.[1];
  if (sentinel && isEquality && value === 0n && isSoleTest && !site.body?.mentionsOf(sentinel).length && !isOwn())
    return {
      confidence: 0.94,
      headline: `${called} returns \`${sentinel}\` on failure, not null.`,
      consequence: "A failure passes this test as a success.",
    };
  if (
    items.test(name) &&
    args.length === 4 &&
    bound &&
    isSame(bound, args[1]!) &&
    scope.valueOf(args[2]!) === 1n &&
    value !== 1n
  )
    return {
      confidence: 0.93,
      headline: `${called} counts items, not bytes, so here it returns 0 or 1.`,
      consequence: `It is compared with ${quote(bound)}.`,
    };
  if (
    lengths.test(name) &&
    args[1] &&
    bound &&
    isSame(withoutCasts(bound), args[1]) &&
    bound.kind !== "binary" &&
    (operator === ">" || operator === "<=")
  )
    return {
      // Code that goes on with the shortened text does the same either way.
      confidence: operator === ">" && handlesFailure(call.tokens, site.condition.last + 2) ? 0.85 : 0.5,
      headline: `${called} has already cut the text short when its result equals ${quote(args[1])}.`,
      consequence: "The result leaves out the final NUL.",
    };
  return undefined;
}
