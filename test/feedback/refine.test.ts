import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import type { Finding } from "../../src/core/finding.js";
import { heuristicsAsYaml } from "../../src/core/heuristics/export.js";
import { applyHeuristics, isCheckRunOnly } from "../../src/core/heuristics/heuristics.js";
import {
  changesBetween,
  describeChange,
  describeLesson,
  heuristicsFor,
  type Lesson,
} from "../../src/core/heuristics/lessons.js";
import { refine } from "../../src/core/heuristics/refine.js";
import type { Vote } from "../../src/core/heuristics/votes.js";
import { parseSettings } from "../../src/core/settings-file.js";
import { defaultSettings } from "../../src/core/settings.js";
import { loadParser } from "../../src/runtime/parser.js";

const parser = await loadParser();

const rule = "negation-precedence";
let serial = 0;

/** Unlike every other finding, except in what is given. */
function finding(traits: Partial<Finding> = {}): Finding {
  const n = ++serial;
  const place = { path: `part${n}/a.c`, line: 1, column: 1, endLine: 1, endColumn: 2 };
  const text = { message: "", headline: "", condition: "" };
  return { ...place, ...text, rule, confidence: 0.9, fingerprint: `f${n}`, pattern: `p${n}`, names: [], ...traits };
}

function down(traits: Partial<Finding> = {}, vote: Partial<Vote> = {}): Vote {
  return { finding: finding(traits), id: serial, repository: 1, account: 1, useful: false, threshold: 0.8, ...vote };
}

function up(traits: Partial<Finding> = {}, vote: Partial<Vote> = {}): Vote {
  return down(traits, { useful: true, ...vote });
}

function times(count: number, make: (index: number) => Vote) {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Refines after each vote, as the App does. */
function learn(votes: Vote[]) {
  return votes.reduce<Lesson[]>(
    (lessons, _, index) => refine(lessons, votes.slice(0, index + 1))?.lessons ?? lessons,
    [],
  );
}

function outcome(lessons: Lesson[], traits: Partial<Finding> = {}, repository = 1, settings = defaultSettings) {
  const heuristics = heuristicsFor(lessons, repository);
  const weighed = applyHeuristics(finding(traits), settings, heuristics);
  if (!weighed || weighed.confidence < settings.confidence) return "hidden";
  return isCheckRunOnly(weighed, settings, heuristics) ? "check run" : "comment";
}

describe("exceptions", () => {
  const check = { pattern: "!f() > n", names: ["CHECK"] };

  test("one 👎 covers the same pattern with the same names, in its repository", () => {
    const lessons = learn([down(check)]);
    expect(outcome(lessons, check)).toBe("hidden");
    expect(outcome(lessons, check, 2)).toBe("comment");
    expect(outcome(lessons, { ...check, names: ["other"] })).toBe("comment");
    expect(outcome(lessons, { names: ["CHECK"] })).toBe("comment");
    expect(outcome(lessons, { ...check, rule: "other" })).toBe("comment");
  });

  test("a 👎 on a doubtful finding hides no stronger one", () => {
    expect(outcome(learn([down({ ...check, confidence: 0.5 }, { threshold: 0.3 })]), check)).toBe("comment");
  });

  test("without names, one 👎 covers the pattern in its file only", () => {
    const lessons = learn([down({ pattern: "p", path: "a [1]*.c" })]);
    expect(outcome(lessons, { pattern: "p", path: "a [1]*.c" })).toBe("hidden");
    expect(outcome(lessons, { pattern: "p", path: "a 1x.c" })).toBe("comment");
    expect(outcome(lessons, { pattern: "p", path: "lib/a [1]*.c" })).toBe("comment");
  });

  test.each([
    ["name", 2, { names: ["CHECK"] }],
    ["pattern", 2, { pattern: "p" }],
    ["folder", 3, { path: "tests/unit/a.c" }],
  ])("it widens to a %s once %i unlike cases agree", (_, cases, shared) => {
    const votes = times(cases, (account) => down(shared, { account }));
    expect(outcome(learn(votes.slice(1)), shared)).toBe("comment");
    expect(outcome(learn(votes), shared)).toBe("hidden");
    expect(learn(votes)).toHaveLength(1);
    expect(outcome(learn(votes))).toBe("comment");
  });

  test.each([{ pattern: "p" }, { path: "src/a.c" }])(
    "one account moves all with %j to the check run, and no further",
    (shared) => {
      const lessons = learn(times(20, () => down(shared)));
      expect(outcome(lessons, { path: "other.c", ...shared })).toBe("check run");
      expect(outcome(lessons)).toBe("comment");
    },
  );

  test("many 👎s on one macro say nothing of the rule", () => {
    expect(outcome(learn([...times(20, () => down({ names: ["CHECK"] })), down()]))).toBe("comment");
  });

  test("a 👍 outweighs several 👎s", () => {
    const named = { names: ["CHECK"] };
    expect(outcome(learn([down(named), down(named), up(named), down(named)]), named)).toBe("comment");
  });

  test("a rule's weak findings can go while its strong ones stay", () => {
    const lowered = { ...defaultSettings, confidence: 0.2 };
    const lessons = learn(times(4, () => down({ confidence: 0.3 }, { threshold: 0.2 })));
    expect(outcome(lessons, { confidence: 0.3 }, 1, lowered)).toBe("hidden");
    expect(outcome(lessons, { confidence: 0.6 }, 1, lowered)).toBe("comment");
  });

  test("where the weakest findings of three rules are noise, those of every rule go", () => {
    const lowered = { ...defaultSettings, confidence: 0.1 };
    const weak = (index: number, vote = down) => vote({ rule: `rule${index}`, confidence: 0.2 }, { threshold: 0.1 });
    const votes = times(3, weak);
    expect(outcome(learn(votes.slice(1)), { confidence: 0.2 }, 1, lowered)).toBe("comment");
    expect(outcome(learn(votes), { confidence: 0.2 }, 1, lowered)).toBe("hidden");
    expect(outcome(learn(votes), { confidence: 0.3 }, 1, lowered)).toBe("comment");
    expect(outcome(learn(votes), { confidence: 0.2 }, 2, lowered)).toBe("comment");
    expect(outcome(learn([...votes, weak(4, up)]), { confidence: 0.2 }, 1, lowered)).toBe("comment");
    expect(learn(votes).map((lesson) => describeLesson(lesson, String))).toEqual([
      "In this repository, all findings that have at most 20% confidence are not reported.",
    ]);
  });

  test("👎s on the confident findings of many rules say nothing of another rule", () => {
    expect(outcome(learn(times(20, (account) => down({ rule: `rule${account}` }, { account }))))).toBe("comment");
  });

  test("it reaches other repositories once two repositories and two accounts agree", () => {
    expect(outcome(learn([down(check), down(check, { repository: 2 })]), check, 3)).toBe("comment");
    expect(outcome(learn([down(check), down(check, { account: 2 })]), check, 3)).toBe("comment");
    expect(outcome(learn([down(check), down(check, { repository: 2, account: 2 })]), check, 3)).toBe("hidden");
  });
});

describe("rules", () => {
  const alike = { pattern: "p", path: "a.c" };

  test("👍s bring through findings like them that were just under the threshold", () => {
    const lessons = learn(times(3, () => up({ names: ["open"] })));
    expect(outcome(lessons, { names: ["open"], confidence: 0.7 })).toBe("comment");
    expect(outcome(lessons, { confidence: 0.7 })).toBe("hidden");
    expect(outcome(lessons, { names: ["open"], confidence: 0.4 })).toBe("hidden");
  });

  test("a rule that stays over 25% not useful moves to the check run, and earns its way back", () => {
    const mixed = times(12, (index) => (index % 2 ? up : down)(alike, { account: index }));
    expect(outcome(learn(mixed.slice(0, 6)))).toBe("comment");
    expect(outcome(learn(mixed), {}, 2)).toBe("check run");
    expect(outcome(learn([...mixed, ...times(15, () => up())]))).toBe("comment");
  });

  test("only its weaker findings move, if the stronger ones are useful", () => {
    const weaker = times(12, (index) => (index % 4 ? down : up)({ ...alike, confidence: 0.82 }, { account: index }));
    const lessons = learn([...times(6, () => up({ confidence: 0.97 })), ...weaker]);
    expect(outcome(lessons, { confidence: 0.97 })).toBe("comment");
    expect(outcome(lessons, { confidence: 0.85 })).toBe("check run");
  });

  test("👎s on doubtful findings never move a rule's confident ones", () => {
    const doubtful = (index: number) =>
      (index % 3 ? down : up)({ ...alike, confidence: 0.5 }, { account: index, threshold: 0.3 });
    expect(outcome(learn(times(30, doubtful)), { confidence: 0.97 })).toBe("comment");
  });

  test("a rule that is useful four times in five stays in comments", () => {
    expect(outcome(learn(times(50, (index) => (index % 5 ? up : down)(alike))))).toBe("comment");
  });

  test("one account, however busy, changes nothing where it has not voted", () => {
    const lessons = learn(times(60, (index) => down({}, { repository: index % 3 })));
    expect(outcome(lessons, {}, 1)).toBe("check run");
    expect(heuristicsFor(lessons, 9)).toEqual({ allow: [], weights: [], demote: [] });
  });

  test("merges alone hide nothing, but changed conditions raise confidence", () => {
    const merged = { account: undefined };
    expect(learn(times(100, () => down({ pattern: "p" }, merged)))).toEqual([]);
    expect(outcome(learn(times(20, () => up({}, merged))), { confidence: 0.75 })).toBe("comment");
  });
});

describe("generations", () => {
  test("a proposal that agrees no better with the votes is refused", () => {
    const votes = [down({ names: ["CHECK"] })];
    const written: Lesson[] = [{ effect: "allow", selector: { rule, names: ["CHECK"] }, votes: [] }];
    expect(refine(written, votes)).toBeUndefined();
    expect(refine(written, [...votes, up({ names: ["CHECK"] })]).lessons).not.toContainEqual(written[0]);
  });

  test("changes are put in words", () => {
    const votes = ["ann", "bo"].map((login) => down({ names: ["CHECK"], pattern: login, confidence: 0.99 }, { login }));
    const changes = changesBetween(learn(votes.slice(0, 1)), learn(votes), votes);
    expect(changes.map((change) => describeChange(change, (text) => `‹${text}›`))).toEqual([
      `In this repository, ‹${rule}› findings that name ‹CHECK› are not reported. Learnt from the votes of ann and bo.`,
      `No longer holds: In this repository, ‹${rule}› findings that have the pattern ‹ann› and name ‹CHECK› are not reported.`,
    ]);
  });
});

describe("whatever the votes", () => {
  const traits = fc.record({
    confidence: fc.constantFrom(0.5, 0.75, 0.8, 0.9, 0.99),
    pattern: fc.constantFrom("!a > b", "a: #b", "'a' == *b"),
    names: fc.subarray(["f", "NULL", "true"]),
    path: fc.constantFrom("a.c", "src/a b.c", "src/x/b.c", "#é/c.c"),
  });
  const voter = fc.record({ useful: fc.boolean(), account: fc.nat(2), repository: fc.nat(2) });
  const anyVotes = fc.array(fc.tuple(traits, voter), { minLength: 1, maxLength: 40, size: "max" });
  const options = { seed: 1, numRuns: 60 };

  test("a vote that is taken back leaves nothing behind", () => {
    const property = fc.property(anyVotes, (cast) => {
      const votes = cast.map(([what, who]) => down(what, who));
      const before = learn(votes);
      const after = refine(before, votes.slice(1))?.lessons ?? before;
      expect(after.flatMap((lesson) => lesson.votes)).not.toContain(votes[0]?.id);
      expect(refine(after, [])?.lessons ?? after).toEqual([]);
    });
    fc.assert(property, options);
  });

  test("an export gives the same findings, alone or on top of the App's own heuristics", () => {
    const property = fc.property(anyVotes, traits, (cast, probed) => {
      const heuristics = heuristicsFor(learn(cast.map(([what, who]) => down(what, who))), 1);
      const { settings, problems } = parseSettings(parser, heuristicsAsYaml(heuristics));
      const probe = finding(probed);
      const expected = applyHeuristics(probe, defaultSettings, heuristics);
      expect(problems).toEqual([]);
      expect(applyHeuristics(probe, settings)).toEqual(expected);
      expect(applyHeuristics(probe, settings, heuristics)).toEqual(expected);
      expect(isCheckRunOnly(probe, settings)).toBe(isCheckRunOnly(probe, defaultSettings, heuristics));
    });
    fc.assert(property, options);
  });
});
