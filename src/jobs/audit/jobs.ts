/**
 * Audits each default branch for the dashboard, and posts nothing. It follows training: the files that teach are the
 * ones judged, each once, and again when it changes. A new round judges them all afresh.
 */

import { digest } from "../../core/hash.js";
import { defaultSettings, type Settings } from "../../core/settings.js";
import { packageVersion } from "../../runtime/package.js";
import { beginRound, finishAudit, listAudits, listDueAudits, markAuditFailed } from "../../store/audits.js";
import type { Audit, DueAudit } from "../../store/audits.js";
import { findRepository, type Repository } from "../../store/installations.js";
import { findTraining } from "../../store/knowledge/trainings.js";
import type { Context, Job } from "../job.js";
import type { RepositoryJobData } from "../repositories.js";
import { groundsFor } from "../review/grounds.js";
import { judgeFiles } from "./judge-files.js";
import { publish } from "./publish.js";

const version = packageVersion();

/** A changed header can make or mend a fault in a file that has not changed. */
const longestRoundMs = 7 * 24 * 3_600_000;

/** Asks only the database, so it can look often. */
export const findAuditsJob: Job = {
  name: "find-audits",
  lane: "chores",
  attempts: 4,
  everySeconds: ({ pollSeconds }) => Math.min(pollSeconds, 15),
  key: () => "all",
  async run(_, { database, queue, now }) {
    for (const { installationId, repositoryId } of await listDueAudits(database, { version, now: now() })) {
      await queue.add(auditJob, { installationId, repositoryId });
    }
  },
};

export const auditJob: Job<RepositoryJobData> = {
  name: "audit",
  lane: "audits",
  key: ({ repositoryId }) => String(repositoryId),
  async run({ repositoryId }, context) {
    const { database, now } = context;
    const [due] = await listDueAudits(database, { version, now: now(), repositoryId });
    const repository = await findRepository(database, repositoryId);
    if (!due || !repository) return;
    const audit = (await listAudits(database, [repositoryId])).get(repositoryId);
    // New lessons alone need nothing from GitHub.
    const isJudged = audit?.trainingStamp === due.trainingStamp && !due.isOutgrown;
    const settings = (isJudged && audit.settings) || (await catchUp(context, repository, due, audit));
    if (!settings) return;
    await publish(context, repository, settings);
    await finishAudit(database, due, settings, now());
  },
  onFinalFailure: ({ repositoryId }, { database, now }) => markAuditFailed(database, repositoryId, now()),
};

/** Gives the settings that it went by, or nothing if training has moved on, which makes the audit due again. */
async function catchUp(
  context: Context,
  repository: Repository,
  due: DueAudit,
  audit?: Audit,
): Promise<Settings | undefined> {
  const { database, now } = context;
  const training = await findTraining(database, repository.id);
  if (!training) return undefined;
  const ref = training.files > 0 && training.commitSha;
  const grounds = ref ? await groundsFor(context, { ...repository, repo: repository.name }, ref) : undefined;
  const settings = grounds?.settings ?? defaultSettings;
  const basis = digest(JSON.stringify([version, repository.isPrivate, settings]));
  if (audit?.basis !== basis || due.isOutgrown || now().getTime() - audit.roundStartedAt.getTime() > longestRoundMs) {
    await beginRound(database, due, basis, now());
  }
  return (await judgeFiles(context, repository, training, settings)) ? settings : undefined;
}
