import { existsSync } from "node:fs";
import { join } from "node:path";
import { readConfig } from "../jobs/config.js";
import { isBackup, restoreBackup, writeBackup } from "../store/backup.js";
import { openDatabase } from "../store/database.js";
import { readEnvironment } from "./service.js";
import { checkOutputPath } from "./writing.js";

export async function backUp(path: string): Promise<void> {
  const config = readConfig(readEnvironment());
  // Opening would make a new one, and its backup would replace a good file with an empty one.
  if (!config.databaseUrl && !existsSync(join(config.dataDirectory, "database"))) {
    throw new Error(`there is no database in ${config.dataDirectory}: set IFFY_DATA_DIR or DATABASE_URL`);
  }
  checkOutputPath(path, "a backup", () => isBackup(path));
  // Not migrated, so that a backup made just before an upgrade still suits the old version.
  const database = await openDatabase(config, 0);
  await writeBackup(database, path).finally(() => database.close());
  console.log(`Wrote ${path}.`);
}

export async function restore(path: string): Promise<void> {
  const config = readConfig(readEnvironment());
  await restoreBackup(config, path);
  console.log(`Restored ${path} into ${config.databaseUrl ? "Postgres" : config.dataDirectory}.`);
}
