/** Headless Chromium: the one that CHROMIUM names, or the first on PATH. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser, type Page } from "playwright-core";

const names = ["chromium", "chromium-browser", "google-chrome"];

export function launchChromium(): Promise<Browser> {
  const candidates = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error("These tests need Chromium: install it, or set CHROMIUM to its path.");
  // No name resolves, so the browser reaches only the servers that a test has started.
  const args = ["--disable-quic", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return chromium.launch({ executablePath, args });
}

/** From iffy's invitation, through the fake GitHub's page, and back. */
export async function signInAs(page: Page, login: string): Promise<void> {
  await page.getByRole("link", { name: "Sign in with GitHub" }).click();
  await page.getByLabel("login").fill(login);
  await page.getByRole("button", { name: "Sign in to GitHub" }).click();
  await page.getByRole("button", { name: "Sign out" }).waitFor();
  await page.waitForLoadState();
}
