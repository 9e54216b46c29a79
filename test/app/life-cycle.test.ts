import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { listRepositories } from "../../src/store/installations.js";
import { startHarness, type Harness } from "./harness.js";

let app: Harness["app"], github: Harness["github"];
beforeAll(async () => {
  ({ app, github } = await startHarness());
});
afterAll(() => app.close());

test("installing stores the repositories, although GitHub fails at first", async () => {
  await github.createRepository("acme/lib", { files: { "a.c": "int a;\n" } });
  github.faults.next("apps/get-installation", "server-error", 7);
  github.faults.next("apps/list-repos-accessible-to-installation", "secondary-limit");
  const installation = await github.install("acme");
  await app.idle();
  await app.restart();
  expect(await listRepositories(app.database, installation.id)).toMatchObject([{ owner: "acme", name: "lib" }]);
});
