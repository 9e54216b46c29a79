import { expect, test } from "@jest/globals";
import { heuristicsAsYaml } from "../../src/core/heuristics/export.js";
import { heuristicsFor } from "../../src/core/heuristics/lessons.js";
import { refine } from "../../src/core/heuristics/refine.js";
import { source } from "../app/reviewing.js";
import { Sandbox } from "../cli/sandbox.js";

test("iffy check honours written entries, and the export of what a vote on its own finding taught", () => {
  const sandbox = new Sandbox({
    "a.c": source("!size(count) > 5", "!size(k) > 5", "!TRACE(k) > 1", "length(k + 1) == 0"),
    ".github/iffy.yml": `
allow:
  - match: TRACE($x)
flag:
  - match: length($s) == 0
    message: This walks all of $s.
    rewrite: is_empty($s)
`,
  });
  const { findings } = sandbox.json("check");
  expect(findings).toMatchObject([
    { line: 3 },
    { line: 10 },
    { rule: "custom", message: "This walks all of `k + 1`.", suggestion: "  if (is_empty(k + 1))" },
  ]);

  const { lessons } = refine(
    [],
    [{ id: 1, repository: 1, account: 1, useful: false, finding: findings[0], threshold: 0.8 }],
  );
  sandbox.write({ ".github/iffy.yml": heuristicsAsYaml(heuristicsFor(lessons, 1)) });
  expect(sandbox.places("check")).toEqual(["a.c:17"]);
});
