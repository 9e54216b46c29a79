/** A lesson is one heuristic that votes taught, with its reach and the votes behind it. */

import type { Selector } from "./entries.js";
import { selectorKey, selects, type Heuristics, type Traits } from "./heuristics.js";
import type { Vote } from "./votes.js";

export type Lesson = {
  selector: Selector;
  /** Absent when it holds for the whole installation. */
  repository?: number;
  votes: number[];
} & ({ effect: "allow" } | { effect: "demote" } | { effect: "weigh"; odds: number });

export interface Change {
  kind: "learnt" | "forgot";
  lesson: Lesson;
  /** Whose standing votes are behind the lesson. */
  voters: string[];
}

export function heuristicsFor(lessons: Lesson[], repository: number): Heuristics {
  const own = lessons.filter((lesson) => (lesson.repository ?? repository) === repository);
  return {
    allow: own.flatMap((lesson) => (lesson.effect === "allow" ? [lesson.selector] : [])),
    weights: own.flatMap((lesson) => (lesson.effect === "weigh" ? [{ ...lesson.selector, odds: lesson.odds }] : [])),
    demote: own.flatMap((lesson) => (lesson.effect === "demote" ? [lesson.selector] : [])),
  };
}

/** Whether it sets some of a rule's findings apart from the rest, as opposed to judging the rule or weighing them. */
export function isException({ effect, selector }: Lesson): boolean {
  return effect === "allow" || (effect === "demote" && (selector.pattern ?? selector.path) !== undefined);
}

export function appliesTo(lesson: Lesson, subject: { repository: number; finding: Traits }): boolean {
  return (lesson.repository ?? subject.repository) === subject.repository && selects(lesson.selector, subject.finding);
}

/** A weight that only moved is learnt again, not forgotten. */
export function changesBetween(before: Lesson[], after: Lesson[], votes: Vote[]): Change[] {
  const slot = (lesson: Lesson): string => `${lesson.effect} ${lesson.repository} ${selectorKey(lesson.selector)}`;
  const content = (lesson: Lesson): string => `${slot(lesson)} ${lesson.effect === "weigh" ? lesson.odds : ""}`;
  const known = new Set(before.map(content));
  const kept = new Set(after.map(slot));
  const logins = new Map(votes.map((vote) => [vote.id, vote.login]));
  const change = (kind: Change["kind"], lesson: Lesson): Change => ({
    kind,
    lesson,
    voters: [...new Set(lesson.votes.flatMap((id) => logins.get(id) ?? []))],
  });
  return [
    ...after.filter((lesson) => !known.has(content(lesson))).map((lesson) => change("learnt", lesson)),
    ...before.filter((lesson) => !kept.has(slot(lesson))).map((lesson) => change("forgot", lesson)),
  ];
}

const lists = new Intl.ListFormat("en-GB");

/** What changed, and on whose votes. The parameters are those of `describeLesson`. */
export function describeChange(
  { kind, lesson, voters }: Change,
  quote: (text: string) => string,
  place?: string,
): string {
  const words = describeLesson(lesson, quote, place);
  if (kind === "forgot") return `No longer holds: ${words}`;
  const source = voters.length > 0 ? `the votes of ${lists.format(voters)}` : "what was merged";
  return `${words} Learnt from ${source}.`;
}

/** One sentence. `quote` wraps whatever comes from source code; `place` names the lesson's repository. */
export function describeLesson(lesson: Lesson, quote: (text: string) => string, place = "this repository"): string {
  const { rule, pattern, names, path, upTo } = lesson.selector;
  const traits = [
    pattern && `have the pattern ${quote(pattern)}`,
    names && `name ${names.map(quote).join(" and ")}`,
    path && `lie in ${quote(path)}`,
    upTo !== undefined && `have at most ${Math.round(upTo * 100)}% confidence`,
  ].filter(Boolean);
  const findings = `${rule === undefined ? "all" : quote(rule)} findings${traits.length > 0 ? ` that ${traits.join(" and ")}` : ""}`;
  const reach = lesson.repository === undefined ? "In every repository" : `In ${place}`;
  switch (lesson.effect) {
    case "allow":
      return `${reach}, ${findings} are not reported.`;
    case "demote":
      return `${reach}, ${findings} go to the check run only.`;
    case "weigh":
      return `${reach}, ${findings} are trusted ${lesson.odds > 1 ? "more" : "less"} (odds × ${lesson.odds}).`;
  }
}
