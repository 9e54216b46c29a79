/** Installations and their repositories, as GitHub last described them. */

import type { Queryable } from "./database.js";

export interface Installation {
  id: number;
  account: string;
  suspended: boolean;
}

export interface Repository {
  id: number;
  installationId: number;
  owner: string;
  name: string;
  /** Internal repositories count as private. */
  isPrivate: boolean;
  defaultBranch: string;
  archived: boolean;
  /** The last push to any branch. */
  pushedAt: Date | null;
  /** GitHub counts open pull requests among them. */
  openIssues: number;
  /** The earliest that iffy can have been given it. */
  addedAt: Date;
}

export type ListedRepository = Omit<Repository, "addedAt">;

const repositoryColumns = `id, installation_id AS "installationId", owner, name, is_private AS "isPrivate",
  default_branch AS "defaultBranch", archived, pushed_at AS "pushedAt", open_issues AS "openIssues",
  added_at AS "addedAt"`;

export function listInstallations(database: Queryable): Promise<Installation[]> {
  return database.query("SELECT id, account, suspended FROM installations ORDER BY id");
}

export async function findInstallation(
  database: Queryable,
  id: number,
): Promise<(Installation & { pausedUntil: Date | null }) | undefined> {
  const [installation] = await database.query<Installation & { pausedUntil: Date | null }>(
    `SELECT id, account, suspended, paused_until AS "pausedUntil" FROM installations WHERE id = $1`,
    [id],
  );
  return installation;
}

export async function saveInstallation(
  database: Queryable,
  { id, account, suspended, createdAt }: Installation & { createdAt: Date },
): Promise<void> {
  await database.query(
    `INSERT INTO installations AS old (id, account, suspended, listed_at) VALUES ($1, $2, $3, $4)
     ON CONFLICT (id) DO UPDATE SET account = $2, suspended = $3 WHERE (old.account, old.suspended) <> ($2, $3)`,
    [id, account, suspended, createdAt],
  );
}

export async function markListed(database: Queryable, id: number, at: Date): Promise<void> {
  await database.query("UPDATE installations SET listed_at = $2 WHERE id = $1", [id, at]);
}

export async function pauseInstallation(database: Queryable, id: number, until: Date): Promise<void> {
  await database.query("UPDATE installations SET paused_until = greatest(paused_until, $2) WHERE id = $1", [id, until]);
}

/** A repository whose purge has begun is neither found nor listed. */
export async function findRepository(database: Queryable, id: number): Promise<Repository | undefined> {
  const sql = `SELECT ${repositoryColumns} FROM repositories WHERE id = $1 AND NOT leaving`;
  return (await database.query<Repository>(sql, [id]))[0];
}

export async function findRepositoryNamed(
  database: Queryable,
  installationId: number,
  name: string,
): Promise<Repository | undefined> {
  const sql = `SELECT ${repositoryColumns} FROM repositories WHERE installation_id = $1 AND name = $2 AND NOT leaving`;
  return (await database.query<Repository>(sql, [installationId, name]))[0];
}

export function listRepositories(database: Queryable, installationId: number): Promise<Repository[]> {
  const sql = `SELECT ${repositoryColumns} FROM repositories WHERE installation_id = $1 AND NOT leaving ORDER BY name`;
  return database.query(sql, [installationId]);
}

/** Never moves a repository to another installation, or takes back one that is leaving: it must be purged first. */
export async function saveRepository(database: Queryable, repository: ListedRepository): Promise<void> {
  const { id, installationId, owner, name, isPrivate, defaultBranch, archived, pushedAt, openIssues } = repository;
  await database.query(
    `INSERT INTO repositories AS old
       (id, installation_id, owner, name, is_private, default_branch, archived, pushed_at, open_issues, added_at)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, (SELECT listed_at FROM installations WHERE id = $2))
     ON CONFLICT (id) DO UPDATE
       SET owner = $3, name = $4, is_private = $5, default_branch = $6, archived = $7, pushed_at = $8, open_issues = $9,
         stirred = old.stirred OR (old.pushed_at, old.open_issues) IS DISTINCT FROM ($8, $9)
       WHERE old.installation_id = $2 AND NOT old.leaving`,
    [id, installationId, owner, name, isPrivate, defaultBranch, archived, pushedAt, openIssues],
  );
}
