import { line } from "d3-shape";
import { falsePositiveRate, type Point } from "./curve.js";

const [WIDTH, HEIGHT] = [720, 360];
const [LEFT, RIGHT, TOP, BOTTOM] = [52, 490, 20, 312];

interface Series {
  name: string;
  colour: string;
  dashes?: string;
  valueAt(point: Point): number;
}

/** An SVG with a background of its own, so that it reads on a dark page too. */
export function plot(curve: Point[]): string {
  const [start, end] = [curve[0]!, curve.at(-1)!];
  const x = (votes: number): number => LEFT + ((RIGHT - LEFT) * votes) / end.votes;
  const y = (share: number): number => BOTTOM - (BOTTOM - TOP) * share;
  const series: Series[] = [
    {
      name: "True findings still posted",
      colour: "#1a7f37",
      valueAt: (at) => at.refinement.useful / start.refinement.useful,
    },
    { name: "Noise: muting repeats", colour: "#6e7781", dashes: "2 4", valueAt: (at) => falsePositiveRate(at.muting) },
    {
      name: "Noise: best threshold",
      colour: "#bc4c00",
      dashes: "7 4",
      valueAt: (at) => falsePositiveRate(at.threshold),
    },
    { name: "Noise: iffy", colour: "#0969da", valueAt: (at) => falsePositiveRate(at.refinement) },
  ];

  const grid = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    `<path d="M${LEFT} ${y(share)}H${RIGHT}" stroke="#d0d7de"/>`,
    `<text x="${LEFT - 8}" y="${y(share) + 4}" text-anchor="end">${share * 100}%</text>`,
  ]);
  const ticks = curve
    .filter(({ votes }) => votes % 50 === 0)
    .map(({ votes }) => `<text x="${x(votes)}" y="${BOTTOM + 18}" text-anchor="middle">${votes}</text>`);
  let labelY = 0;
  const lines = series
    .toSorted((a, b) => b.valueAt(end) - a.valueAt(end))
    .flatMap((each) => {
      const path = line<Point>(
        ({ votes }) => x(votes),
        (point) => y(each.valueAt(point)),
      ).digits(1)(curve);
      labelY = Math.round(Math.max(labelY + 16, y(each.valueAt(end)) + 4));
      return [
        `<path d="${path}" fill="none" stroke="${each.colour}" stroke-width="2" stroke-dasharray="${each.dashes ?? "none"}"/>`,
        `<text x="${RIGHT + 8}" y="${labelY}" fill="${each.colour}">${each.name}, ${Math.round(each.valueAt(end) * 100)}%</text>`,
      ];
    });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="13">`,
    "<title>The share of comments that are noise, by the number of votes</title>",
    `<rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>`,
    ...grid,
    ...ticks,
    `<text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 10}" text-anchor="middle">Votes</text>`,
    ...lines,
    "</svg>\n",
  ].join("\n");
}
