/** Keeps the App's secrets in a file that only its owner can read. */

import { randomUUID } from "node:crypto";
import { link, mkdir, rm, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { credentialsPath, readSavedCredentials, type Credentials } from "../../jobs/config.js";

/** The file appears whole or not at all, and never replaces another App's. */
export function saveCredentials(dataDirectory: string, credentials: Credentials): Promise<void> {
  const text = `${JSON.stringify(credentials, undefined, 2)}\n`;
  return withDraft(dataDirectory, text, (draft) => link(draft, credentialsPath(dataDirectory)));
}

/** Throws if saving would. GitHub tells the secrets only once, so this is found out before it is asked. */
export function rehearseSaving(dataDirectory: string): Promise<void> {
  return withDraft(dataDirectory, "{}\n", (draft) => link(draft, `${draft}.link`).then(() => rm(`${draft}.link`)));
}

/** Notices a set-up by another process. It looks each second, because shared volumes send no events. */
export function watchCredentials(
  dataDirectory: string,
  onSaved: (credentials: Credentials) => Promise<void>,
  { log, stopping }: { log: Logger; stopping: AbortSignal },
): void {
  async function watch(): Promise<void> {
    let credentials;
    while (!(credentials = readSavedCredentials(dataDirectory))) await sleep(1000, undefined, { signal: stopping });
    await onSaved(credentials);
  }
  watch().catch(
    (error: unknown) => stopping.aborted || log.error({ err: error }, "the saved credentials cannot be used"),
  );
}

async function withDraft(directory: string, text: string, use: (path: string) => Promise<void>): Promise<void> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  const draft = `${credentialsPath(directory)}.${randomUUID()}`;
  try {
    await writeFile(draft, text, { mode: 0o600, flag: "wx", flush: true });
    await use(draft);
  } finally {
    await rm(draft, { force: true });
  }
}
