/** The embedded database: PGlite in a directory that one process holds at a time. */

import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Pools } from "./database.js";
import { shareConnection } from "./embedded/connection.js";
import { lockDirectory } from "./embedded/directory-lock.js";
import { checkFreeSpace, openDurably } from "./embedded/disk.js";
import { startUpkeep } from "./embedded/upkeep.js";

export async function embeddedPools(dataDirectory: string): Promise<Pools> {
  await mkdir(dataDirectory, { recursive: true, mode: 0o700 });
  checkFreeSpace(dataDirectory);
  const unlock = await lockDirectory(dataDirectory);
  try {
    const pglite = await openDurably(join(dataDirectory, "database"));
    const pools = shareConnection(pglite, () => checkFreeSpace(dataDirectory));
    const stopUpkeep = startUpkeep((sql) => pools.inBulk(async () => (await pools.tables.query(sql)).rows));
    return {
      ...pools,
      async close() {
        await stopUpkeep();
        // Waits for its turn, so that no transaction is cut short.
        await pools.tables.query("SELECT 1").catch(() => {});
        await pglite.close().finally(unlock);
      },
    };
  } catch (error) {
    await unlock();
    throw error;
  }
}
