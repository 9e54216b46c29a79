import { describe, expect, test } from "@jest/globals";
import { lineOf, placesOf, source } from "../reviewing.js";
import { install, settings } from "./app.js";

const before = { "a.c": source("count > 0", "k == 0", "(fl & 1) || (fl & 2)", "k > 3") };
const after = { "a.c": source("count >= 0", "!k", "fl & 3", "is_large(k)") };

describe("rewritten conditions", () => {
  test("are listed in the check run, and get no comment unless a refactoring is claimed", async () => {
    const pull = await (await install(before)).open(after, { title: "Accept an empty list" });
    expect(pull.comments).toEqual([]);
    expect(pull.checkRun.conclusion).toBe("success");
    expect(pull.checkRun.output.text.replace(/\[`(.*?)`\]\(.*?\)/g, "$1").split("\n")).toEqual([
      "### Rewritten conditions",
      "",
      "- a.c:3 `count >= 0`: **now differs when `count == 0`**",
      "- a.c:24 `is_large(k)`: iffy cannot tell whether it behaves the same",
      "- a.c:10 `!k`: same behaviour",
      "- a.c:17 `fl & 3`: same behaviour",
    ]);
  });

  test("get a comment with the input once the title makes that claim, until they are repaired", async () => {
    const { open, settled } = await install(before);
    const pull = await open(after);
    await settled(pull.edit({ title: "Refactor the steps" }));
    expect(placesOf(pull)).toEqual([`a.c:${lineOf(0)}`]);
    expect(pull.comments[0].body).toContain("now differs when `count == 0`");
    expect(pull.comments[0].body).toContain(
      "The old code, which tested `count > 0`, then returns `0`; the new code returns `1`.",
    );

    await settled(pull.edit({ title: "Refactor all the steps" }));
    expect(pull.checkRuns).toHaveLength(2);
    await settled(pull.push({ "a.c": after["a.c"].replace(">= 0", ">= 1") }));
    expect(pull.comments[0].body).toContain("Fixed in");
  });

  test("follow a label as it comes and goes", async () => {
    const { open, settled } = await install(before);
    const pull = await open(after);
    await settled(pull.label("cleanup"));
    expect(pull.checkRun.output.title).toBe("1 finding");
    await settled(pull.unlabel("cleanup"));
    expect(pull.checkRun.output.title).toBe("No findings");
    expect(pull.comments).toHaveLength(1);
    expect(pull.comments[0].body).not.toContain("Fixed");
  });

  test("obey ignore comments, the cap and the settings", async () => {
    const title = "Clean up";
    const { open } = await install({ ...before, ...settings("maxComments: 1") });
    const ignored = await open({ "a.c": after["a.c"].replace(">= 0)", ">= 0) // iffy-ignore") }, { title });
    expect(ignored.checkRun.output.title).toBe("No findings, 1 silenced");
    const capped = await open({ "a.c": source("count > 1", "k == 1") }, { title });
    expect([capped.checkRun.output.title, capped.comments.length]).toEqual(["2 findings", 1]);

    const off = await install({ ...before, ...settings("rules: { behaviour-change: off }") });
    expect((await off.open(after, { title })).checkRun.output.text).toBeFalsy();
  });
});
