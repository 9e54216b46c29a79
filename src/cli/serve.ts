import { readConfig } from "../jobs/config.js";
import { readEnvironment, runUntilStopped } from "./service.js";

export async function run({ workers }: { workers: boolean }): Promise<void> {
  const config = readConfig(readEnvironment());
  if (!workers && !config.databaseUrl) {
    throw new Error("--no-workers needs DATABASE_URL: no other process could reach the embedded database");
  }
  await runUntilStopped({ config, serves: "everything", workers });
}
