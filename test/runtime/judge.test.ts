import { fileURLToPath } from "node:url";
import { afterEach, expect, test } from "@jest/globals";
import { noHeuristics } from "../../src/core/heuristics/heuristics.js";
import { defaultSettings } from "../../src/core/settings.js";
import { Judge } from "../../src/runtime/judge.js";

const threadFile = fileURLToPath(new URL("judge-fixture.mjs", import.meta.url));
const nothing = async () => new Map();
let judge: Judge;
afterEach(() => judge.close());

function review(paths: string[], options = {}, fetchTallies = nothing) {
  judge = new Judge({ threadFile, onFailure() {}, ...options });
  const bytes = Buffer.from("int f(int count) { if (!count > 5 || !lookUp(LIMIT)) return 1; return 0; }\n");
  const change = {
    files: paths.map((path) => ({ path, bytes })),
    exclusions: { gitattributes: new Map(), ignore: [] },
    settings: defaultSettings,
    heuristics: noHeuristics,
  };
  return judge.review(change, fetchTallies);
}

test("files that crash the engine are named, and the rest are reviewed", async () => {
  const { findings, skipped } = await review(["a.c", "crash.h", "b.c", "c.c", "crash.c"]);
  expect(findings.map(({ path }) => path)).toEqual(["a.c", "b.c", "c.c"]);
  expect(skipped.map(({ path }) => path)).toEqual(["crash.h", "crash.c"]);
});

test("a file that hangs the engine is stopped and named", async () => {
  const { skipped } = await review(["hang.c"], { patienceMs: 500 });
  expect(skipped).toEqual([{ path: "hang.c", reason: "iffy failed on it, or ran out of time" }]);
});

test("no file is blamed when the database fails", async () => {
  const failure = new Error("connection lost");
  await expect(review(["a.c"], {}, () => Promise.reject(failure))).rejects.toBe(failure);
});

test("nor when the engine cannot start", async () => {
  await expect(review(["a.c"], { threadFile: `${threadFile}.missing` })).rejects.toMatchObject({
    code: "MODULE_NOT_FOUND",
  });
});
