/**
 * The loop that MP-CodeCheck's authors ran by hand (section 3.2): from votes to the next generation of heuristics.
 * Lessons are derived afresh from the votes that stand, so a vote that is taken back leaves nothing behind.
 */

import type { Selector } from "./entries.js";
import { findExceptions } from "./exceptions.js";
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
  const proposed = groupBy(votes, (vote) => vote.finding.rule).flatMap((own) => lessonsFor(own[0].finding.rule, own));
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

function lessonsFor(rule: string, votes: Vote[]): Lesson[] {
  const lessons = findExceptions(rule, votes);
  const replay = new Replay(votes);
  for (const exception of lessons) replay.add(exception);
  const adopt = (lesson: Lesson | undefined): boolean => {
    if (!lesson || replay.gainFrom(lesson) <= 0) return false;
    replay.add(lesson);
    lessons.push(lesson);
    return true;
  };

  // Each exception still counts once against its rule: a rule that needs a new one for every 👎 is a poor rule.
  const unexplained = votes.filter((vote) => !replay.isForeseen(vote));
  const lately = unexplained.filter((vote) => replay.recent.has(vote));
  if (adopt(demotion(rule, seconded(lately)))) return lessons;
  // What one account thinks of a rule holds where that account said so.
  for (const own of groupBy(lately, (vote) => vote.repository)) adopt(demotion(rule, own, own[0].repository));

  adopt(weight({ rule }, seconded(unexplained), PRIOR_VOTES.rule, MOST_ODDS.rule));
  for (const alike of groupBy(unexplained, (vote) => selectorKey(likeOf(vote.finding)))) {
    const lift = weight({ rule, ...likeOf(alike[0].finding) }, alike, PRIOR_VOTES.like, MOST_ODDS.like);
    if (lift && lift.odds > 1) adopt(lift);
  }
  return lessons;
}

function demotion(rule: string, votes: Vote[], repository?: number): Lesson | undefined {
  if (!hasQuorum(votes) || 1 - usefulShare(votes, PRIOR_VOTES.rule) <= MOST_NOT_USEFUL) return undefined;
  return { effect: "demote", selector: { rule }, repository, votes: votes.map((vote) => vote.id) };
}

function weight(
  selector: Lesson["selector"],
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
