/** What the tests of reviews share: one App for a test file, and an organisation of its own for each test. */

import { afterAll, afterEach, beforeAll } from "@jest/globals";
import { startHarness } from "./harness.js";

/** A C file with one function for each condition. Condition `index` is on line `lineOf(index)`. */
export function source(...conditions: string[]): string {
  return conditions
    .map(
      (condition, index) =>
        `int step${index}(int count, int k, int fl)\n{\n  if (${condition})\n    return 1;\n  return 0;\n}\n\n`,
    )
    .join("");
}

export const lineOf = (index: number): number => 7 * index + 3;

/** Faulty conditions that all differ. */
export const faults = (count: number, from = 0): string[] =>
  Array.from({ length: count }, (_, index) => `!count${from + index} > 5`);

export function useApp(options?: Parameters<typeof startHarness>[0]) {
  let harness: Awaited<ReturnType<typeof startHarness>>;
  let organisations = 0;
  beforeAll(async () => {
    harness = await startHarness(options);
  });
  afterEach(() => {
    harness.github.faults.clear();
    // A test sets it to turn on the waits that it scales.
    harness.app.context.github.writeGapMs = 0;
  });
  afterAll(() => harness.app.close());

  /** A repository that iffy is installed on and has learnt from. */
  async function install(files = {}, more = {}) {
    const { app, github } = harness;
    const owner = `org${++organisations}`;
    const repo = await github.createRepository(`${owner}/lib`, { files: { "README.md": "lib\n", ...files }, ...more });
    const installation = await github.install(owner);
    await app.idle();

    /** Opens a pull request and waits for its review. */
    async function open(changes, details = {}) {
      const pull = await repo.openPullRequest({ files: changes, ...details });
      await app.idle();
      return pull;
    }
    /** Waits for all that an event leads to. */
    async function settled(event: Promise<unknown>) {
      await event;
      await app.idle();
    }
    /** Takes permissions away, from tokens already issued too. */
    function restrict(permissions) {
      const tokens = [...github.tokens.values()].filter((token) => token.installation === installation);
      for (const holder of [installation, ...tokens]) holder.permissions = { ...holder.permissions, ...permissions };
    }
    return { app, github, owner, repo, installation, open, settled, restrict };
  }
  return install;
}

export const placesOf = (pull): string[] => pull.comments.map((comment) => `${comment.path}:${comment.line}`);
