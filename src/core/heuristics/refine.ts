/**
 * The loop that MP-CodeCheck's authors ran by hand (section 3.2): from votes to the next generation of heuristics.
 * Lessons are derived afresh from the votes that stand, so a vote that is taken back leaves nothing behind.
 */

import type { Selector } from "./entries.js";
import { findExceptions, findFloors, levelOf, NEARBY } from "./exceptions.js";
import { selectorKey, type Traits } from "./heuristics.js";
import { changesBetween, type Lesson } from "./lessons.js";
import { disagreement, Replay } from "./replay.js";
import {
  countDistinct,
  expectedShare,
  findingKey,
  groupBy,
  isThumbsDown,
  seconded,
  usefulShare,
  type Vote,
} from "./votes.js";

/**
 * The lessons that should replace `current`, or undefined if none agree better with the votes. `votes` are in the
 * order they were cast.
 */
export function refine(current: Lesson[], votes: Vote[]): Lesson[] | undefined {
  const standing = new Set(votes.map((vote) => vote.id));
  const supported = current.filter((lesson) => lesson.votes.every((id) => standing.has(id)));
  const floors = findFloors(votes);
  const byRule = groupBy(votes, (vote) => vote.finding.rule);
  const proposed = [...floors, ...byRule.flatMap((own) => lessonsFor(own[0].finding.rule, own, floors))];
  const isBetter = disagreement(proposed, votes) < disagreement(supported, votes) - 1e-9;
  const next = isBetter ? proposed : supported;
  return supported.length < current.length || changesBetween(current, next, votes).length > 0 ? next : undefined;
}

/** How many votes a rule's own confidence counts as, for the whole rule and for findings that are alike. */
const PRIOR_VOTES = { rule: 10, like: 4 };

/** No rule is trusted less, or demoted, on 👎s for fewer findings than this. */
const RULE_QUORUM = 5;

/** Google's Tricorder turns a check off at this rate. */
const MOST_NOT_USEFUL = 0.25;

/** Votes on posted findings say little about far weaker ones, so they lift only those just under the threshold. */
const MOST_ODDS = { rule: 1.5, like: 2 };

function lessonsFor(rule: string, votes: Vote[], floors: Lesson[]): Lesson[] {
  const lessons = findExceptions(rule, votes, floors);
  const replay = new Replay(votes);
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
