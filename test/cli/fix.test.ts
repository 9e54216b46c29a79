import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { FAULTY, Sandbox } from "./sandbox.js";

const ROUNDABOUT = "int differ(unsigned a, unsigned b) {\n\t/* 漢 */ if ((a & ~b) | (~a & b)) return 1;\n}\n";

test("--fix applies a proved rewrite, leaves a bug's repair to the author, and changes no other byte", () => {
  const saved = `\uFEFF${ROUNDABOUT}${FAULTY}`.replaceAll("\n", "\r\n").trimEnd();
  const sandbox = new Sandbox({ "a.c": saved });
  const { findings, withheld } = sandbox.json("check --fix");
  expect(findings).toMatchObject([{ rule: "negation-precedence" }]);
  expect(withheld.fixed).toBe(1);
  expect(sandbox.read("a.c")).toBe(saved.replace("(a & ~b) | (~a & b)", "a != b"));
});

test("--fix leaves a file that is not UTF-8 as it is, and still reports the finding", () => {
  const saved = Buffer.from(`/* é */\n${ROUNDABOUT.replace("漢", "")}`, "latin1");
  const sandbox = new Sandbox({ "a.c": saved });
  expect(sandbox.places("check --fix")).toEqual(["a.c:3"]);
  expect(readFileSync(sandbox.path("a.c"))).toEqual(saved);
});
