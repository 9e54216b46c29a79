/** Grows boosted trees by Newton's method on the softmax loss. Nothing in it is random. */

import type { Features } from "../../src/core/prediction/features.js";
import { type Forest, leafOf, softmax, type Tree } from "../../src/core/prediction/forest.js";
import { sum } from "../tables.js";

export interface Case {
  features: Features;
  label: string;
}

const [rounds, depth, rate, damping, fewestInLeaf, mostCuts] = [100, 3, 0.1, 10, 20, 24];

export function growForest<Class extends string>(classes: readonly Class[], cases: Case[]): Forest<Class> {
  const columns = Object.keys(cases[0]!.features).map((feature) => {
    const values = cases.map(({ features }) => features[feature]!);
    const sorted = values.toSorted((a, b) => a - b);
    const quantiles = Array.from({ length: mostCuts }, (_, at) => sorted[Math.floor((at * sorted.length) / mostCuts)]!);
    const cuts = [...new Set(quantiles), Infinity];
    return { feature, cuts, bins: Uint8Array.from(values, (value) => cuts.findIndex((cut) => value <= cut)) };
  });
  const scores = cases.map(() => classes.map(() => 0));
  const width = 2 * classes.length + 1;
  const step = (totals: number[], at: number): number => totals[at]! / (totals[classes.length + at]! + damping);
  const gain = (totals: number[]): number => classes.reduce((all, _, at) => all + totals[at]! * step(totals, at), 0);

  /** Each case's `moments` are its slope for each class, its curvature for each class, and 1, which counts it. */
  const grow = (rows: number[], moments: number[][], levels: number): Tree => {
    const whole = Array.from({ length: width }, (_, at) => sum(rows, (row) => moments[row]![at]!));
    let best = { gain: gain(whole), column: columns[0]!, bin: -1 };
    for (const column of levels > 0 ? columns : []) {
      const histogram = new Float64Array(column.cuts.length * width);
      for (const row of rows)
        for (let at = 0; at < width; at++) histogram[column.bins[row]! * width + at]! += moments[row]![at]!;
      let below = whole.map(() => 0);
      for (const bin of column.cuts.keys()) {
        below = below.map((total, at) => total + histogram[bin * width + at]!);
        const above = whole.map((total, at) => total - below[at]!);
        if (Math.min(below.at(-1)!, above.at(-1)!) >= fewestInLeaf && gain(below) + gain(above) > best.gain)
          best = { gain: gain(below) + gain(above), column, bin };
      }
    }
    if (best.bin < 0) return classes.map((_, at) => Number((rate * step(whole, at)).toFixed(4)));
    const { feature, cuts, bins } = best.column;
    const side = (isBelow: boolean): Tree => {
      const own = rows.filter((row) => bins[row]! <= best.bin === isBelow);
      return grow(own, moments, levels - 1);
    };
    return { feature, atMost: cuts[best.bin]!, yes: side(true), no: side(false) };
  };

  const trees = Array.from({ length: rounds }, () => {
    const moments = cases.map(({ label }, row) => {
      const shares = softmax(scores[row]!);
      const slopes = shares.map((share, at) => Number(classes[at] === label) - share);
      return [...slopes, ...shares.map((share) => share * (1 - share)), 1];
    });
    const tree = grow([...cases.keys()], moments, depth);
    cases.forEach(({ features }, row) => leafOf(tree, features).forEach((score, at) => (scores[row]![at]! += score)));
    return tree;
  });
  return { classes, trees };
}
