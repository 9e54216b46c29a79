import { describe, expect, test } from "@jest/globals";
import { fetchTallies } from "../../../src/store/knowledge.js";
import { install } from "./app.js";

const caller = (name, condition) => `int ${name}(void *dev)\n{\n  if (${condition})\n    return -1;\n  return 0;\n}\n`;
const callers = (condition, folder = "lib") =>
  Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`${folder}/${n}.c`, caller(`use${n}`, condition)]));
const departing = { "new.c": caller("start", "!attach(dev)") };

describe("conventions", () => {
  test("a comment gives the count, and a link to a typical use", async () => {
    const { repo, open } = await install(callers("attach(dev) < 0"));
    const [{ body }] = (await open(departing)).comments;
    expect(body).toMatch(/ 8 of 9 places/);
    expect(body).toContain(`/${repo.fullName}/blob/${repo.head()}/lib/0.c#L3)`);
  });

  test("a private neighbour teaches a private repository without being named, and a public one nothing", async () => {
    const { github, owner, repo, open, settled } = await install({}, { private: true });
    const files = callers("attach(dev) < 0", "secret");
    await settled(github.createRepository(`${owner}/secret`, { private: true, files }));
    expect((await open(departing)).comments).toHaveLength(1);

    await github.webhooks.silently(() => repo.setPrivate(false));
    expect((await open(departing)).checkRun.output.title).toBe("No findings");
    const posted = github.posted.filter(({ repository }) => repository === repo).map(({ body }) => body);
    expect(JSON.stringify(posted)).not.toMatch(/secret|typical use/);
  });

  test("a constant that only a neighbour uses is not quoted", async () => {
    const { github, owner, open, settled } = await install({}, { private: true });
    const files = callers("attach(dev) == CODENAME_INVALID");
    await settled(github.createRepository(`${owner}/secret`, { private: true, files }));
    const [{ body }] = (await open(departing)).comments;
    expect(body).toMatch(/ 8 of 9 places/);
    expect(body).not.toContain("CODENAME");
  });

  test("a repository that turns public during its review gets nothing that a private one taught", async () => {
    const { github, owner, repo, open, settled } = await install({}, { private: true });
    await settled(github.createRepository(`${owner}/secret`, { private: true, files: callers("attach(dev) < 0") }));
    github.faults.after("pulls/list-files", () => github.webhooks.silently(() => repo.setPrivate(false)));
    expect((await open(departing)).checkRuns).toMatchObject([{ output: { title: "No findings" } }]);
  });

  test("a name that the organisation defines in a great many ways is not fetched from it", async () => {
    const structs = (count, field) =>
      Array.from({ length: count }, (_, n) => `struct ${field}${n} { int ${field}; };\n`).join("");
    const { app, github, owner, repo, installation, settled } = await install({ "a.h": structs(2, "data") });
    await settled(
      github.createRepository(`${owner}/other`, { files: { "b.h": structs(101, "data") + structs(100, "size") } }),
    );
    const place = { id: repo.id, installationId: installation.id, isPrivate: false };
    const found = await fetchTallies(app.database, place, ["field:data", "field:size"]);
    expect(found.get("field:data").map(({ scope }) => scope)).toEqual(["repository", "repository"]);
    expect(found.get("field:size")).toHaveLength(100);
  });

  test("a pull request that replaces a convention is not held to it", async () => {
    const { open } = await install(callers("attach(dev) < 0"));
    expect((await open(callers("!attach(dev)"))).checkRun.output.title).toBe("No findings");
    expect((await open({ "lib/3.c": caller("use3", "!attach(dev)") })).comments[0].body).toMatch(/ 7 of 8 places/);
  });

  test("a function returns what the pull request makes it return", async () => {
    const returning = (value) => ({
      "ready.c": `int ready(void *dev)\n{\n  if (dev)\n    return ${value};\n  return 0;\n}\n`,
    });
    const testing = { "new.c": caller("start", "ready(dev) < 0") };
    const { open } = await install(returning(1));
    expect((await open(testing)).comments).toHaveLength(1);
    expect((await open({ ...testing, ...returning(-1) })).checkRun.output.title).toBe("No findings");
  });
});
