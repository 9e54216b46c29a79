import { describe, expect, test } from "@jest/globals";
import { faults, lineOf, placesOf, source } from "../reviewing.js";
import { faulty, install } from "./app.js";

describe("files as people save them", () => {
  const text = source("k > 0", "!fl > 4");
  const repair = (before) => before.replace("!fl > 4", "!(fl > 4)");

  test.each([
    ["CRLF", "a.c", text.replaceAll("\n", "\r\n")],
    ["a BOM", "a.c", `\uFEFF${text}`],
    ["tabs", "a.c", text.replaceAll("  ", "\t")],
    ["no final newline", "a.c", text.trimEnd()],
    ["CJK on the line", "a.c", text.replace("  if (!fl", "  /* 标志😀 */ if (!fl")],
    ["backticks on the line", "a.c", text.replace("> 4)", "> 4) // ```` <b>")],
    ["an odd name", "dossier été/a b#1%.CPP", text],
  ])("%s: the suggestion changes only the fault", async (_, path, content) => {
    const { repo, open, settled } = await install();
    const pull = await open({ [path]: content });
    expect(placesOf(pull)).toEqual([`${path}:${lineOf(1)}`]);
    await settled(pull.applySuggestion(pull.comments[0]));
    expect(String(await repo.read(path, pull.head))).toBe(repair(content));
  });

  test("Latin-1: the fix is shown, but not as a suggestion, and old faults stay old", async () => {
    const latin1 = (content) => Buffer.from(`/* café */\n${content}`, "latin1");
    const { open } = await install({ "a.c": latin1(source("!count > 5", "k > 0")) });
    const pull = await open({ "a.c": latin1(source("!count  > 5", "!fl > 4")) });
    expect(placesOf(pull)).toEqual([`a.c:${lineOf(1) + 1}`]);
    expect(pull.comments[0].body).toContain("```cpp\n  if (!(fl > 4))\n```");
  });

  test("a condition over several lines, with CRLF", async () => {
    const { repo, open, settled } = await install();
    const content = source("k > 0 &&\n      !fl >\n      4").replaceAll("\n", "\r\n");
    const pull = await open({ "a.c": content });
    await settled(pull.applySuggestion(pull.comments[0]));
    const fixed = (await repo.read("a.c", pull.head))!;
    expect(fixed.replace(/!\(fl >\s+4\)/, "FIX")).toBe(content.replace(/!fl >\s+4/, "FIX"));
  });

  test("a condition that reaches out of the hunk", async () => {
    const long = (end) => source(`!fl${"\n      /* more */".repeat(8)}\n      ${end}`);
    const pull = await (await install({ "a.c": long("&& k") })).open({ "a.c": long("> 4") });
    expect(pull.comments).toMatchObject([{ line: 12, body: expect.not.stringContaining("```suggestion") }]);
  });

  test("what cannot be read is named with its cause, and the rest is reviewed", async () => {
    const pull = await (
      await install()
    ).open({
      ...faulty,
      "binary.c": Buffer.from([0, 1, 2, 10]),
      "large.c": `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 12\n`,
      "mac.c": `// note\n${text}`.replaceAll("\n", "\r"),
      "link.h": { symlink: "a.c" },
      module: { submodule: "1".repeat(40) },
      "module.cpp": { submodule: "2".repeat(40) },
    });
    expect(placesOf(pull)).toEqual(["a.c:3"]);
    for (const entry of [
      /`binary.c`: binary/,
      /`large.c`: .*LFS/,
      /`mac.c`: its lines end in CR alone/,
      /`link.h`: symbolic link/,
      /`module`: submodule/,
      /`module.cpp`: submodule/,
    ]) {
      expect(pull.checkRun.output.text).toMatch(entry);
    }
  });
});

describe("large pull requests", () => {
  test("a change too large for a patch is reviewed in the check run", async () => {
    const padding = Array.from({ length: 21_000 }, (_, index) => `/* ${String(index).padEnd(110)} */\n`).join("");
    const { open } = await install(faulty);
    const pull = await open({ "a.c": source("!count > 5", "!fl > 4") + padding });
    expect(pull.reviews).toEqual([]);
    expect(pull.checkRun.annotations).toMatchObject([{ path: "a.c", start_line: lineOf(1) }]);
    expect(pull.checkRun.output.summary).toContain("GitHub shows no diff");
  });

  test("a file or a condition past a limit is named, and the rest is reviewed", async () => {
    const pull = await (
      await install()
    ).open({
      "a.c": source("!count > 5", `${"(".repeat(300)}k${")".repeat(300)}`, `${"k + ".repeat(3000)}k`),
      "huge.c": Buffer.alloc(16 * 2 ** 20 + 1, `${" ".repeat(4095)}\n`),
    });
    expect(placesOf(pull)).toEqual(["a.c:3"]);
    for (const entry of [
      /`huge.c`: larger than 16 MiB/,
      /a.c:10`.*: a condition .*200/,
      /a.c:17`.*: a condition .*4,?000/,
    ])
      expect(pull.checkRun.output.text).toMatch(entry);
  });

  test("past 3,000 files it says how many were left out", async () => {
    const notes = Object.fromEntries(Array.from({ length: 3004 }, (_, index) => [`notes/${index}.txt`, "x\n"]));
    const pull = await (await install()).open({ ...faulty, ...notes });
    expect(pull.comments).toHaveLength(1);
    expect(pull.checkRun.output.title).toBe("1 finding, 5 files left out");
  });

  test("more findings than a check run can hold", async () => {
    const pull = await (await install()).open({ "a.c": source(...faults(1100)) });
    expect(pull.checkRun.annotations).toHaveLength(50);
    expect(pull.checkRun.output.title).toBe("1,100 findings");
    expect(pull.checkRun.output.text).toMatch(/\n- and \d+ more$/);
    expect(pull.checkRun.output.summary).toContain("The 100 least confident findings could not be listed.");
  });

  test("hundreds of files come from the tarball, and those that it leaves out one by one", async () => {
    const { github, open } = await install({ ".gitattributes": "a.c export-ignore\n" });
    const many = Object.fromEntries(Array.from({ length: 210 }, (_, index) => [`${index}.c`, source(`k > ${index}`)]));
    const before = github.calls("git/get-blob");
    const pull = await open({ ...many, ...faulty, "z.c": source("!fl > 4") });
    expect(placesOf(pull).sort()).toEqual(["a.c:3", "z.c:3"]);
    expect(pull.checkRun.output.summary).toContain("212 C or C++ files");
    expect(github.calls("git/get-blob") - before).toBe(1);
  });
});
