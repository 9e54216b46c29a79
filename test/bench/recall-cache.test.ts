import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { codeVersion, VersionedCache } from "../../bench/recall/cache.js";

let root = "";
beforeEach(() => void (root = mkdtempSync(join(tmpdir(), "iffy-"))));
afterEach(() => rmSync(root, { recursive: true }));

function get(version: string, computed: unknown, allowsStale = false) {
  return new VersionedCache(root, version, allowsStale).get("commit", () => Promise.resolve(computed));
}

test("a value is computed once for each version", async () => {
  expect([await get("a", 1), await get("a", 2), await get("b", 3), await get("a", 4)]).toEqual([1, 1, 3, 1]);
});

test("a stale value is counted, and never stored as the new version's", async () => {
  await get("a", 1);
  const cache = new VersionedCache(root, "b", true);
  expect(await cache.get("commit", () => Promise.resolve(2))).toBe(1);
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
