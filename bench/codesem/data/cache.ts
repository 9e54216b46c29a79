/** Answers that took long to get are kept in the corpus folder, so that a run that was stopped goes on from there. */

import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { corpusPath } from "../../corpora.js";

export function cachePath(name: string): string {
  const folder = join(corpusPath(), "cache", "codesem");
  mkdirSync(folder, { recursive: true });
  return join(folder, name);
}

export async function cached<Item extends { key: string }, Value>(
  name: string,
  items: Item[],
  compute: (item: Item) => Value | Promise<Value>,
): Promise<Value[]> {
  const path = cachePath(`${name}.jsonl`);
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  const known = new Map(lines.map((line) => JSON.parse(line) as [string, Value]));
  const missing = items.filter(({ key }) => !known.has(key));
  for (const [at, item] of missing.entries()) {
    if (at % 200 === 0) console.error(`${name}: ${at} of ${missing.length}`);
    known.set(item.key, await compute(item));
    appendFileSync(path, `${JSON.stringify([item.key, known.get(item.key)])}\n`);
  }
  return items.map(({ key }) => known.get(key)!);
}
