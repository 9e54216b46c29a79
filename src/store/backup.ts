/**
 * Backups that either kind of database can write and read: gzipped lines of JSON. The first line names the format and
 * the schema, and each further one is a table's name and some of its rows. The queue is left out: what it held is found
 * again on GitHub.
 */

import { closeSync, createReadStream, createWriteStream, openSync, readSync } from "node:fs";
import { readdir, rename, rm } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { constants, createGunzip, createGzip, gunzipSync } from "node:zlib";
import { z } from "zod";
import { packagePath } from "../runtime/package.js";
import { openDatabase, type Database, type Queryable, type Where } from "./database.js";

const Header = z.object({
  iffyBackup: z.literal(1),
  migrations: z.array(z.string()),
  sequences: z.record(z.string(), z.number()),
});
type Header = z.infer<typeof Header>;

const opening = '{"iffyBackup":';
const rowsPerLine = 500;

/** Of one moment, even while other processes write. */
export async function writeBackup(database: Database, path: string): Promise<void> {
  const draft = `${path}.partial`;
  try {
    await database.transaction(async (transaction) => {
      await transaction.query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY");
      const file = createWriteStream(draft, { mode: 0o600, flush: true });
      await pipeline(linesOf(transaction), createGzip({ level: 1 }), file);
    });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

async function* linesOf(transaction: Queryable): AsyncGenerator<string> {
  const migrations = await migrationsOf(transaction);
  if (migrations.length === 0) throw new Error("iffy has never run on this database, so there is nothing to back up");
  const used = await transaction.query<{ name: string; value: number }>(
    "SELECT sequencename AS name, last_value AS value FROM pg_sequences WHERE schemaname = 'public' AND last_value > 0",
  );
  const sequences = Object.fromEntries(used.map(({ name, value }) => [name, value]));
  yield `${JSON.stringify({ iffyBackup: 1, migrations, sequences } satisfies Header)}\n`;
  for (const [table, columns] of await listTables(transaction)) {
    await transaction.query(
      `DECLARE dump CURSOR FOR SELECT row_to_json(kept.*)::text AS text FROM (SELECT ${columns} FROM ${table}) AS kept`,
    );
    for (;;) {
      const rows = await transaction.query<{ text: string }>(`FETCH ${rowsPerLine} dump`);
      if (rows.length === 0) break;
      yield `{"${table}":[${rows.map(({ text }) => text).join()}]}\n`;
    }
    await transaction.query("CLOSE dump");
  }
}

/** By its first bytes only, since it can be larger than memory. */
export function isBackup(path: string): boolean {
  const descriptor = openSync(path, "r");
  try {
    const head = Buffer.alloc(512);
    const start = head.subarray(0, readSync(descriptor, head));
    return gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH }).toString().startsWith(opening);
  } catch {
    return false;
  } finally {
    closeSync(descriptor);
  }
}

/** All or nothing, into a database that holds no installation. An older backup is migrated at the next start. */
export async function restoreBackup(where: Where, path: string): Promise<void> {
  const lines = readLines(path);
  const { value: first } = await lines.next();
  if (!first?.startsWith(opening)) throw new Error(`${path} is not a backup made by iffy backup`);
  const header = Header.safeParse(JSON.parse(first)).data;
  const known = await readdir(packagePath("migrations"));
  if (!header || header.migrations.some((name) => !known.includes(`${name}.sql`))) {
    throw new Error(`${path} was made by a newer version of iffy`);
  }
  const database = await openDatabase(where, header.migrations.length);
  try {
    await database.transaction((transaction) => load(transaction, header, lines));
  } finally {
    await database.close();
  }
}

async function load(transaction: Queryable, header: Header, lines: AsyncIterable<string>): Promise<void> {
  const isInUse = (await transaction.query("SELECT 1 FROM installations LIMIT 1")).length > 0;
  if (isInUse || (await migrationsOf(transaction)).length !== header.migrations.length) {
    throw new Error("the database is not empty: restore into a new one, so that nothing is overwritten");
  }
  const tables = await listTables(transaction);
  await transaction.query(`TRUNCATE ${[...tables.keys()].join()}`);
  for await (const line of lines) {
    const table = /^\{"(\w+)"/.exec(line)?.[1] ?? "";
    const columns = tables.get(table);
    if (!columns) throw new Error("the backup holds a table that this version of iffy does not have");
    await transaction.query(
      `INSERT INTO ${table} (${columns}) OVERRIDING SYSTEM VALUE
       SELECT ${columns} FROM json_populate_recordset(NULL::${table}, $1::json -> '${table}')`,
      [line],
    );
  }
  for (const entry of Object.entries(header.sequences)) await transaction.query("SELECT setval($1, $2)", entry);
  await transaction.query("ANALYZE");
}

/** A file that is cut short or changed fails gzip's own check. */
async function* readLines(path: string): AsyncGenerator<string, undefined> {
  const input = createGunzip();
  pipeline(createReadStream(path), input).catch(() => {});
  try {
    yield* createInterface({ input });
  } catch (error) {
    throw new Error(`cannot read the backup ${path}: ${(error as Error).message}`, { cause: error });
  }
}

/** With their stored columns. Each follows those that it refers to. */
async function listTables(database: Queryable): Promise<Map<string, string>> {
  const tables = await database.query<{ name: string; columns: string }>(
    `WITH RECURSIVE depths (id, depth) AS (
       SELECT oid, 0 FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
       UNION
       SELECT conrelid, depth + 1 FROM depths JOIN pg_constraint ON confrelid = id AND conrelid <> id
     )
     SELECT id::regclass::text AS name, (
       SELECT string_agg(quote_ident(attname), ',') FROM pg_attribute
       WHERE attrelid = id AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     ) AS columns
     FROM depths WHERE id <> 'migrations'::regclass GROUP BY id ORDER BY max(depth), name`,
  );
  return new Map(tables.map(({ name, columns }) => [name, columns]));
}

async function migrationsOf(database: Queryable): Promise<string[]> {
  return (await database.query<{ name: string }>("SELECT name FROM migrations ORDER BY id")).map(({ name }) => name);
}
