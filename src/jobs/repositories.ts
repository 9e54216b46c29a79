/**
 * The life cycle of installations and repositories. Events only say when to look: what is stored always comes from
 * asking GitHub, so their order does not matter, and a lost one is made good by the next look.
 */

import { readInstallation, readRepositories } from "../github/installations.js";
import { findRepository, saveInstallation, saveRepository, type Repository } from "../store/installations.js";
import type { Context, Job } from "./job.js";

export interface RepositoryJobData {
  installationId: number;
  repositoryId: number;
}

export const syncInstallationJob: Job<{ installationId: number }> = {
  name: "sync-installation",
  lane: "chores",
  runsWhileSuspended: true,
  key: ({ installationId }) => String(installationId),
  async run({ installationId }, { github, database }) {
    const installation = await readInstallation(github, installationId);
    if (!installation) return;
    await saveInstallation(database, installation);
    if (installation.suspended) return;
    for (const state of await readRepositories(github, installationId)) {
      await saveRepository(database, { ...state, installationId, addedAt: new Date() });
    }
  },
};

/** Asks GitHub about one that is not stored yet. Undefined if it is not, or no longer, part of that installation. */
export async function ensureRepository(context: Context, data: RepositoryJobData): Promise<Repository | undefined> {
  if (!(await findRepository(context.database, data.repositoryId))) await syncInstallationJob.run(data, context);
  const repository = await findRepository(context.database, data.repositoryId);
  return repository?.installationId === data.installationId ? repository : undefined;
}
