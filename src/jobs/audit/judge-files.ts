/** Judges the files that an audit has yet to, and notices the findings that went with their code. */

import type { Verdict } from "../../core/change.js";
import { noHeuristics } from "../../core/heuristics/heuristics.js";
import type { Settings } from "../../core/settings.js";
import { createExclusions } from "../../core/source/exclusions.js";
import { dropDepartedFiles, saveAuditedFiles, takeUnaudited, type AuditedFile } from "../../store/audits.js";
import { closeFindings, listFindings, type StoredFinding } from "../../store/findings.js";
import type { Repository } from "../../store/installations.js";
import { fetchTallies } from "../../store/knowledge.js";
import { blobShaOf } from "../../store/knowledge/contents.js";
import { findTraining, type Training } from "../../store/knowledge/trainings.js";
import type { Context } from "../job.js";
import { recognise } from "../review/recognise.js";
import { batches, download } from "../download.js";
import { publish } from "./publish.js";

/** A review may have to wait for one batch. */
const bytesAtOnce = 1024 * 1024;
/** A large repository shows its first findings long before its last. */
const publishEveryMs = 15_000;

type Source = AuditedFile & { bytes: Uint8Array };

/** False if another pass of training has begun. */
export async function judgeFiles(
  context: Context,
  repository: Repository,
  training: Training,
  settings: Settings,
): Promise<boolean> {
  const { database, github, judge, stopping, now } = context;
  const repositoryId = repository.id;
  const exclusions = {
    gitattributes: new Map(Object.entries(training.basis?.gitattributes ?? {})),
    ignore: settings.ignore,
  };
  const unaudited = await takeUnaudited(database, repositoryId);
  const latest = await findTraining(database, repositoryId);
  if (latest?.pass !== training.pass || latest.state === "training") return false;

  const commit = training.commitSha ?? "";
  const earlier = (await listFindings(database, { repositoryId, number: null })).filter(
    ({ state }) => state !== "fixed",
  );
  const asFixed = (rows: StoredFinding[]): { id: number; state: "fixed" }[] =>
    rows.map(({ id }) => ({ id, state: "fixed" }));
  await database.transaction(async (transaction) => {
    const departed = await dropDepartedFiles(transaction, repositoryId);
    const exclusionOf = createExclusions(exclusions);
    const deleted = earlier.filter(({ finding: { path } }) => departed.has(path) && !exclusionOf(path));
    await closeFindings(transaction, asFixed(deleted), { commit, at: now() });
  });

  const origin = { ...github.reach(repository), commitSha: commit };
  const wanted = unaudited.map((file) => ({ ...file, sha: blobShaOf(file.contentId), paths: [file.path] }));
  const downloads = download(origin, wanted, training.files, stopping);
  let publishedAt = Date.now();
  for await (const batch of batches(downloads, ({ bytes }) => bytes?.length ?? 0, bytesAtOnce)) {
    stopping.throwIfAborted();
    const files = batch.map(({ path, contentId, bytes }): Source => {
      if (!bytes) throw new Error("GitHub no longer has a file that was learnt");
      return { path, contentId, bytes };
    });
    const change = { files, exclusions, settings, heuristics: noHeuristics };
    const verdict = await judge.review(change, (keys) => fetchTallies(database, repository, keys));
    await database.transaction(async (transaction) => {
      await closeFindings(transaction, asFixed(goneFrom(files, earlier, verdict)), { commit, at: now() });
      await saveAuditedFiles(
        transaction,
        repositoryId,
        files.map((file) => recordOf(file, verdict)),
      );
    });
    if (Date.now() - publishedAt < publishEveryMs) continue;
    await publish(context, repository, settings);
    publishedAt = Date.now();
  }
  return true;
}

function recordOf({ path, contentId }: Source, verdict: Verdict): Parameters<typeof saveAuditedFiles>[2][number] {
  const own = <Item extends { path: string }>(items: Item[]): Item[] => items.filter((item) => item.path === path);
  const found = { findings: own(verdict.findings), silenced: own(verdict.silenced) };
  const hasAny = found.findings.length + found.silenced.length > 0;
  return { path, contentId, skipped: own(verdict.skipped).length, found: hasAny ? found : undefined };
}

/** Those that are not found again because their code has changed, as opposed to what is known about it. */
function goneFrom(files: Source[], earlier: StoredFinding[], verdict: Verdict): StoredFinding[] {
  const paths = new Set(files.map(({ path }) => path));
  const here = earlier.filter(({ finding }) => paths.has(finding.path));
  const { findings, silenced } = recognise(verdict, here);
  const found = new Set([...findings, ...silenced].map(({ fingerprint }) => fingerprint));
  const lost = here.filter(({ finding }) => !found.has(finding.fingerprint));
  return files.flatMap(({ path, bytes }) => {
    const own = lost.filter(({ finding }) => finding.path === path);
    const text = own.length > 0 ? new TextDecoder().decode(bytes).replace(/\s+/g, "") : "";
    return own.filter((row) => !text.includes(linesOf(row).replace(/\s+/g, "")));
  });
}

function linesOf({ finding: { line, endLine, excerpt, condition } }: StoredFinding): string {
  return (
    excerpt?.lines
      .slice(line - excerpt.line, endLine - excerpt.line + 1)
      .join("")
      .replace(/….*/, "") ?? condition
  );
}
