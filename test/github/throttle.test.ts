import { afterEach, beforeEach, expect, jest, test } from "@jest/globals";
import { Throttle } from "../../src/github/throttle.js";

beforeEach(() => void jest.useFakeTimers({ now: new Date("2030-01-01T00:00:00Z") }));
afterEach(() => void jest.useRealTimers());

test.each([
  ["retry-after", { "retry-after": "7" }, 7000],
  [
    "the reset, by GitHub's clock",
    { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "90", date: new Date(60_000).toUTCString() },
    30_000,
  ],
  ["a minute, if no time is named", {}, 60_000],
])("calls are refused until %s", async (_, headers, waitMs) => {
  const throttle = new Throttle(1000, 60_000);
  expect(throttle.limited(headers).retryAfterMs).toBe(waitMs);
  jest.advanceTimersByTime(waitMs - 1);
  await expect(throttle.admit(false)).rejects.toMatchObject({ retryAfterMs: 1 });
  jest.advanceTimersByTime(1);
  await expect(throttle.admit(false)).resolves.toBeUndefined();
});

test("the wait doubles while the limit keeps coming back, and no longer once a call succeeds", () => {
  const throttle = new Throttle(1000, 60_000);
  const waitOut = () => {
    const { retryAfterMs } = throttle.limited({});
    jest.advanceTimersByTime(retryAfterMs);
    return retryAfterMs;
  };
  expect([waitOut(), waitOut(), waitOut()]).toEqual([60_000, 120_000, 240_000]);
  throttle.succeeded();
  expect(waitOut()).toBe(60_000);
});

test("only so many reviews start as can write without being sent back", () => {
  const throttle = new Throttle(1000, 60_000);
  const turns = Array.from({ length: 10 }, () => throttle.takeTurn()).filter(Boolean);
  expect(turns).toHaveLength(6);
  turns[0]();
  expect(throttle.takeTurn()).toBeDefined();
});
