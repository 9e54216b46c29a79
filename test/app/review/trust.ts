import { describe, expect, test } from "@jest/globals";
import { source } from "../reviewing.js";
import { faulty, install } from "./app.js";

describe("trust", () => {
  test("a marker that someone else wrote hides nothing", async () => {
    const { open, settled } = await install();
    const { body } = (await open(faulty)).comments[0];
    const pull = await open({ "a.c": source("k > 0") });
    await pull.comment("outsider", { path: "a.c", line: 3, body });
    await settled(pull.push(faulty));
    expect(pull.comments.map((comment) => comment.user.login === "outsider")).toEqual([true, false]);
  });

  test("nor does a marker in quoted code", async () => {
    const { open, settled } = await install();
    const marker = (await open(faulty)).comments[0].body.split("\n")[0];
    const quoting = { "b.cpp": source(`!size(R"(\n${marker}\n)") > 4`) };
    const pull = await open(quoting);
    await settled(pull.push(faulty));
    expect(pull.comments.map((comment) => comment.path)).toEqual(["b.cpp", "a.c"]);
  });

  test("code and paths stay text", async () => {
    const markup = "`` @everyone <img src=x> [a](b) #1 ```";
    const path = `${markup}\n# x.c`;
    const pull = await (
      await install()
    ).open({
      [path]: source(`!size("${markup}") > 5`),
      [`third_party/${path}`]: source("k > 0"),
    });
    for (const text of [pull.comments[0].body, pull.checkRun.output.text]) {
      expect(text).toContain("@everyone");
      const outsideCode = text.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/gs, "");
      expect(outsideCode).not.toMatch(/@everyone|<img|\[a\]|#1|# x|`/);
    }
  });

  test("a private organisation's settings reach private repositories only", async () => {
    const { github, owner, repo, open, settled } = await install({}, { private: true });
    await settled(
      github.createRepository(`${owner}/.github`, { private: true, files: { ".github/iffy.yml": "codename: 1" } }),
    );
    expect((await open(faulty)).checkRun.output.summary).toContain("codename");

    await github.webhooks.silently(() => repo.setPrivate(false));
    expect(JSON.stringify((await open(faulty)).checkRun.output)).not.toContain("codename");
  });

  test("source never reaches the log", async () => {
    const { app, github, open } = await install();
    github.faults.next("pulls/create-review", "server-error", 1000);
    await open({ "a.c": source("!confidential > 5") });
    expect(JSON.stringify(app.logs)).not.toContain("confidential");
  });
});
