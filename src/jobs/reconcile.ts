/** Finds what was missed while iffy was down, or was lost with the queue. */

import { listLostDeliveries, redeliver, type LostDelivery } from "../github/deliveries.js";
import { listInstallationIds } from "../github/installations.js";
import { listInstallations } from "../store/installations.js";
import { readMark, saveMark } from "../store/schedules.js";
import { requestSweeps } from "../store/sweeps.js";
import { syncInstallationJob } from "./installations.js";
import type { Job } from "./job.js";
import { catchUpJob } from "./review/catch-up-job.js";

/** Compares what GitHub has with what is stored. */
export const reconcileJob: Job = {
  name: "reconcile",
  lane: "chores",
  attempts: 4,
  everySeconds: ({ pollSeconds }) => pollSeconds,
  key: () => "all",
  async run(_, { config, database, github, queue, now }) {
    const stored = new Set((await listInstallations(database)).map(({ id }) => id));
    const unknown = (await listInstallationIds(github)).filter((id) => !stored.has(id));
    for (const installationId of [...unknown, ...(await requestSweeps(database, now(), config.pollSeconds))]) {
      await queue.add(syncInstallationJob, { installationId });
    }
  },
};

/** GitHub's log can lag, and its clock differ from ours. */
const overlapMs = 5 * 60_000;
/** GitHub delivers nothing older again. */
const oldestMs = 3 * 24 * 3_600_000;
const mostAttempts = 3;

/** Goes through the deliveries that failed. */
export const recoverDeliveriesJob: Job = {
  name: "recover-deliveries",
  lane: "chores",
  attempts: 4,
  everySeconds: ({ pollSeconds }) => pollSeconds,
  key: () => "all",
  async run(_, { database, github, queue, now, stopping }) {
    const startedAt = now();
    const readUpTo = (await readMark(database, "deliveries-read"))?.getTime() ?? 0;
    const since = new Date(Math.max(readUpTo - overlapMs, startedAt.getTime() - oldestMs));
    const lost = await listLostDeliveries(github, since);

    const pulls = lost.filter(({ event }) => event === "pull_request");
    for (const [repositoryId, installationId] of new Map(pulls.map((one) => [one.repositoryId, one.installationId]))) {
      if (repositoryId && installationId) await queue.add(catchUpJob, { installationId, repositoryId });
    }
    for (const delivery of lost.filter(leavesNoTrace)) {
      stopping.throwIfAborted();
      if (delivery.attempts < mostAttempts) await redeliver(github, delivery);
    }
    await saveMark(database, "deliveries-read", startedAt);
  },
};

/** Every other event shows in what `reconcileJob` compares, which costs fewer calls than asking for each again. */
function leavesNoTrace({ event, action }: LostDelivery): boolean {
  if (event === "pull_request") return action === "closed";
  if (event.startsWith("check_")) return action === "rerequested" || action === "requested_action";
  return !/^(push|repository|installation.*|ping)$/.test(event);
}
