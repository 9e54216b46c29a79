import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { FAULTY, faulty, Sandbox } from "./sandbox.js";

const UNSIGNED = "unsigned length(void);\n";
/** Of the same size. */
const SIGNED = "int      length(void);\n";
const USE = '#include "api.h"\nint use(void) {\n  if (length() < 0) return 1;\n  return 0;\n}\n';

test("a model carries what one project declares to the review of another", () => {
  const sandbox = new Sandbox({ "library/api.h": UNSIGNED, "plugin/use.c": USE });
  expect(sandbox.places("check plugin")).toEqual([]);
  expect(sandbox.iffy("train library --out team.iffy").stdout).toMatch(/^Learnt 0 conditions in 1 distinct file /);
  expect(sandbox.places("check plugin --model team.iffy")).toEqual(["plugin/use.c:3"]);
});

test("the cache sees an edit that keeps a file's size and time, and damage to it changes no finding", () => {
  const sandbox = Sandbox.repository({ "api.h": UNSIGNED, "use.c": USE, "long.c": "\n".repeat(10_000) });
  const writeHeader = (text: string) => fs.utimesSync(sandbox.write({ "api.h": text }).path("api.h"), 1, 1);
  writeHeader(UNSIGNED);
  expect(sandbox.places("check use.c")).toEqual(["use.c:3"]);
  writeHeader(SIGNED);
  expect(sandbox.places("check use.c")).toEqual([]);

  writeHeader(UNSIGNED);
  const caches = fs.readdirSync(sandbox.cache).map((name) => join(sandbox.cache, name));
  expect(caches.map((path) => fs.statSync(path).mode & 0o777)).toEqual([0o600]);
  const bytes = fs.readFileSync(caches[0]!);
  fs.writeFileSync(caches[0]!, bytes.fill(32, bytes.indexOf("unsigned"), bytes.indexOf(" length(")));
  expect(sandbox.places("check use.c")).toEqual(["use.c:3"]);
});

test("threads give the model and the findings that one thread gives", () => {
  const comment = `/*${" ".repeat(2 ** 20)}*/`;
  const large = Array.from({ length: 10 }, (_, n) => [`large${n}.c`, faulty(`n${n}`) + comment]);
  const sandbox = new Sandbox({ "api.h": UNSIGNED, "use.c": USE, ...Object.fromEntries(large) });
  const [one, two] = [1, 2].map((threads) => {
    sandbox.iffy(`train . --out team.iffy --threads ${threads}`);
    return { model: sandbox.read("team.iffy"), ...sandbox.json(`check --no-cache --threads ${threads}`) };
  });
  expect(one.findings).toHaveLength(11);
  expect(two).toEqual(one);
});

test("`explain` shows a condition's pattern, its counts and the nearest common pattern", () => {
  const { conditions } = new Sandbox({ "a.c": FAULTY }).json("explain a.c:2:7");
  expect(conditions).toMatchObject([{ condition: "!count > 5", blocks: [{ pattern: "N < !a", count: 0 }] }]);
  expect(conditions[0].nearest.count).toBeGreaterThan(1000);
});
