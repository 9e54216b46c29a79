import { readConfig } from "../jobs/config.js";
import { readEnvironment, runUntilStopped } from "./service.js";

export async function run({ port }: { port?: string }): Promise<void> {
  const config = readConfig({ ...readEnvironment(), PORT: port });
  if (!config.databaseUrl) {
    throw new Error("a worker needs DATABASE_URL: the embedded database serves one process, which is `iffy serve`");
  }
  await runUntilStopped({ config, serves: port ? "health" : "nothing", workers: true });
}
