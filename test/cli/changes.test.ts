import { expect, test } from "@jest/globals";
import { CLEAN, faulty, Sandbox } from "./sandbox.js";

test("--diff reviews commits since the merge base, staged, unstaged and new files, and no old fault", () => {
  const sandbox = Sandbox.repository({ "old.c": faulty("old"), "on-main.c": faulty("main"), "un staged é.c": CLEAN });
  sandbox.git("checkout", "--quiet", "-b", "topic");
  sandbox.git("checkout", "--quiet", "main");
  sandbox.commit({ "on-main.c": CLEAN });
  sandbox.git("checkout", "--quiet", "topic");
  sandbox.commit({ "old.c": faulty("old") + faulty("committed") });
  sandbox.write({ "staged.c": faulty("staged") }).git("add", "staged.c");
  sandbox.write({ "un staged é.c": CLEAN + faulty("unstaged"), "untracked.c": faulty("untracked") });
  for (const setting of ["diff.noprefix", "diff.mnemonicPrefix", "color.ui"]) sandbox.git("config", setting, "true");
  expect(sandbox.places("check --diff main")).toEqual(["old.c:6", "staged.c:2", "un staged é.c:6", "untracked.c:2"]);
});

test("--diff does not blame a renamed file, a re-indented fault or one that moved to another file", () => {
  const sandbox = Sandbox.repository({ "a.c": faulty("a"), "b.c": faulty("b"), "c.c": CLEAN + faulty("c") });
  sandbox.git("mv", "a.c", "renamed.c");
  sandbox.write({ "b.c": faulty("b").replace("  if", "    if"), "c.c": CLEAN, "new.c": faulty("c") + faulty("d") });
  expect(sandbox.places("check --diff HEAD")).toEqual(["new.c:6"]);
});

test("--staged reviews the index, whatever the work tree holds", () => {
  const sandbox = Sandbox.repository({ "a.c": faulty("old"), "b.c": CLEAN });
  sandbox.write({ "a.c": faulty("old") + faulty("staged") }).git("add", "a.c");
  sandbox.write({ "a.c": CLEAN, "b.c": faulty("unstaged"), "c.c": faulty("untracked") });
  const { stdout, status } = sandbox.iffy("check --staged");
  expect(status).toBe(1);
  expect(stdout.match(/^\S+:\d+/gm)).toEqual(["a.c:6:7"]);
  expect(stdout).toContain("6 |   if (!staged > 5)");
});

test.each([
  [".github/iffy.yml", "ignore: [a.c]\n"],
  [".gitattributes", "a.c linguist-vendored\n"],
])("--staged goes by the %s in the index", (path, text) => {
  const sandbox = Sandbox.repository({ "a.c": CLEAN, [path]: "\n" });
  sandbox.write({ "a.c": faulty("staged"), [path]: text }).git("add", "a.c");
  expect(sandbox.places("check --staged")).toEqual(["a.c:2"]);
  sandbox.git("add", path);
  expect(sandbox.places("check --staged")).toEqual([]);
});

test("--staged works before the first commit", () => {
  const sandbox = new Sandbox({ "a.c": faulty("a") });
  sandbox.git("init", "--quiet");
  sandbox.git("add", "a.c");
  expect(sandbox.places("check --staged")).toEqual(["a.c:2"]);
});

test("--diff outside a repository is an error", () => {
  const { status, stderr } = new Sandbox({ "a.c": CLEAN }).iffy("check --diff main");
  expect({ status, stderr }).toEqual({ status: 2, stderr: "iffy: --diff: . is not in a git repository\n" });
});

test("--diff reviews a condition that only lost a line", () => {
  const before = "int f(int x, int y) {\n  if (x != 1 ||\n      y > 3 &&\n      x != 2)\n    return 1;\n}\n";
  const sandbox = Sandbox.repository({
    "a.c": before,
    "b.c": `int gone;\n${faulty("b").replace("{\n", "{\n  go();\n")}`,
  });
  sandbox.write({ "a.c": before.replace("      y > 3 &&\n", ""), "b.c": faulty("b") });
  expect(sandbox.places("check --diff HEAD")).toEqual(["a.c:2"]);
});
