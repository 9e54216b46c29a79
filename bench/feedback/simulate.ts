/** One organisation's first votes: findings arrive in random order, and the App's own refinement learns from them. */

import { createHash } from "node:crypto";
import type { Finding } from "../../src/core/finding.js";
import { applyHeuristics, type Heuristics, isCheckRunOnly } from "../../src/core/heuristics/heuristics.js";
import { heuristicsFor, type Lesson } from "../../src/core/heuristics/lessons.js";
import { refine } from "../../src/core/heuristics/refine.js";
import { findingKey, type Vote } from "../../src/core/heuristics/votes.js";
import { defaultSettings } from "../../src/core/settings.js";
import type { Pool } from "./pool.js";

const VOTED_SHARE = 0.5;
const WRONG_SHARE = 0.1;
const MAINTAINERS_PER_REPOSITORY = 2;

export const CHECKPOINTS = [0, 5, 10, 20, 30, 40, 50, 60, 80, 100, 125, 150, 175, 200];

interface Item {
  repository: number;
  finding: Finding;
  useful: boolean;
  isRealBug?: true;
}

/** How many of the measured findings would get a comment. */
export interface Posted {
  useful: number;
  noise: number;
  /** Of the useful ones, those that a fix commit bears out. */
  realBugs: number;
}

export const methods = ["refinement", "muting", "threshold"] as const;
export type Measure = Record<(typeof methods)[number], Posted>;

export interface Simulation {
  /** One for each checkpoint. Where the findings run out first, the last state is repeated. */
  measures: Measure[];
  votes: number;
}

export function simulate(pool: Pool, confidence: number, seed: number): Simulation {
  let draws = 0;
  const random = (): number => createHash("sha1").update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const settings = { ...defaultSettings, confidence };
  // Which findings would get a vote is drawn first, so that the others are a fair and fixed set to measure on.
  const drawn = placed(pool, random).map((item) => ({ ...item, order: random(), getsVote: random() < VOTED_SHARE }));
  const measured = drawn.filter((item) => !item.getsVote);

  const votes: Vote[] = [];
  const dismissed = new Set<string>();
  let lessons: Lesson[] = [];
  let byRepository: Heuristics[] = [];
  const isUnmuted = (item: Item): boolean => !dismissed.has(findingKey(item));
  const isPosted = (item: Item): boolean => {
    const heuristics = (byRepository[item.repository] ??= heuristicsFor(lessons, item.repository));
    const weighed = isUnmuted(item) && applyHeuristics(item.finding, settings, heuristics);
    return !!weighed && weighed.confidence >= confidence && !isCheckRunOnly(weighed, settings, heuristics);
  };
  const measure = (): Measure => {
    const refinement = count(measured.filter(isPosted));
    const muting = count(measured.filter((item) => item.finding.confidence >= confidence && isUnmuted(item)));
    return { refinement, muting, threshold: bestThreshold(measured, refinement.useful) };
  };

  const measures = [measure()];
  for (const item of drawn.filter(({ getsVote }) => getsVote).sort((a, b) => a.order - b.order)) {
    if (measures.length === CHECKPOINTS.length) break;
    if (!isPosted(item)) continue;
    const { repository, finding } = item;
    const useful = item.useful !== random() < WRONG_SHARE;
    const account = Math.floor((repository + random()) * MAINTAINERS_PER_REPOSITORY);
    votes.push({ id: votes.length + 1, repository, account, useful, finding, threshold: confidence });
    if (!useful) dismissed.add(findingKey(item));
    lessons = refine(lessons, votes)?.lessons ?? lessons;
    byRepository = [];
    if (CHECKPOINTS.includes(votes.length)) measures.push(measure());
  }
  const last = measure();
  return { measures: CHECKPOINTS.map((_, index) => measures[index] ?? last), votes: votes.length };
}

/** Each bug takes the repository and file of a corpus finding. In its own, its place alone would give it away. */
function placed({ corpus, bugs }: Pool, random: () => number): Item[] {
  const projects = [...new Set(corpus.map(({ project }) => project))];
  const items = corpus.map(({ project, finding, useful }) => ({
    repository: projects.indexOf(project),
    finding,
    useful,
  }));
  const planted = bugs.map((bug): Item => {
    const host = items[Math.floor(random() * items.length)]!;
    return { repository: host.repository, finding: { ...bug, path: host.finding.path }, useful: true, isRealBug: true };
  });
  return [...items, ...planted];
}

/** The highest threshold that posts as many useful findings, chosen knowing the verdicts. Ties at it count in part. */
function bestThreshold(items: Item[], useful: number): Posted {
  const confidences = items.filter((item) => item.useful).map(({ finding }) => finding.confidence);
  const threshold = confidences.sort((a, b) => b - a)[useful - 1] ?? Infinity;
  const above = count(items.filter(({ finding }) => finding.confidence > threshold));
  const tied = count(items.filter(({ finding }) => finding.confidence === threshold));
  const part = tied.useful && (useful - above.useful) / tied.useful;
  return { useful, noise: above.noise + part * tied.noise, realBugs: above.realBugs + part * tied.realBugs };
}

function count(items: Item[]): Posted {
  const useful = items.filter((item) => item.useful).length;
  return { useful, noise: items.length - useful, realBugs: items.filter((item) => item.isRealBug).length };
}
