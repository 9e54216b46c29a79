/** Finds the narrowest exceptions that explain the 👎s, and widens them as unlike cases agree. */

import { defaultSettings } from "../settings.js";
import type { Selector } from "./entries.js";
import { selectorKey, type Traits } from "./heuristics.js";
import type { Lesson } from "./lessons.js";
import { COSTS } from "./replay.js";
import { countDistinct, findingKey, groupBy, isThumbsDown, seconded, usefulShare, type Vote } from "./votes.js";

interface Width {
  /** How many unlike cases it takes. All that one narrower exception explains is one case. */
  cases: number;
  /** The strongest finding that it may hide. */
  ceiling?: number;
  /** It could cover a whole kind of bug, so one account's word only moves confident findings to the check run. */
  isBroad?: boolean;
  /** The 👎s that justify it lie within this much confidence of the strongest finding that it hides. */
  edge?: number;
  around(finding: Traits): Selector[];
}

/** The strongest finding that is not reported by default. */
const DOUBTFUL = defaultSettings.confidence - 0.05;

const WIDTHS: Width[] = [
  {
    cases: 1,
    around: ({ pattern, names, path }) => [
      names.length > 0 ? { pattern, names: names.toSorted() } : { pattern, path: globFor(path) },
    ],
  },
  { cases: 2, around: ({ names }) => names.map((name) => ({ names: [name] })) },
  { cases: 2, isBroad: true, around: ({ pattern }) => [{ pattern }] },
  { cases: 3, isBroad: true, around: ({ path }) => foldersOf(path).map((folder) => ({ path: globFor(folder) })) },
  // A rule's confident findings are never hidden wholesale: they move to the check run, from where they can return.
  { cases: 3, ceiling: DOUBTFUL, around: () => [{}] },
];

/** Under this share of useful findings, hiding them all costs less than posting them all. */
const BREAK_EVEN = COSTS.notUseful.comment / (COSTS.notUseful.comment + COSTS.useful.hidden);

/** Across rules, where each rule is one case. Above its ceiling, rules differ too much to speak for each other. */
const FLOOR: Width = { cases: 3, ceiling: 0.35, edge: 0.1, around: () => [{}] };

/** Votes say little of findings whose confidence differs from theirs by more than this. */
export const NEARBY = 0.25;

/** The widest exceptions: where the weakest findings of several rules are noise, so are those of the others. */
export function findFloors(votes: Vote[]): Lesson[] {
  const floors = exceptionsFor({}, votes, FLOOR, (vote) => vote.finding.rule);
  return floors.filter((floor) => !floors.some((other) => other !== floor && contains(other, floor)));
}

/** From one rule's votes. What a floor covers needs none. */
export function findExceptions(rule: string, votes: Vote[], floors: Lesson[]): Lesson[] {
  const exceptions = new Set<Lesson>();
  /** By vote, the exceptions that explain it, the widest last. */
  const explaining = new Map<number, Lesson[]>();
  for (const width of WIDTHS) {
    const candidates = votes.flatMap((vote) => width.around(vote.finding).map((selector) => ({ selector, vote })));
    for (const group of groupBy(candidates, ({ selector }) => selectorKey(selector))) {
      const inside = group.map(({ vote }) => vote);
      if (inside.filter(isThumbsDown).length < width.cases) continue;
      const caseOf = (vote: Vote): unknown => explaining.get(vote.id)?.at(-1) ?? findingKey(vote);
      for (const exception of exceptionsFor({ rule, ...group[0].selector }, inside, width, caseOf)) {
        exceptions.add(exception);
        for (const id of exception.votes) {
          const earlier = explaining.get(id) ?? [];
          for (const narrower of earlier) if (contains(exception, narrower)) exceptions.delete(narrower);
          explaining.set(id, [...earlier, exception]);
        }
      }
    }
  }
  return [...exceptions].filter((exception) => !floors.some((floor) => contains(floor, exception)));
}

/** One for each repository whose own votes suffice; and one for all, if several repositories and accounts agree. */
function exceptionsFor(selector: Selector, votes: Vote[], width: Width, caseOf: (vote: Vote) => unknown): Lesson[] {
  const byRepository = groupBy(votes, (vote) => vote.repository);
  const reaches = byRepository.map((own) => ({ repository: own[0].repository as number | undefined, votes: [...own] }));
  if (selector.path === undefined && byRepository.length > 1) reaches.push({ repository: undefined, votes });

  return reaches.flatMap(({ repository, votes: reached }): Lesson[] => {
    const isJustified = (among: Vote[]): boolean => {
      const counted = repository === undefined ? seconded(among) : among;
      const thumbsDown = counted.filter(isThumbsDown);
      if (repository === undefined && countDistinct(thumbsDown, (vote) => vote.repository) < 2) return false;
      return countDistinct(thumbsDown, caseOf) >= width.cases && usefulShare(counted, width.cases / 4) < BREAK_EVEN;
    };
    const between = (low: number, high: number): Vote[] =>
      reached.filter(({ finding }) => finding.confidence > low && finding.confidence <= high);
    const upTo = [...new Set(reached.filter(isThumbsDown).map(({ finding }) => reachOf(finding)))]
      .filter((top) => top <= (width.ceiling ?? 1))
      .sort((a, b) => b - a)
      .find((top) => isJustified(between(top - (width.edge ?? NEARBY), top)) && isJustified(between(0, top)));
    if (upTo === undefined) return [];
    const behind = between(0, upTo).filter(isThumbsDown);
    const isOneWord = countDistinct(behind, (vote) => vote.account) < 2;
    return [
      {
        effect: width.isBroad && isOneWord && upTo > DOUBTFUL ? "demote" : "allow",
        selector: upTo < 1 ? { ...selector, upTo } : selector,
        repository,
        votes: behind.map(({ id }) => id),
      },
    ];
  });
}

/** A 👎 on a doubtful finding says nothing of stronger ones. */
function reachOf(finding: Traits): number {
  return finding.confidence > DOUBTFUL ? 1 : levelOf(finding);
}

/** Its confidence, rounded up to a twentieth. */
export function levelOf({ confidence }: Traits): number {
  return Math.ceil(confidence * 20) / 20;
}

function contains(wide: Lesson, narrow: Lesson): boolean {
  const { pattern, names = [], path, upTo = 1 } = wide.selector;
  return (
    (wide.effect === "allow" || narrow.effect === "demote") &&
    (wide.repository === undefined || wide.repository === narrow.repository) &&
    (pattern === undefined || pattern === narrow.selector.pattern) &&
    names.every((name) => narrow.selector.names?.includes(name)) &&
    (path === undefined ||
      path === narrow.selector.path ||
      (path.endsWith("/") && !!narrow.selector.path?.startsWith(path))) &&
    upTo >= (narrow.selector.upTo ?? 1)
  );
}

/** The deepest first. */
function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)).reverse();
}

/** The gitignore pattern for just this file or folder. */
function globFor(path: string): string {
  return `/${path.replace(/[\\*?[\]]/g, "\\$&")}`;
}
