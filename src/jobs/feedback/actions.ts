/** What maintainers do by hand. The caller has checked that they may. */

import { setAsideGeneration } from "../../store/generations.js";
import { type Ballot, saveVote } from "../../store/votes.js";
import type { Context } from "../job.js";
import { refineJob } from "./refine.js";

/** Casts or takes back a vote on one of the installation's findings. A 👎 hides it as soon as this returns. */
export async function castVote(context: Context, installationId: number, ballot: Ballot): Promise<void> {
  const isNew = await saveVote(context.database, ballot, context.now());
  if (isNew) context.metrics.votes.inc({ vote: ballot.useful ? "up" : "down" });
  await context.queue.add(refineJob, { installationId });
}

/** False if there is nothing to undo. Its lessons lapse at once, and a new generation records that. */
export async function undoGeneration(
  context: Context,
  request: { installationId: number; id: number; login: string },
): Promise<boolean> {
  const isUndone = await setAsideGeneration(context.database, request);
  if (isUndone) await context.queue.add(refineJob, { installationId: request.installationId });
  return isUndone;
}
