/** Makes a default branch's findings equal to what its files hold, less what the lessons allow. */

import { isDeepStrictEqual } from "node:util";
import type { Finding } from "../../core/finding.js";
import { applyHeuristics } from "../../core/heuristics/heuristics.js";
import { heuristicsFor } from "../../core/heuristics/lessons.js";
import type { Settings } from "../../core/settings.js";
import { readFound } from "../../store/audits.js";
import { closeFindings, listFindings, saveFindings } from "../../store/findings.js";
import { loadLessons } from "../../store/generations.js";
import type { Repository } from "../../store/installations.js";
import { findTraining } from "../../store/knowledge/trainings.js";
import type { Context } from "../job.js";
import { recognise } from "../review/recognise.js";

const findingsAtOnce = 500;

export async function publish({ database, now }: Context, repository: Repository, settings: Settings): Promise<void> {
  const subject = { repositoryId: repository.id, number: null };
  const stored = await listFindings(database, subject);
  const found = recognise(await readFound(database, repository.id), stored);
  const lessons = await loadLessons(database, repository);
  // Thousands of findings can meet thousands of lessons.
  const byRule = new Map(
    [...new Set(found.findings.map(({ rule }) => rule))].map((rule) => {
      const own = lessons.filter(({ selector }) => (selector.rule ?? rule) === rule);
      return [rule, heuristicsFor(own, repository.id)];
    }),
  );
  const shown = new Map<string, Finding>();
  for (const finding of found.findings) {
    const weighed = applyHeuristics(
      { ...finding, confidence: finding.ruleConfidence ?? finding.confidence },
      settings,
      byRule.get(finding.rule),
    );
    if (weighed && weighed.confidence >= settings.confidence && !shown.has(finding.fingerprint))
      shown.set(finding.fingerprint, weighed);
  }

  const commit = (await findTraining(database, repository.id))?.commitSha ?? "";
  const seen = { commit, threshold: settings.confidence, at: now() };
  const open = new Map(
    stored.flatMap(({ state, finding }) => (state === "open" ? [[finding.fingerprint, finding]] : [])),
  );
  const changed = [...shown.values()].filter((finding) => !isDeepStrictEqual(finding, open.get(finding.fingerprint)));
  while (changed.length > 0) await saveFindings(database, subject, changed.splice(0, findingsAtOnce), seen);

  const silenced = new Set(found.silenced.map(({ fingerprint }) => fingerprint));
  const closures = stored.flatMap(({ id, state, finding: { fingerprint } }) => {
    const next = silenced.has(fingerprint) ? ("silenced" as const) : ("withdrawn" as const);
    return shown.has(fingerprint) || state === "fixed" || state === next ? [] : { id, state: next };
  });
  await closeFindings(database, closures, seen);
}
