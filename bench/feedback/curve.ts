/** Sums simulations into one curve for each method, and prints it. */

import { percent, printTable, sum } from "../tables.js";
import { CHECKPOINTS, type Measure, methods, type Posted, type Simulation } from "./simulate.js";

export type Point = Measure & { votes: number };

export function curveOf(simulations: Simulation[]): Point[] {
  return CHECKPOINTS.map((votes, index) => {
    const totals = methods.map((method) => {
      const total = (kind: keyof Posted): number => sum(simulations, ({ measures }) => measures[index]![method][kind]);
      return [method, { useful: total("useful"), noise: total("noise"), realBugs: total("realBugs") }];
    });
    return { votes, ...(Object.fromEntries(totals) as Measure) };
  });
}

export function falsePositiveRate({ useful, noise }: Posted): number {
  return noise / (useful + noise);
}

export function printCurve(title: string, curve: Point[]): void {
  const start = curve[0]!.refinement;
  const rate = (posted: Posted): string => percent(posted.noise, posted.useful + posted.noise, 1);
  printTable(
    title,
    [
      "Votes",
      "False positives",
      "Fall",
      "True findings posted",
      "Real bugs posted",
      "Muting repeats",
      "Best threshold",
    ],
    curve.map(({ votes, refinement, muting, threshold }) => [
      votes,
      rate(refinement),
      refinement.noise === 0 ? "-" : `${(falsePositiveRate(start) / falsePositiveRate(refinement)).toFixed(2)}×`,
      percent(refinement.useful, start.useful, 1),
      percent(refinement.realBugs, start.realBugs, 1),
      rate(muting),
      rate(threshold),
    ]),
  );
}
