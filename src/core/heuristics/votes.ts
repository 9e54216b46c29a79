/** Votes as the refinement sees them, and how they add up. */

import type { Traits } from "./heuristics.js";

export interface Vote {
  /** Grows with time. A changed vote is a new one. */
  id: number;
  repository: number;
  /** Absent for what a merge showed, which is nobody's vote and weighs less. */
  account?: number;
  login?: string;
  useful: boolean;
  finding: Traits;
  /** The confidence that the repository asked for when the finding was made. */
  threshold: number;
}

/** A condition may change for other reasons, and is merged unchanged whenever nobody has time for it. */
const MERGE_WEIGHTS = { changed: 0.3, unchanged: 0.1 };

export function weightOf(vote: Vote): number {
  if (vote.account !== undefined) return 1;
  return vote.useful ? MERGE_WEIGHTS.changed : MERGE_WEIGHTS.unchanged;
}

export function isThumbsDown(vote: Vote): boolean {
  return !vote.useful && vote.account !== undefined;
}

/**
 * The mean of a Beta posterior for the share of useful findings. Its prior is the rules' own confidence, which counts
 * as `priorVotes` votes.
 */
export function usefulShare(votes: Vote[], priorVotes: number): number {
  const useful = sum(votes, (vote) => (vote.useful ? weightOf(vote) : 0));
  return (expectedShare(votes) * priorVotes + useful) / (priorVotes + sum(votes, weightOf));
}

export function expectedShare(votes: Vote[]): number {
  return sum(votes, (vote) => vote.finding.confidence * weightOf(vote)) / sum(votes, weightOf);
}

/**
 * The votes that may speak for the whole installation. An account's 👎s count up to twice the number that all others
 * cast, so one account alone counts for nothing however busy it is.
 */
export function seconded(votes: Vote[]): Vote[] {
  const thumbsDown = votes.filter(isThumbsDown);
  const excess = new Set(
    groupBy(thumbsDown, (vote) => vote.account).flatMap((own) => own.slice(2 * (thumbsDown.length - own.length))),
  );
  return votes.filter((vote) => !excess.has(vote));
}

export function findingKey(vote: Pick<Vote, "repository" | "finding">): string {
  return `${vote.repository} ${vote.finding.fingerprint}`;
}

export function sum<Item>(items: Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

export function countDistinct<Item>(items: Item[], keyOf: (item: Item) => unknown): number {
  return new Set(items.map(keyOf)).size;
}

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const groups = new Map<unknown, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key)?.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}
