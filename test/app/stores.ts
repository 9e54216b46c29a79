/** Empty stores for one test file: embedded, unless TEST_DATABASE_URL and TEST_REDIS_URL name servers. */
import { createHash, randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { cp, mkdtemp, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import pg from "pg";
import { packagePath } from "../../src/runtime/package.js";
import { embeddedPools } from "../../src/store/embedded.js";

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
  if (!databaseUrl) await cp(await embeddedTemplate(), dataDirectory, { recursive: true });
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
    async remove(this: void) {
      await emptyRedis();
      await administer(`DROP DATABASE ${name} WITH (FORCE)`);
      await rm(dataDirectory, { recursive: true, force: true });
    },
  };
}

/** Making an embedded database takes seconds, so test files copy one. It is not migrated. */
async function embeddedTemplate() {
  const version = createHash("sha1")
    .update(readFileSync(packagePath("package-lock.json")))
    .digest("hex");
  const template = join(tmpdir(), `iffy_template_${process.getuid?.()}_${version}`);
  if (existsSync(template)) return template;
  const draft = await mkdtemp(`${template}_`);
  await (await embeddedPools(draft)).close();
  // Another test file may have been quicker.
  await rename(draft, template).catch(() => rm(draft, { recursive: true }));
  return template;
}
