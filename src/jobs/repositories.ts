/** How a job finds the repository that it is about. */

import { readInstallation, readRepositories } from "../github/installations.js";
import { findRepository, saveInstallation, saveRepository, type Repository } from "../store/installations.js";
import { Postponed, type Context } from "./job.js";

export interface RepositoryJobData {
  installationId: number;
  repositoryId: number;
}

/**
 * Events come in any order, so this asks GitHub about a repository that is not stored yet. Undefined if it is not, or
 * no longer, part of that installation.
 */
export async function ensureRepository(context: Context, data: RepositoryJobData): Promise<Repository | undefined> {
  const { database, github } = context;
  const { installationId, repositoryId } = data;
  const stored = await findRepository(database, repositoryId);
  if (stored?.installationId === installationId) return stored;

  const installation = await readInstallation(github, installationId);
  if (!installation || installation.suspended) return undefined;
  const state = (await readRepositories(github, installationId)).find(({ id }) => id === repositoryId);
  if (!state) return undefined;
  await saveInstallation(database, installation);
  await saveRepository(database, { ...state, installationId });
  const saved = await findRepository(database, repositoryId);
  if (saved?.installationId === installationId) return saved;
  // It was transferred, or removed and added again, and what it held before is still to be purged.
  throw new Postponed(2 * context.config.timing.retryMs + 1000);
}
