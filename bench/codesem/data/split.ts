/** The one split, for both tasks and every stage, and the cleaning that both tasks share. */

import { hashText } from "../../../src/core/hash.js";
import { groupBy } from "../../tables.js";

export const testProjects = ["aria2", "h2o", "linux", "redis", "tmux"];

export interface Row {
  project: string;
  /** The same for rows that ask the same question, in either order. */
  key: string;
  /** The file or cluster. Rows of one group are near copies, so they stay on one side of any split. */
  group: string;
  label: string;
}

export interface Split<Item> {
  train: Item[];
  /** A seventh of the training projects' groups. */
  validation: Item[];
  test: Item[];
}

export function split<Item extends Row>(rows: Item[]): Split<Item> {
  const rest = rows.filter(({ project }) => !testProjects.includes(project));
  const validates = ({ group }: Row): boolean => hashText(group) % 7 === 0;
  return {
    train: rest.filter((row) => !validates(row)),
    validation: rest.filter(validates),
    test: rows.filter(({ project }) => testProjects.includes(project)),
  };
}

/** One row for each question, and none for a question that has two labels. */
export function distinct<Item extends Row>(rows: Item[]): Item[] {
  return groupBy(rows, ({ key }) => key).flatMap(([, [first, ...others]]) =>
    others.every(({ label }) => label === first!.label) ? first! : [],
  );
}

/** Up to that many of each project. A larger sample holds every smaller one. */
export function sample<Item extends Row>(rows: Item[], perProject: number): Item[] {
  const shuffled = rows.toSorted((a, b) => hashText(a.key) - hashText(b.key));
  const kept = new Set(groupBy(shuffled, ({ project }) => project).flatMap(([, own]) => own.slice(0, perProject)));
  return rows.filter((row) => kept.has(row));
}

export function pairKey(one: string, other: string): string {
  return [one, other].sort().join(" ");
}
