/** Runs every check that the ones before it leave possible. */

import { statSync } from "node:fs";
import { credentialsPath, readConfig, type Config } from "../../jobs/config.js";
import { failure, messageOf, type Check } from "./check.js";
import { checkGitHub } from "./github.js";
import { checkStores } from "./stores.js";

export async function* diagnose(variables: Record<string, string | undefined>): AsyncGenerator<Check> {
  let config: Config;
  try {
    config = readConfig(variables);
  } catch (error) {
    yield failure("Environment", messageOf(error), "Correct it in the environment or in .env, then run this again.");
    return;
  }
  const path = credentialsPath(config.dataDirectory);
  const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? 0;
  if (process.platform !== "win32" && mode & 0o077) {
    yield failure("Credentials", `others on this machine can open ${path}`, `chmod 600 ${path}`);
  }
  if (config.credentials) yield* checkGitHub(config, config.credentials);
  else {
    const fix =
      "Start `iffy serve` and open the link that it prints, or set APP_ID, PRIVATE_KEY_PATH and WEBHOOK_SECRET.";
    yield failure("Credentials", `none in the environment or in ${path}`, fix);
  }
  yield* checkStores(config);
}
