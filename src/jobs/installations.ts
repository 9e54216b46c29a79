/**
 * The life cycle of installations and repositories. Events only say when to look: what is stored always comes from
 * asking GitHub, so their order does not matter, and a lost one is made good by the next look.
 */

import { isDeepStrictEqual } from "node:util";
import { readInstallation, readRepositories } from "../github/installations.js";
import {
  listRepositories,
  markListed,
  saveInstallation,
  saveRepository,
  type ListedRepository,
} from "../store/installations.js";
import { findHolders, listLeaving, markLeaving, purgeInstallation, purgeLeaving } from "../store/purge.js";
import { takeSweep } from "../store/sweeps.js";
import type { Context, Job } from "./job.js";
import { catchUpJob } from "./review/catch-up-job.js";
import { trainOutdated } from "./train/jobs.js";

export const syncInstallationJob: Job<{ installationId: number }> = {
  name: "sync-installation",
  lane: "chores",
  runsWhileSuspended: true,
  key: ({ installationId }) => String(installationId),
  async run({ installationId }, context) {
    const { github, database, queue } = context;
    const installation = await readInstallation(github, installationId);
    if (!installation) return purgeInstallation(database, installationId, context.stopping);
    await saveInstallation(database, installation);
    if (!installation.suspended) await syncRepositories(context, installationId);
    if ((await listLeaving(database, installationId)).length > 0) await queue.add(purgeJob, { installationId });
  },
};

/** Apart from the sync, which a long purge must not hold up. */
export const purgeJob: Job<{ installationId: number }> = {
  name: "purge",
  lane: "chores",
  runsWhileSuspended: true,
  key: ({ installationId }) => String(installationId),
  async run({ installationId }, { database, stopping }) {
    for (const pass of await listLeaving(database, installationId)) await purgeLeaving(database, pass, stopping);
  },
};

async function syncRepositories(context: Context, installationId: number): Promise<void> {
  const { github, database, queue } = context;
  const startedAt = context.now();
  // Read first, so that one that a job stores meanwhile is not taken for removed.
  const stored = new Map((await listRepositories(database, installationId)).map((found) => [found.id, found]));
  const listed = (await readRepositories(github, installationId)).map((state) => ({ ...state, installationId }));

  const present = new Set(listed.map(({ id }) => id));
  const removed = [...stored.keys()].filter((id) => !present.has(id));
  if (removed.length > 0) await markLeaving(database, installationId, removed);
  for (const repository of listed) {
    const before = stored.get(repository.id);
    if (!isDeepStrictEqual(before, { ...before, ...repository })) await saveRepository(database, repository);
  }
  const arrivals = listed.filter(({ id }) => !stored.has(id));
  if (arrivals.length > 0) await takeOver(context, arrivals);
  await markListed(database, installationId, startedAt);

  await trainOutdated(context, installationId);
  for (const repositoryId of await takeSweep(database, installationId, context.now())) {
    await queue.add(catchUpJob, { installationId, repositoryId });
  }
}

/** A repository that was transferred, or removed and added again, brings nothing of what was stored about it. */
async function takeOver({ database, stopping }: Context, arrivals: ListedRepository[]): Promise<void> {
  const byId = new Map(arrivals.map((repository) => [repository.id, repository]));
  const holders = await findHolders(database, [...byId.keys()]);
  for (const { id, installationId } of holders) {
    if (installationId !== byId.get(id)?.installationId) await markLeaving(database, installationId, [id]);
  }
  for (const holder of new Set(holders.map(({ installationId }) => installationId))) {
    for (const pass of await listLeaving(database, holder)) {
      const repository = byId.get(pass.repositoryId);
      if (!repository) continue;
      await purgeLeaving(database, pass, stopping);
      await saveRepository(database, repository);
    }
  }
}
