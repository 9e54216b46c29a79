/** Empty stores for one test file: embedded, unless TEST_DATABASE_URL and TEST_REDIS_URL name servers. */
import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import pg from "pg";

export type Stores = Awaited<ReturnType<typeof createStores>>;

export async function createStores(
  { TEST_DATABASE_URL, TEST_REDIS_URL }: Record<string, string | undefined> = process.env,
) {
  const name = `iffy_test_${randomBytes(6).toString("hex")}`;
  const dataDirectory = await mkdtemp(join(tmpdir(), name));
  const databaseUrl = TEST_DATABASE_URL && Object.assign(new URL(TEST_DATABASE_URL), { pathname: name }).href;

  async function administer(sql: string) {
    if (!TEST_DATABASE_URL) return;
    const client = new pg.Client(TEST_DATABASE_URL);
    await client.connect();
    await client.query(sql).finally(() => client.end());
  }

  async function emptyRedis() {
    if (!TEST_REDIS_URL) return;
    const redis = new Redis(TEST_REDIS_URL);
    const keys = await redis.keys(`${name}:*`);
    if (keys.length > 0) await redis.del(keys);
    await redis.quit();
  }

  await administer(`CREATE DATABASE ${name}`);
  return {
    env: {
      IFFY_DATA_DIR: dataDirectory,
      DATABASE_URL: databaseUrl,
      REDIS_URL: TEST_REDIS_URL,
      IFFY_REDIS_PREFIX: name,
    },
    /** For `openDatabase`. */
    where: { databaseUrl, dataDirectory },
    emptyRedis,
    async remove() {
      await emptyRedis();
      await administer(`DROP DATABASE ${name} WITH (FORCE)`);
      await rm(dataDirectory, { recursive: true, force: true });
    },
  };
}
