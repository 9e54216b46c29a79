/** Time and memory when one dimension of a file grows tenfold. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { printTable, type Row } from "../tables.js";
import type { Measure, Run } from "./measure.js";
import { iffy } from "./sources.js";

const repeat = (count: number, text: (index: number) => string, separator = "\n"): string =>
  Array.from({ length: count }, (_, index) => text(index)).join(separator);

const functions = (count: number, body: string): string =>
  repeat(count, (index) => `int f${index}(int a, char *p, struct s *q) {\n${body}\nreturn 0;\n}`);

/** Each starts from a size that is already large in real code. */
const dimensions: [name: string, size: number, source: (size: number) => string][] = [
  ["Functions in a file", 1000, (size) => functions(size, "if (!p) return -1;\nif (a > 3 && q->x < a) g(p);")],
  [
    "Conditions in a function",
    1000,
    (size) =>
      functions(
        1,
        repeat(size, (n) => `a = g();\nif (a > ${n}) h(p);`),
      ),
  ],
  [
    "Arms of an else-if chain",
    200,
    (size) =>
      functions(
        1,
        repeat(size, (n) => `if (a == ${n}) g(p);`, "\nelse "),
      ),
  ],
  ["Nested ifs", 9, (size) => functions(100, repeat(size, (n) => `if (q->x${n} > a) {`) + "}".repeat(size))],
  ["Tests in a condition", 50, (size) => functions(30, `if (${repeat(size, (n) => `a == K${n}`, " ||\n")}) g();`)],
  [
    "Nested parentheses",
    18,
    (size) =>
      functions(100, `if (${repeat(size, (n) => `(q->x${n} ${n % 2 ? "&&" : "||"}`)} a${")".repeat(size)}) g();`),
  ],
];

export function measureGrowth(measure: Measure, scratch: string): void {
  const file = join(scratch, "grown.c");
  const check = (source: string): Run => {
    writeFileSync(file, source);
    return measure([...iffy, "check", file, "--no-cache"], { cores: 1, runs: 3, codes: [0, 1] });
  };
  const start = check(functions(1, "if (a) g();"));
  const rows = dimensions.map(([name, size, source]): Row => {
    const runs = [check(source(size)), check(source(size * 10))];
    const seconds = runs.map((run) => (run.cpuSeconds - start.cpuSeconds).toFixed(2));
    return [name, size, ...seconds, ...runs.map((run) => run.peakMiB - start.peakMiB)];
  });
  printTable(
    `Growth, beyond the ${start.cpuSeconds.toFixed(2)} CPU seconds and ${start.peakMiB} MiB of a file with one condition`,
    ["What grows", "From", "CPU seconds", "At 10×", "MiB", "At 10×"],
    rows,
  );
}
