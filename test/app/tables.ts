/** What the database holds, in forms that tests can compare. */

/** The paths that a repository is learnt from. */
export async function taughtBy({ database }, { id }): Promise<string[]> {
  const files = await database.query("SELECT path FROM files WHERE repository_id = $1 ORDER BY path", [id]);
  return files.map(({ path }) => path);
}

/** All that an installation has learnt, without its own id. */
export async function tablesOf({ database }, { id }) {
  async function rows(select: string) {
    const found = await database.query(
      `SELECT (to_jsonb(found) - 'installation_id')::text AS text FROM (${select} WHERE installation_id = $1) AS found`,
      [id],
    );
    return found.map(({ text }) => text).sort();
  }
  const ofRepositories = "JOIN repositories ON id = repository_id";
  return {
    trainings: await rows(
      `SELECT id, state, visibility, files, lines, conditions, commit_sha FROM trainings ${ofRepositories}`,
    ),
    files: await rows("SELECT * FROM files"),
    contents: await rows("SELECT * FROM contents"),
    own: await rows(`SELECT repository_tallies.* FROM repository_tallies ${ofRepositories}`),
    shared: await rows("SELECT * FROM organisation_tallies"),
  };
}

/** By table, so that a table added later is not forgotten. */
export async function allRows(database): Promise<Record<string, string[]>> {
  const tables = "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'migrations'";
  const rows = {};
  for (const { name } of await database.query(tables)) {
    rows[name] = (await database.query(`SELECT (found.*)::text AS text FROM ${name} AS found`))
      .map(({ text }) => text)
      .sort();
  }
  return rows;
}

export async function rowsByTable(database) {
  return Object.entries(await allRows(database))
    .map(([name, rows]) => `${name} ${rows.length}`)
    .sort();
}
