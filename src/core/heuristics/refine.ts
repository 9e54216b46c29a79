/**
 * The loop that MP-CodeCheck's authors ran by hand (section 3.2): from votes to the next generation of heuristics.
 * Lessons are derived afresh from the votes that stand, so a vote that is taken back leaves nothing behind.
 */

import type { Selector } from "./entries.js";
import { findExceptions, findFloors, levelOf, NEARBY } from "./exceptions.js";
import { selectorKey, type Traits } from "./heuristics.js";
import { changesBetween, type Change, type Lesson } from "./lessons.js";
import { disagreement, Replay } from "./replay.js";
import {
  countDistinct,
  expectedShare,
  findingKey,
  groupBy,
  isThumbsDown,
  seconded,
  sum,
  usefulShare,
  type Vote,
} from "./votes.js";

export interface Refinement {
  lessons: Lesson[];
  changes: Change[];
  /** How far the earlier lessons, and these, disagree with the votes. */
  before: number;
  after: number;
}

/**
 * What should replace `current`, or undefined if nothing agrees better with the votes. `votes` are in the order they
 * were cast. A caller that has other work to do meanwhile collects the `proposals` itself.
 */
export function refine(
  current: Lesson[],
  votes: Vote[],
  proposals = [...propose(current, votes)],
): Refinement | undefined {
  const costOf = (choice: keyof Proposal["costs"]): number => sum(proposals, ({ costs }) => costs[choice]);
  const isBetter = costOf("proposed") < costOf("supported") - 1e-9;
  const supported = supportedBy(votes, current);
  const lessons = isBetter ? [...new Set(proposals.flatMap((proposal) => proposal.lessons))] : supported;
  const changes = changesBetween(current, lessons, votes);
  if (supported.length === current.length && changes.length === 0) return undefined;
  return { lessons, changes, before: costOf("current"), after: costOf(isBetter ? "proposed" : "supported") };
}

export interface Proposal {
  /** The floors, which all rules share, and the rule's own. */
  lessons: Lesson[];
  /** The disagreement with the rule's votes: of the current lessons, those of them that have lost no vote, and these. */
  costs: { current: number; supported: number; proposed: number };
}

/** Nearly all the work of a refinement, one rule at a time. */
export function* propose(current: Lesson[], votes: Vote[]): Generator<Proposal> {
  const supported = supportedBy(votes, current);
  const floors = findFloors(votes);
  for (const own of groupBy(votes, (vote) => vote.finding.rule)) {
    const replay = new Replay(own);
    const lessons = [...floors, ...lessonsFor(own[0].finding.rule, own, floors, replay)];
    const cost = disagreement(current, own);
    const supportedCost = supported.length < current.length ? disagreement(supported, own) : cost;
    yield { lessons, costs: { current: cost, supported: supportedCost, proposed: replay.disagreement() } };
  }
}

function supportedBy(votes: Vote[], lessons: Lesson[]): Lesson[] {
  const standing = new Set(votes.map((vote) => vote.id));
  return lessons.filter((lesson) => lesson.votes.every((id) => standing.has(id)));
}

/** How many votes a rule's own confidence counts as, for the whole rule and for findings that are alike. */
const PRIOR_VOTES = { rule: 10, like: 4 };

/** No rule is trusted less, or demoted, on 👎s for fewer findings than this. */
const RULE_QUORUM = 5;

/** Google's Tricorder turns a check off at this rate. */
const MOST_NOT_USEFUL = 0.25;

/** Votes on posted findings say little about far weaker ones, so they lift only those just under the threshold. */
const MOST_ODDS = { rule: 1.5, like: 2 };

/** `replay` gains the floors, and each lesson that is returned. */
function lessonsFor(rule: string, votes: Vote[], floors: Lesson[], replay: Replay): Lesson[] {
  const lessons = findExceptions(rule, votes, floors);
  for (const exception of [...floors, ...lessons]) replay.add(exception);
  /** Takes the first of those that gain most, if any gains at all. */
  const adopt = (...choices: (Lesson | undefined)[]): Lesson | undefined => {
    const gains = choices.map((choice) => (choice ? replay.gainFrom(choice) : 0));
    const best = choices.find((_, index) => gains[index]! > 0 && gains[index] === Math.max(...gains));
    if (!best) return undefined;
    replay.add(best);
    lessons.push(best);
    return best;
  };

  // Each exception still counts once against its rule: a rule that needs a new one for every 👎 is a poor rule.
  const unexplained = votes.filter((vote) => !replay.isForeseen(vote));
  const lately = unexplained.filter((vote) => replay.recent.has(vote));
  const everywhere = adopt(...demotions(rule, seconded(lately)));
  if (everywhere && everywhere.selector.upTo === undefined) return lessons;
  // What one account thinks of a rule holds where that account said so.
  for (const own of groupBy(lately, (vote) => vote.repository)) adopt(...demotions(rule, own, own[0].repository));

  adopt(weight({ rule }, seconded(unexplained), PRIOR_VOTES.rule, MOST_ODDS.rule));
  for (const alike of groupBy(unexplained, (vote) => selectorKey(likeOf(vote.finding)))) {
    const lift = weight({ rule, ...likeOf(alike[0].finding) }, alike, PRIOR_VOTES.like, MOST_ODDS.like);
    if (lift && lift.odds > 1) adopt(lift);
  }
  return lessons;
}

/** The rule as a whole, or its findings up to each level at which they are too often not useful. The widest first. */
function demotions(rule: string, votes: Vote[], repository?: number): Lesson[] {
  const levels = new Set([1, ...votes.filter(isThumbsDown).map(({ finding }) => levelOf(finding))]);
  return [...levels]
    .sort((a, b) => b - a)
    .flatMap((upTo): Lesson[] => {
      const near = votes.filter(({ finding }) => finding.confidence <= upTo && finding.confidence > upTo - NEARBY);
      if (!hasQuorum(near) || 1 - usefulShare(near, PRIOR_VOTES.rule) <= MOST_NOT_USEFUL) return [];
      const selector = upTo < 1 ? { rule, upTo } : { rule };
      return [{ effect: "demote", selector, repository, votes: near.map((vote) => vote.id) }];
    });
}

function weight(
  selector: Selector,
  votes: Vote[],
  priorVotes: number,
  mostOdds: number,
): (Lesson & { effect: "weigh" }) | undefined {
  if (votes.length === 0) return undefined;
  const ratio = oddsOf(usefulShare(votes, priorVotes)) / oddsOf(expectedShare(votes));
  // In quarters, so that not every vote makes a generation.
  const odds = Math.min(mostOdds, Math.max(0.25, Math.round(ratio * 4) / 4));
  if (!(odds > 1 || (odds < 1 && hasQuorum(votes)))) return undefined;
  return { effect: "weigh", selector, odds, votes: votes.map((vote) => vote.id) };
}

function hasQuorum(votes: Vote[]): boolean {
  return countDistinct(votes.filter(isThumbsDown), findingKey) >= RULE_QUORUM;
}

function likeOf({ pattern, names }: Traits): Selector {
  return names.length > 0 ? { names: names.toSorted() } : { pattern };
}

function oddsOf(share: number): number {
  return share / (1 - share);
}
