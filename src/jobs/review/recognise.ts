/**
 * Gives each finding an identity within its pull request, which the engine's fingerprint alone is not: that changes
 * when a function is renamed or another part of the condition is edited, and is shared by a fault and its copies.
 */

import type { Finding } from "../../core/finding.js";
import type { Found } from "../../store/audits.js";
import type { StoredFinding } from "../../store/findings.js";

type Likeness = (finding: Finding) => unknown[];

/** The surest come first. They tell copies apart, so that fixing one marks its own comment. */
const sameFault: Likeness[] = [
  (finding) => [contentOf(finding), finding.path, finding.line, finding.excerpt?.lines],
  (finding) => [contentOf(finding), finding.path, finding.excerpt?.lines],
  (finding) => [contentOf(finding), finding.path, finding.line],
  (finding) => [contentOf(finding), finding.path],
  (finding) => [contentOf(finding)],
  (finding) => [finding.fingerprint],
];

/** Too loose to reopen what was fixed. */
const editedFault: Likeness[] = [
  ({ rule, pattern, condition }) => [rule, pattern, condition],
  ({ rule, pattern, headline, path, function: within }) => [rule, pattern, within ?? path, headline],
];

/** A finding that is known gets the fingerprint that it had, and a new one a fingerprint that no other has. */
export function recognise({ findings, silenced }: Found, stored: readonly StoredFinding[]): Found {
  const unknown = new Set([...findings, ...silenced]);
  const standing = stored.filter(({ state }) => state !== "fixed");
  const fixed = stored.filter(({ state }) => state === "fixed");
  const identities = new Map<Finding, string>();
  const claimed = new Set<string>();

  function match(likeness: Likeness, rows: readonly StoredFinding[]): void {
    const waiting = new Map<string, string[]>();
    for (const { finding } of rows.filter((row) => !claimed.has(row.finding.fingerprint))) {
      const key = JSON.stringify(likeness(finding));
      waiting.set(key, [...(waiting.get(key) ?? []), finding.fingerprint]);
    }
    if (waiting.size === 0) return;
    for (const finding of unknown) {
      const fingerprint = waiting.get(JSON.stringify(likeness(finding)))?.shift();
      if (fingerprint === undefined) continue;
      identities.set(finding, fingerprint);
      claimed.add(fingerprint);
      unknown.delete(finding);
    }
  }
  for (const likeness of sameFault) match(likeness, [...standing, ...fixed]);
  for (const likeness of editedFault) match(likeness, standing);

  for (const finding of unknown) {
    let { fingerprint } = finding;
    for (let copy = 2; claimed.has(fingerprint); copy++) fingerprint = `${finding.fingerprint}-${copy}`;
    identities.set(finding, fingerprint);
    claimed.add(fingerprint);
  }

  function identify(finding: Finding): Finding {
    const fingerprint = identities.get(finding)!;
    return fingerprint === finding.fingerprint
      ? finding
      : { ...finding, fingerprint, latestFingerprint: finding.fingerprint };
  }
  return { findings: findings.map(identify), silenced: silenced.map(identify) };
}

function contentOf(finding: Finding): string {
  return finding.latestFingerprint ?? finding.fingerprint;
}
