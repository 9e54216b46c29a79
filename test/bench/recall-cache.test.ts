import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { withRepository } from "../../bench/recall/answers.js";
import { codeVersion, readValue, VersionedCache, writeValue } from "../../bench/recall/cache.js";
import { FactTable } from "../../src/core/knowledge/table.js";

let root = "";
beforeEach(() => void (root = mkdtempSync(join(tmpdir(), "iffy-"))));
afterEach(() => rmSync(root, { recursive: true }));

async function get(version: string, computed: unknown, allowsStale = false) {
  return readValue(
    await new VersionedCache(root, version, allowsStale).pathOf("commit", () => Promise.resolve(computed)),
  );
}

test("a value is computed once for each version", async () => {
  expect([await get("a", 1), await get("a", 2), await get("b", 3), await get("a", 4)]).toEqual([1, 1, 3, 1]);
});

test("a stale value is counted, and never stored as the new version's", async () => {
  await get("a", 1);
  const cache = new VersionedCache(root, "b", true);
  expect(readValue(await cache.pathOf("commit", () => Promise.resolve(2)))).toBe(1);
  expect(cache.staleReads).toBe(1);
  expect(await get("b", 3)).toBe(3);
});

test("old versions are deleted", async () => {
  for (const version of "abcdefgh") await get(version, version);
  expect(readdirSync(root).length).toBeLessThan(8);
  expect(await get("h", "again")).toBe("h");
});

test("the version follows what a module imports, but not its types", () => {
  const write = (path: string, text: string) => writeFileSync(join(root, path), text);
  const version = () => codeVersion([pathToFileURL(join(root, "main.ts"))]);
  mkdirSync(join(root, "deep"));
  write("main.ts", 'import type { T } from "./types.js";\nimport {\n  a,\n} from "./deep/a.js";\n');
  write("deep/a.ts", 'export { a } from "../b.js";\n');
  write("b.ts", "export const a = 1;\n");
  const first = version();
  write("types.ts", "export type T = 1;\n");
  expect(version()).toBe(first);
  write("b.ts", "export const a = 2;\n");
  expect(version()).not.toBe(first);
});

test("a stored table answers as the table did, and is read only for a new key", () => {
  const table = new FactTable();
  const facts = ["a", "b"].map((key) => ({ key, value: "v", count: 2, line: 3 }));
  table.add("a.c", { lines: 3, conditions: 0, unparsed: 0, facts });
  const path = join(root, "commit");
  writeValue(path, { table: table.share(), gitattributes: new Map() });
  const ask = (key: string) => withRepository(path, ({ knowledge }) => knowledge.lookup(key));

  expect([ask("a"), ask("b")]).toEqual([table.lookup("a"), table.lookup("b")]);
  rmSync(path);
  expect(ask("a")).toMatchObject([{ value: "v", count: 2, example: { path: "a.c", line: 3 } }]);
  expect(() => ask("c")).toThrow("ENOENT");
});
