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
      const { rule } = ruleVotes[0].finding;
      const replay = new Replay(ruleVotes);
      for (const lesson of lessons) if ((lesson.selector.rule ?? rule) === rule) replay.add(lesson);
      return replay.disagreement();
    },
  );
}

/** One rule's votes, in the order they were cast, and the lessons that apply to each. */
export class Replay {
  readonly recent: Set<Vote>;
  private readonly applying = new Map<Vote, Lesson[]>();
  private readonly byTrait = new Map<string | number | undefined, Vote[]>();

  constructor(private readonly votes: Vote[]) {
    let weight = 0;
    this.recent = new Set(votes.slice(votes.findLastIndex((vote) => (weight += weightOf(vote)) > RECENT_VOTES) + 1));
    for (const vote of votes) {
      for (const trait of new Set([...vote.finding.names, vote.finding.pattern, vote.repository, undefined])) {
        if (!this.byTrait.get(trait)?.push(vote)) this.byTrait.set(trait, [vote]);
      }
    }
  }

  add(lesson: Lesson): void {
    for (const vote of this.touchedBy(lesson)) this.applying.set(vote, [...this.lessonsFor(vote), lesson]);
  }

  disagreement(): number {
    return sum(this.votes, (vote) => this.cost(vote, this.lessonsFor(vote)));
  }

  /** By how much adding the lesson would lower the disagreement. */
  gainFrom(lesson: Lesson): number {
    return sum(this.touchedBy(lesson), (vote) => {
      const lessons = this.lessonsFor(vote);
      return this.cost(vote, lessons) - this.cost(vote, [...lessons, lesson]);
    });
  }

  /** Whether an exception that was made from other votes covers this one's finding. */
  isForeseen(vote: Vote): boolean {
    return this.lessonsFor(vote).some((lesson) => isException(lesson) && lesson.votes[0] !== vote.id);
  }

  private lessonsFor(vote: Vote): Lesson[] {
    return this.applying.get(vote) ?? [];
  }

  private touchedBy(lesson: Lesson): Vote[] {
    const { names, pattern } = lesson.selector;
    return (this.byTrait.get(names?.[0] ?? pattern ?? lesson.repository) ?? []).filter((vote) =>
      appliesTo(lesson, vote),
    );
  }

  private cost(vote: Vote, lessons: Lesson[]): number {
    const inAdvance = lessons.filter((lesson) => !isException(lesson) || lesson.votes[0] !== vote.id);
    const isRecent = this.recent.has(vote);
    return (
      weightOf(vote) *
      ((1 - HINDSIGHT) * costOf(vote, inAdvance, isRecent) + HINDSIGHT * costOf(vote, lessons, isRecent))
    );
  }
}

function costOf(vote: Vote, lessons: Lesson[], isRecent: boolean): number {
  const costs = vote.useful ? COSTS.useful : COSTS.notUseful;
  if (lessons.some((lesson) => lesson.effect === "allow")) return costs.hidden;
  const odds = lessons.reduce((product, lesson) => product * (lesson.effect === "weigh" ? lesson.odds : 1), 1);
  const confidence = withOdds(vote.finding.confidence, odds);
  const miscalibration = CALIBRATION_COST * (confidence - Number(vote.useful)) ** 2;
  if (confidence < vote.threshold) return costs.hidden + miscalibration;
  const isDemoted = lessons.some((lesson) => lesson.effect === "demote" && (isRecent || isException(lesson)));
  return (isDemoted ? costs.checkRun : costs.comment) + miscalibration;
}
