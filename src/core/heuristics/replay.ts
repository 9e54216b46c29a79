/** Replays past votes against a set of lessons, to see how far the two disagree. */

import { withOdds } from "./heuristics.js";
import { appliesTo, isException, type Lesson } from "./lessons.js";
import { groupBy, sum, weightOf, type Vote } from "./votes.js";

/** What each outcome costs, in repeated 👎s. A comment and the check run break even at 25% not useful. */
export const COSTS = {
  useful: { comment: 0, checkRun: 0.25, hidden: 4 },
  notUseful: { comment: 1, checkRun: 0.25, hidden: 0 },
};

/** An exception earns only this much for the 👎 it was made from; otherwise learning by rote would always win. */
const HINDSIGHT = 0.1;

/** Between lessons with the same outcomes, the better calibrated wins. */
const CALIBRATION_COST = 0.1;

/** Only a rule's latest votes decide where its findings go, so that it can earn its way back. */
const RECENT_VOTES = 30;

/** `votes` are in the order they were cast. Lower is better. */
export function disagreement(lessons: Lesson[], votes: Vote[]): number {
  return sum(
    groupBy(votes, (vote) => vote.finding.rule),
    (ruleVotes) => {
      const own = lessons.filter((lesson) => lesson.selector.rule === ruleVotes[0].finding.rule);
      const recent = new Set(recentVotes(ruleVotes));
      return sum(ruleVotes, (vote) => weightOf(vote) * costOf(vote, own, recent.has(vote)));
    },
  );
}

export function recentVotes(ruleVotes: Vote[]): Vote[] {
  let weight = 0;
  return ruleVotes.slice(ruleVotes.findLastIndex((vote) => (weight += weightOf(vote)) > RECENT_VOTES) + 1);
}

/** Whether an exception that was made from other votes covers this one's finding. */
export function isForeseen(vote: Vote, lessons: Lesson[]): boolean {
  return lessons.some((lesson) => isException(lesson) && lesson.votes[0] !== vote.id && appliesTo(lesson, vote));
}

function costOf(vote: Vote, lessons: Lesson[], isRecent: boolean): number {
  const costs = vote.useful ? COSTS.useful : COSTS.notUseful;
  const applying = lessons.filter((lesson) => appliesTo(lesson, vote));
  const inAdvance = applying.filter((lesson) => !isException(lesson) || lesson.votes[0] !== vote.id);
  const costUnder = (active: Lesson[]): number => {
    if (active.some((lesson) => lesson.effect === "allow")) return costs.hidden;
    const odds = active.reduce((product, lesson) => product * (lesson.effect === "weigh" ? lesson.odds : 1), 1);
    const confidence = withOdds(vote.finding.confidence, odds);
    const miscalibration = CALIBRATION_COST * (confidence - Number(vote.useful)) ** 2;
    if (confidence < vote.threshold) return costs.hidden + miscalibration;
    const isDemoted = active.some((lesson) => lesson.effect === "demote" && (isRecent || isException(lesson)));
    return (isDemoted ? costs.checkRun : costs.comment) + miscalibration;
  };
  return (1 - HINDSIGHT) * costUnder(inAdvance) + HINDSIGHT * costUnder(applying);
}
