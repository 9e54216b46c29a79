import { fileURLToPath } from "node:url";
import { afterEach, expect, test } from "@jest/globals";
import { Learner } from "../../src/runtime/learner.js";
import { Threads } from "../../src/runtime/threads.js";

let threads: Threads;
afterEach(() => threads.close());

function learnerOf(fixture: string, failures: unknown[] = []) {
  threads = new Threads(1, fileURLToPath(new URL(fixture, import.meta.url)));
  const learner = new Learner((error) => failures.push(error), threads, 6000);
  return async (...paths: string[]) =>
    (await learner.learn(paths.map((path) => ({ path, bytes: new Uint8Array() })))).map((result) => result?.path);
}

test("a file that crashes or hangs the engine costs no other, in its own batch or the next", async () => {
  const failures = [];
  const learn = learnerOf("learner-fixture.mjs", failures);
  expect(await Promise.all([learn("a.c", "throw.c", "exit.c", "hang.c", "binary.c", "b.c"), learn("c.c")])).toEqual([
    ["a.c", undefined, undefined, undefined, undefined, "b.c"],
    ["c.c"],
  ]);
  expect(failures).toHaveLength(3);
});

test("an engine that fails without any file is not blamed on the files", async () => {
  await expect(learnerOf("../../dist/jobs/config.js")("a.c")).rejects.toHaveProperty("message");
});
