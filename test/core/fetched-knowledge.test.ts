import { expect, test } from "@jest/globals";
import { withFetchedKnowledge } from "../../src/core/knowledge/knowledge.js";

/** Each key names the next, as a macro names another. */
const fetch = (keys) => new Map(keys.map((key) => [key, key.length < 5 ? [{ value: `${key}+` }] : []]));

test.each([
  ["without", undefined, 6],
  ["with", fetch, 2],
])("work gets the same answer %s a fetch that it can wait for", async (_, fetchNow, expectedRuns) => {
  let runs = 0;
  const work = (knowledge) => {
    runs++;
    for (let index = 0; index < 100; index++) knowledge.lookup(`other${index}`);
    let key = "a";
    for (let next; (next = knowledge.lookup(key)[0]);) key = next.value;
    return key;
  };
  expect(await withFetchedKnowledge(fetch, work, fetchNow)).toBe("a++++");
  expect(runs).toBe(expectedRuns);
});
