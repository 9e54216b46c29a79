import { jumpsAway, nextOf, statementsOf, testsName } from "../../flow/branches.js";
import type { Site } from "../../judging/site.js";
import { FAILS, ownTallies, type ResultTest, resultTestsOf } from "../../knowledge/conventions.js";
import { Key } from "../../knowledge/keys.js";
import { projectsHolding, type Tally } from "../../knowledge/knowledge.js";
import { assignedOrSelf, relationOf } from "../../syntax/outcomes.js";
import { graded, quote, type Report, type Rule } from "../rule.js";

export const resultConvention: Rule = {
  name: "result-convention",
  summary: "A function's result is tested otherwise than everywhere else.",
  why: "The other callers show how it reports failure; this test takes a success for a failure, or misses a failure.",
  evidence: "convention",
  examples: {
    habit: "if (attach(dev) < 0) goto fail;\nif (!insert(set, key)) return -1;\nif (IS_ERR(lookup(key))) return -1;",
    flagged: [
      "if (!attach(dev)) goto fail;",
      "if (insert(set, key)) return -1;",
      "if (insert(set, key) < 0) return -1;",
      "p = lookup(key);\nif (!p) return -1;",
    ],
    clean: [
      "if (attach(dev)) goto fail;",
      "if (attach(dev) == 0) count++;",
      "if (insert(set, key)) count++;",
      'if (insert(set, key)) { warn("should fail"); return -1; }',
      "p = lookup(key);\nif (p) { if (IS_ERR(p)) return -1; }",
    ],
  },
  check(site) {
    const { condition, root } = site;
    const tests = resultTestsOf(condition, root, site.leaves);
    for (const own of tests) {
      const report =
        tests.filter(({ callee }) => callee === own.callee).length === 1 ? departure(own, site) : undefined;
      if (report) return report;
    }
    return undefined;
  },
};

interface Departure {
  /** The tests that show the convention, and those that would contradict it. */
  usual: (test: string) => boolean;
  against: (test: string) => boolean;
  convention: string;
  consequence: string;
}

const isSignTest = (test: string): boolean => /^(?:< 0|>= 0|[!=]= -1)/.test(test);
const isZeroFailure = (test: string): boolean => test === `== 0${FAILS}` || test === `<= 0${FAILS}`;
const isNonZeroFailure = (test: string): boolean =>
  test === `!= 0${FAILS}` || (isSignTest(test) && test.endsWith(FAILS));
const isSentinelTest = (test: string): boolean => /^!?IS_ERR|^[!=]= \w*(?:INVALID|FAILED|BAD)/.test(test);

const inverted = "Here success is taken for failure, and failure for success.";

function departuresOf({ test, fails }: ResultTest): Departure[] {
  const departures: Departure[] = [];
  if (fails && test === "== 0")
    departures.push({
      usual: isSentinelTest,
      against: (other) => !isSentinelTest(other),
      convention: "with a special value, not with 0",
      consequence: "A failure passes this test as a success.",
    });
  if (fails && test === "== 0")
    departures.push({
      usual: isNonZeroFailure,
      against: isZeroFailure,
      convention: "with a result other than 0",
      consequence: inverted,
    });
  if (fails && test === "!= 0")
    departures.push({ usual: isZeroFailure, against: isNonZeroFailure, convention: "with 0", consequence: inverted });
  if (fails && isSignTest(test))
    departures.push({
      usual: (other) => other === `== 0${FAILS}`,
      against: isSignTest,
      convention: "with 0",
      consequence: "This test misses that.",
    });
  return departures;
}

function departure(own: ResultTest, site: Site): Report | undefined {
  const departures = departuresOf(own);
  const tallies = departures.length > 0 ? ownTallies(site.knowledge, Key.result + own.callee) : [];
  const sum = (chosen: Tally[]): number => chosen.reduce((total, { count }) => total + count, 0);
  for (const { usual, against, convention, consequence } of departures) {
    const agreeing = tallies.filter(({ value }) => usual(value));
    // This very test may be among those against, if it has been learnt.
    const [count, dissent] = [sum(agreeing), Math.max(1, sum(tallies.filter(({ value }) => against(value))))];
    if (count < 3 || dissent > 1 + count / 40) continue;
    const typical = agreeing.reduce((one, other) => (other.count > one.count ? other : one));
    const isDoubtful = isRetested(own, site) || (consequence === inverted && mayWantFailure(own, site));
    const isWide =
      (typical.scope === "base" ? projectsHolding(agreeing) : typical.files) > 1 && count >= 0.6 * sum(tallies);
    // A neighbour's constants stay its own: it may be private.
    const isQuotable = typical.scope !== "organisation" || !/[<=>] [A-Za-z_]/.test(typical.value);
    const usualTest = isQuotable ? ` (${quote(typical.value.replace(FAILS, ""))})` : "";
    return {
      at: own.outcome.test,
      confidence: graded([isDoubtful, 0.3], [isWide && count >= 6, 0.84], 0.35),
      headline: `Elsewhere ${quote(`${own.callee}()`)} reports failure ${convention}.`,
      consequence,
      evidence: `tested that way${usualTest} in ${count} of ${count + dissent} places`,
      ...(typical.example && { example: typical.example }),
    };
  }
  return undefined;
}

/** The variable that holds the result may get the usual test next. */
function isRetested({ outcome }: ResultTest, { body, statement }: Site): boolean {
  const subject = assignedOrSelf(relationOf(outcome).subject);
  if (!body || subject.kind === "call") return false;
  const [branch, other] = statement!.children;
  return [statementsOf(branch)[0], other ?? nextOf(statement!)].some((next) => testsName(body, next, subject));
}

const asking =
  /find|look_?up|search|get|resolve|exist|match|test|check|open|stat$|access|ioctl|error|eof|sym$|^is|_is_|has/i;

/** A name that must be free, or a call that a test expects to fail. */
function mayWantFailure({ callee, outcome }: ResultTest, { statement, condition: { tokens } }: Site): boolean {
  const branch = statement?.children[0];
  // A result that is kept may be a count, of which 0 is useless too.
  if (relationOf(outcome).subject.kind !== "call") return true;
  if (!branch || !jumpsAway(tokens, branch) || asking.test(callee)) return true;
  return /succe|already|twice|exist|expect|should/i.test(tokens.spell(branch.first, branch.last));
}
