import { groupBy, percent } from "../tables.js";
import type { Row } from "./data/split.js";

/** The median over projects, the pooled accuracy, and that of each class. */
export function scoresOf(
  rows: Pick<Row, "project" | "label">[],
  answers: string[],
  classes: readonly string[],
): string[] {
  const marked = rows.map((row, at) => ({ ...row, isRight: row.label === answers[at] }));
  const right = (own: typeof marked): number => own.filter(({ isRight }) => isRight).length;
  const shares = groupBy(marked, ({ project }) => project)
    .map(([, own]) => right(own) / own.length)
    .sort((a, b) => a - b);
  const median = (shares[(shares.length - 1) >> 1]! + shares[shares.length >> 1]!) / 2;
  const byClass = classes.map((name) => marked.filter(({ label }) => label === name));
  return [
    percent(median, 1, 1),
    percent(right(marked), marked.length, 1),
    byClass.map((own) => percent(right(own), own.length).replace("%", "")).join(" / "),
  ];
}
