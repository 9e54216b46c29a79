/** Benchmarks print Markdown tables, which read well in a terminal and can be pasted into the docs. */

export type Row = (string | number)[];

export function printTable(title: string, header: string[], rows: Row[]): void {
  const cells = [header, ...rows].map((row) => row.map((cell) => cell.toLocaleString("en")));
  const widths = header.map((_, column) => Math.max(3, ...cells.map((row) => row[column]!.length)));
  const rule = widths.map((width, column) => (column === 0 ? "-" : ":").padStart(width, "-"));
  const lines = cells.toSpliced(1, 0, rule).map((row) => {
    const padded = row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]!) : cell.padStart(widths[column]!)));
    return `| ${padded.join(" | ")} |`;
  });
  console.log(`\n${title}\n\n${lines.join("\n")}`);
}

export function percent(part: number, whole: number, digits = 0): string {
  return whole === 0 ? "-" : `${((100 * part) / whole).toFixed(digits)}%`;
}

/** Such as "3 (25%)". */
export function countAndShare(part: number, whole: number): string {
  return whole === 0 ? "-" : `${part} (${percent(part, whole)})`;
}

/** In the order of each group's first item. */
export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): [Key, Item[]][] {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups];
}

export function sum<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}
