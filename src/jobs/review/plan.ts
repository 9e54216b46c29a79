/** Decides what a run will say, as a value. Nothing here reads or writes. */

import { basename } from "node:path/posix";
import type { Finding } from "../../core/finding.js";
import { isCheckRunOnly } from "../../core/heuristics/heuristics.js";
import { type DraftComment, draftComment } from "../../github/comment.js";
import { permalink } from "../../github/markdown.js";
import type { PullRequest } from "../../github/pull-requests.js";
import type { PostedComment } from "../../github/reviews.js";
import type { FindingState, StoredFinding } from "../../store/findings.js";
import type { Examination } from "./examine.js";
import type { Grounds } from "./grounds.js";

export interface Situation {
  pull: PullRequest;
  grounds: Grounds;
  examination: Examination;
  /** What earlier runs and attempts left in the database, and on GitHub. Either can know what the other does not. */
  stored: StoredFinding[];
  posted: PostedComment[];
}

export interface Plan {
  comments: DraftComment[];
  /** Open findings that are found no more. */
  closures: { id: number; state: FindingState }[];
}

export function planReview(situation: Situation): Plan {
  const closures = planClosures(situation);
  return { comments: planComments(situation, closures), closures };
}

/** The fingerprints that have had a comment, even one that someone has since deleted. */
export function commentedFingerprints({ stored, posted }: Pick<Situation, "stored" | "posted">): Set<string> {
  const recorded = stored.filter((row) => row.commentId !== null).map((row) => row.finding);
  return new Set([...recorded, ...posted].map(({ fingerprint }) => fingerprint));
}

function planComments(situation: Situation, closures: Plan["closures"]): DraftComment[] {
  const { pull, examination, stored } = situation;
  const { settings, heuristics, training } = situation.grounds;
  const trainedSha = training?.commitSha ?? undefined;
  if (settings.report === "check-run" || !pull.isOpen) return [];

  const taken = commentedFingerprints(situation);
  const standing = new Set(examination.findings.map((finding) => finding.fingerprint).filter((key) => taken.has(key)));
  // A comment that votes took away makes no room, or a 👎 would be answered with another comment.
  const withdrawn = new Set(closures.filter(({ state }) => state === "withdrawn").map(({ id }) => id));
  for (const { id, state, commentId, finding } of stored) {
    if (commentId !== null && (state === "withdrawn" || withdrawn.has(id))) standing.add(finding.fingerprint);
  }
  function draftUpTo(most: number, findings: Finding[]): DraftComment[] {
    const drafts: DraftComment[] = [];
    for (const finding of findings) {
      if (drafts.length >= most) break;
      const file = examination.files.get(finding.path);
      if (!file || taken.has(finding.fingerprint) || isCheckRunOnly(finding, settings, heuristics)) continue;
      const exampleUrl = finding.example && trainedSha && permalink(pull.repository.url, trainedSha, finding.example);
      const draft = draftComment(finding, file, exampleUrl);
      if (!draft) continue;
      drafts.push(draft);
      taken.add(finding.fingerprint);
    }
    return drafts;
  }

  // What an earlier check run listed gets a comment only as others are fixed, or each push would bring another batch.
  const listed = new Set(stored.filter((row) => row.isReported).map((row) => row.finding.fingerprint));
  const untold = examination.findings.filter(({ fingerprint }) => !listed.has(fingerprint));
  const fresh = draftUpTo(settings.maxComments, untold);
  return [...fresh, ...draftUpTo(settings.maxComments - standing.size - fresh.length, examination.findings)];
}

function planClosures({ examination, stored }: Situation): Plan["closures"] {
  const found = fingerprintsOf(examination.findings);
  const silenced = fingerprintsOf(examination.silenced);
  const unread = new Set(
    examination.skipped.filter(({ line }) => line === undefined).map(({ path }) => basename(path)),
  );

  // A copy that is still found says nothing about this one.
  const unreported = new Map<string, number>();
  for (const condition of examination.remaining) unreported.set(condition, (unreported.get(condition) ?? 0) + 1);
  for (const { condition } of [...examination.findings, ...examination.silenced])
    unreported.set(condition, (unreported.get(condition) ?? 0) - 1);

  function stateOf({ fingerprint, condition, path }: Finding): FindingState {
    if (found.has(fingerprint)) return "open";
    if (silenced.has(fingerprint)) return "silenced";
    // What was not looked at is not known to be fixed, even if it now lies in another folder.
    if (unread.has(basename(path)) || (examination.unlisted > 0 && !examination.files.has(path))) return "open";
    return (unreported.get(condition) ?? 0) > 0 ? "withdrawn" : "fixed";
  }
  return stored
    .filter((row) => row.state === "open")
    .map((row) => ({ id: row.id, state: stateOf(row.finding) }))
    .filter(({ state }) => state !== "open");
}

function fingerprintsOf(findings: readonly Finding[]): Set<string> {
  return new Set(findings.map((finding) => finding.fingerprint));
}
