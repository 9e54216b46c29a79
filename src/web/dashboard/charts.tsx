/** Charts as inline SVG. Each has a table with the same figures, for those who cannot see or point at it. */

import { curveMonotoneX, line } from "d3-shape";
import type { ComponentChildren, VNode } from "preact";
import { grouped, percent } from "../../core/numbers.js";

/** Undefined where there is nothing to show. */
type Values = (number | undefined)[];

interface Series {
  name: string;
  tone: "accent" | "good";
  values: number[];
}

export function BarChart({ labels, series }: { labels: string[]; series: Series[] }): VNode {
  const top = axisTop(Math.max(...series.flatMap(({ values }) => values)));
  const width = 0.76 / series.length;
  const bars = (values: number[], order: number): string =>
    values.map((value, at) => (value ? `M${at + 0.12 + order * width},1v-${value / top}h${width}V1z` : "")).join("");
  const describe = (at: number): string =>
    series.map(({ name, values }) => `${grouped(values[at]!)} ${name}`).join(", ");
  return (
    <Chart labels={labels} ticks={[top, top / 2, 0].map(grouped)} describe={describe}>
      {series.map(({ tone, values }, order) => (
        <path class={`fill ${tone}`} d={bars(values, order)} />
      ))}
    </Chart>
  );
}

export function ShareChart(props: {
  labels: string[];
  shares: Values;
  describe(this: void, at: number): string;
}): VNode {
  return (
    <Chart labels={props.labels} ticks={[1, 0.5, 0].map(percent)} describe={props.describe}>
      <Line values={props.shares} top={1} tone="accent" hasDots />
    </Chart>
  );
}

/** Each series against the same top, which is the largest value unless given. */
export function Sparkline({
  label,
  series,
  top,
}: {
  label: string;
  series: [Series["tone"], Values][];
  top?: number;
}): VNode {
  const most = top ?? Math.max(1, ...series.flatMap(([, values]) => values.map((value) => value ?? 0)));
  return (
    <svg
      class="spark"
      viewBox={`0 0 ${series[0]?.[1].length} 1`}
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
    >
      {series.map(([tone, values]) => (
        <Line values={values} top={most} tone={tone} />
      ))}
    </svg>
  );
}

interface ChartProps {
  labels: string[];
  /** From the top down. */
  ticks: string[];
  describe(this: void, at: number): string;
  /** Drawn with one unit for each label across, and one unit down. */
  children: ComponentChildren;
}

function Chart({ labels, ticks, describe, children }: ChartProps): VNode {
  const { length } = labels;
  return (
    <>
      <div class="chart" aria-hidden="true">
        <div class="y">
          {ticks.map((tick) => (
            <span>{tick}</span>
          ))}
        </div>
        <svg viewBox={`0 0 ${length} 1`} preserveAspectRatio="none">
          <path class="grid" d={`M0,0H${length}M0,.5H${length}M0,1H${length}`} />
          {children}
          {labels.map((label, at) => (
            <rect x={at} width="1" height="1" fill="transparent">
              <title>{`${label}: ${describe(at)}`}</title>
            </rect>
          ))}
        </svg>
        <div class="x">
          {[0, length >> 1, length - 1].map((at) => (
            <span>{labels[at]}</span>
          ))}
        </div>
      </div>
      <details>
        <summary>Show as a table</summary>
        <table>
          <tbody>
            {labels.map((label, at) => (
              <tr>
                <th scope="row">{label}</th>
                <td class="number">{describe(at)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </>
  );
}

function Line({ values, top, tone, hasDots }: { values: Values; top: number; tone: string; hasDots?: boolean }): VNode {
  const points = values.flatMap((value, at): [number, number][] =>
    value === undefined ? [] : [[at + 0.5, 1 - value / top]],
  );
  // A stroke of no length with round ends stays a circle, however the chart is stretched.
  const dots = (hasDots || points.length === 1 ? points : []).map(([x, y]) => `M${x},${y.toFixed(3)}h0`).join("");
  return (
    <g class={tone}>
      <path class="stroke" d={line().curve(curveMonotoneX)(points) ?? ""} />
      {dots && <path class="stroke dot" d={dots} />}
    </g>
  );
}

/** The least round number from `most` up whose half is whole too. */
function axisTop(most: number): number {
  const unit = 10 ** Math.max(0, Math.ceil(Math.log10(most || 1)) - 1);
  return unit * (unit > 1 ? [2, 3, 4, 5, 6, 8, 10] : [2, 4, 6, 8, 10]).find((step) => step * unit >= most)!;
}
