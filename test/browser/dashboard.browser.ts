/** The built `iffy serve` in Chromium, from its printed link to an undo. The tests run in order, as one story. */
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, afterEach, beforeAll, expect, test } from "@jest/globals";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { runIffy, Service } from "../app/service.js";
import { createStores, type Stores } from "../app/stores.js";
import { FakeGitHub, type Repository } from "../fake-github/index.js";
import { launchChromium, signInAs } from "./chromium.js";

const markup = "<img src=x onerror=alert(1)></pre><script>alert(2)</script>";
const markupPath = `<i>"a&b"#1.c`;
const fn = (name: string, condition: string, comment = "") =>
  `int ${name}(int n, int k)\n{\n  if (${condition}) ${comment}\n    return 1;\n  return 0;\n}\n`;

let github: FakeGitHub;
let stores: Stores;
let iffy: Service;
let browser: Browser;
let page: Page;
let lib: Repository;
/** Dialogs, blocked or failed loads, and requests to anyone but iffy and GitHub. */
const surprises: string[] = [];

beforeAll(async () => {
  [github, stores, browser] = await Promise.all([FakeGitHub.start(), createStores(), launchChromium()]);
  iffy = await Service.listening("serve", { ...stores.env, GITHUB_API_URL: github.apiUrl, IFFY_POLL_SECONDS: "1" });
  page = await newPage();
  lib = await github.createRepository("acme/lib", {
    private: true,
    files: {
      "src/a.c": fn("a", "!size(n) > 1"),
      "src/b.c": fn("b", "!size(k) > 1").replaceAll("  ", "\t"),
      [markupPath]: fn("c", `!length("\`${markup}") > 7`, `/* ${markup} \u202e */`),
    },
  });
  lib.grant("reader", "read");
});
afterEach(() => {
  if (surprises.length > 0) throw new Error(surprises.splice(0).join("\n"));
});
afterAll(async () => {
  await Promise.all([browser?.close(), iffy?.stop()]);
  await Promise.all([stores.remove(), github.close()]);
});

async function newPage(options: BrowserContextOptions = {}) {
  const opened = await (await browser.newContext({ baseURL: iffy.url, ...options })).newPage();
  opened.on("dialog", (dialog) => surprises.push(`a dialog: ${dialog.message()}`));
  opened.on("console", (message) => /Content Security Policy/.test(message.text()) && surprises.push(message.text()));
  opened.on("request", (request) => {
    if (new URL(request.url()).hostname !== "127.0.0.1") surprises.push(`a request for ${request.url()}`);
  });
  return opened;
}

async function visitAs(login: string, path: string, options?: BrowserContextOptions) {
  const opened = await newPage(options);
  await opened.goto(path);
  await signInAs(opened, login);
  return opened;
}

const textOf = (shown = page) => shown.locator("main").innerText();
const entry = (path: string, shown = page) => shown.getByRole("listitem").filter({ hasText: path });

/** A click returns once the next page has begun to load, when its text and styles may still be on their way. */
async function follow(target: Locator) {
  await target.click();
  await target.page().waitForLoadState();
}

/** Jobs work behind the pages. */
function reloadUntil(pattern: RegExp) {
  return github.until(async () => pattern.test(await textOf()) || page.reload().then(() => false));
}

test("the printed link registers and installs the App, and a pull request is reviewed without a restart", async () => {
  await page.goto("/");
  expect(await textOf()).toContain("iffy is not set up yet");
  const [link] = await github.until(() => /http\S+token=\S+/.exec(iffy.output));
  await page.goto(link);
  await page.getByLabel("Organisation").fill("acme");
  await page.getByLabel("GitHub", { exact: true }).fill("github.com");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("alert").innerText()).toContain("This address cannot receive webhooks");
  await follow(page.getByRole("link", { name: "Change the answers" }));
  await page.getByLabel("GitHub", { exact: true }).fill(github.url);
  for (const name of ["Continue", "Register on GitHub", "Create GitHub App"])
    await follow(page.getByRole("button", { name }));
  await page.getByLabel("account").fill("acme");
  await follow(page.getByRole("button", { name: "Install" }));
  await page.getByLabel("login").fill("maintainer");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Overview" }).waitFor();

  const pull = await lib.openPullRequest({ files: { "src/new.c": fn("added", "!k > 50") } });
  pull.react(await github.until(() => pull.comments[0]), "maintainer", "+1");
  expect((await (await newPage()).goto(link))?.status()).toBe(404);
  const doctor = await runIffy(["doctor"], { ...stores.env, HOST: "127.0.0.1", PORT: String(iffy.port) });
  expect(doctor).toEqual({ code: 0, output: expect.stringMatching(/^(ok .*\n)+\nNo check failed.\n$/) });
});

test("the overview shows training, the audit, charts and rules", async () => {
  await reloadUntil(/Open now\s+3\s[^]*Found\s+4\s[^]*Useful\s+100%/);
  expect(await page.getByRole("row", { name: "lib" }).innerText()).toMatch(/Learnt\s+3\s+18\s+\d+\s+Done\s+3/);
  expect(await page.getByRole("row", { name: "negation-precedence" }).innerText()).toMatch(/4\s+0\s+1\s+100%/);
  expect((await page.locator(".chart .fill.accent").boundingBox())?.height).toBeGreaterThan(50);
  await page.getByText("Show as a table").first().click();
  expect(await textOf()).toContain("4 found, 0 fixed");
});

test("source text and paths are shown as text", async () => {
  await follow(page.getByRole("link", { name: "Findings" }));
  expect(await entry(markupPath).locator("pre").innerText()).toContain(`/* ${markup} <U+202E> */`);
  expect(await entry(markupPath).getByRole("link").first().getAttribute("href")).toMatch(
    /\/%3Ci%3E%22a%26b%22%231\.c#L3$/,
  );
  const injected = page.locator("main :is(img, script, i)");
  expect(await injected.count()).toBe(0);
  await follow(entry(markupPath).getByRole("heading").getByRole("link"));
  expect(await page.getByRole("heading", { level: 1 }).innerText()).toContain(markup);
  expect(await injected.count()).toBe(0);

  await follow(page.getByRole("link", { name: "Patterns" }));
  const pasted = `!f("</textarea>${markup}") > 1`;
  await page.getByLabel("Condition").fill(pasted);
  await follow(page.getByRole("button", { name: "Explain" }));
  expect(await page.getByRole("heading", { level: 2 }).innerText()).toBe(pasted);
  expect([await page.getByLabel("Condition").inputValue(), await injected.count()]).toEqual([pasted, 0]);
});

test("a tab in the code is four characters wide, whatever stands before it", async () => {
  await page.goto("/acme/findings");
  const [width, indent] = await entry("src/b.c")
    .locator(".faulty")
    .evaluate((line) => {
      const widthOf = (offset: number) => {
        const range = new Range();
        range.setStart(line.firstChild!, offset);
        range.setEnd(line.firstChild!, offset + 1);
        return range.getBoundingClientRect().width;
      };
      return [widthOf(1), widthOf(0)];
    });
  expect(indent / width).toBeCloseTo(4, 1);
});

test("findings are filtered and voted on by keyboard alone", async () => {
  await page.goto("/acme/findings");
  const focused = () => page.locator(":focus");
  async function tabTo(name: string) {
    for (let presses = 0; presses < 30; presses++) {
      await page.keyboard.press("Tab");
      if (!(await focused().ariaSnapshot()).split("\n")[0]!.includes(`"${name}"`)) continue;
      return expect(await focused().evaluate((element) => getComputedStyle(element).outlineStyle)).toBe("solid");
    }
    throw new Error(`The Tab key never reached ${name}`);
  }
  await tabTo("Skip to the content");
  await page.keyboard.press("Enter");
  await tabTo("Path contains");
  await page.keyboard.type("src/a\n");
  await page.waitForURL(/path=src/);
  expect(await textOf()).toContain("1 finding");
  await tabTo("Not useful");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Not useful", pressed: true }).waitFor();
  await page.waitForLoadState();
  expect(await entry("src/a.c").innerText()).toContain("Dismissed");
});

test("a generation shows its votes, is exported, and is undone", async () => {
  await page.goto("/acme/findings");
  await reloadUntil(/\b1 finding\b/);
  await follow(page.getByRole("link", { name: "Learnt" }));
  const generation = page.getByRole("listitem").filter({ hasText: "Generation" }).filter({ hasText: "not reported" });
  await generation.locator(".change").filter({ hasText: "not reported" }).getByText("1 vote").click();
  expect(await generation.innerText()).toMatch(/maintainer voted not useful on the dashboard\s+lib src\/a.c:3/);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Export" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("iffy.yml");
  expect(await readFile(await download.path(), "utf8")).toMatch(/^allow:[^]*names: \["size"\]$/m);

  const reader = await visitAs("reader", "/acme/learnt");
  expect(await textOf(reader)).toContain("not reported");
  expect(await reader.getByText("Undo").count()).toBe(0);
  await reader.goto("/acme/findings");
  expect(await reader.getByRole("button", { name: "useful" }).count()).toBe(0);

  await generation.getByText("Undo", { exact: true }).click();
  await generation.getByRole("button", { name: "Undo generation" }).click();
  await page.getByText("Undone by maintainer").waitFor();
  await follow(page.getByRole("link", { name: "Findings" }));
  await reloadUntil(/src\/b\.c/);
});

test("the patterns page shows blocks, counts and the nearest common pattern", async () => {
  await page.goto("/acme/patterns");
  await page.getByLabel("Condition").fill("lo < x && x < hi");
  await follow(page.getByRole("button", { name: "Explain" }));
  expect(await page.getByRole("region", { name: "Blocks" }).innerText()).toMatch(
    /lo < x\s+basic.*\s[1-9][\d,]+\s[^]*complex/,
  );
  await page.goto("/acme/patterns");
  await follow(page.getByRole("link", { name: "flags & MASK == 0" }));
  expect(await textOf()).toMatch(/Nearest common pattern\s+\(flags & MASK\) == 0 has the pattern .* seen [\d,]+ times/);
});

test("a form that another site posts is refused", async () => {
  await page.goto("/acme/findings");
  const action = iffy.url + (await entry("src/b.c").locator("form").getAttribute("action"));
  // Another port is the same site to a browser, so the cookie goes along, and only iffy's own checks stand in the way.
  const site = createServer((_, response) => {
    response.setHeader("content-type", "text/html");
    response.end(`<form method="post" action="${action}"><button name="vote" value="down">Win a prize</button></form>`);
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}`);
  await follow(page.getByRole("button"));
  site.close().closeAllConnections();
  expect(await textOf()).toContain("That form was refused");
  await page.goto("/acme/findings");
  expect(await entry("src/b.c").innerText()).toContain("Open");
});

test("a member of one organisation is kept out of another's pages", async () => {
  const finding = (await entry("src/b.c").getByRole("heading").getByRole("link").getAttribute("href"))!;
  (await github.createRepository("rival/app", { private: true, files: { "r.c": fn("r", "!n > 2") } })).grant(
    "rival-dev",
    "admin",
  );
  await github.install("rival");
  const rival = await visitAs("rival-dev", "/");
  await rival.getByRole("heading", { name: "Overview" }).waitFor();
  expect(rival.url()).toContain("/rival/overview");
  const paths = ["overview", "findings", "learnt", "learnt/export", "patterns"].map((name) => `/acme/${name}`);
  for (const path of [...paths, finding, finding.replace("acme", "rival")]) {
    expect([path, (await rival.goto(path))?.status()]).toEqual([path, 404]);
    expect(await rival.content()).not.toMatch(/acme|src\//);
  }
});

test("every page fits a phone, in light and in dark", async () => {
  const phone = await visitAs("maintainer", "/acme/findings", {
    viewport: { width: 320, height: 640 },
    isMobile: true,
    hasTouch: true,
  });
  const finding = (await entry(markupPath, phone).getByRole("heading").getByRole("link").getAttribute("href"))!;
  for (const path of [
    "/acme/overview",
    "/acme/findings",
    finding,
    "/acme/learnt",
    "/acme/patterns?condition=!a>5||b<c",
  ]) {
    await phone.goto(path);
    expect([path, await phone.evaluate(() => document.documentElement.scrollWidth)]).toEqual([path, 320]);
  }
  await phone.goto(finding);
  const mark = (await phone.locator("mark").boundingBox())!;
  expect(mark.x + mark.width).toBeLessThan(320);
  const brightness = async (colorScheme: "light" | "dark") => {
    await phone.emulateMedia({ colorScheme });
    return Number(/\d+/.exec(await phone.evaluate(() => getComputedStyle(document.body).backgroundColor)));
  };
  expect(await brightness("light")).toBeGreaterThan(200);
  expect(await brightness("dark")).toBeLessThan(50);
});

test("signing out ends the session", async () => {
  await follow(page.getByRole("button", { name: "Sign out" }));
  await page.getByRole("link", { name: "Sign in with GitHub" }).waitFor();
  expect((await page.goto("/acme/findings"))?.status()).toBe(401);
});
