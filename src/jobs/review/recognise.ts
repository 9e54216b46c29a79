/**
 * Knows a finding again after its fingerprint has changed, as when its function is renamed or another part of its
 * condition is edited. Otherwise its comment would be marked as fixed, and the same words posted anew.
 */

import type { Finding } from "../../core/finding.js";
import type { Review } from "../../core/review.js";
import type { StoredFinding } from "../../store/findings.js";

type Found = Pick<Review, "findings" | "silenced">;

/** Each new finding is compared with each of these. The oldest are the ones that have comments. */
const mostCompared = 500;

/** Gives each such finding the fingerprint that it had. */
export function recognise({ findings, silenced }: Found, stored: readonly StoredFinding[]): Found {
  const known = new Set(stored.map(({ finding }) => finding.fingerprint));
  const found = new Set([...findings, ...silenced].map(({ fingerprint }) => fingerprint));
  const lost = stored.filter(({ finding, state }) => state !== "fixed" && !found.has(finding.fingerprint));
  const unclaimed = new Map(lost.slice(0, mostCompared).map(({ finding }) => [finding.fingerprint, finding]));

  function identify(finding: Finding): Finding {
    if (known.has(finding.fingerprint)) return finding;
    for (const [fingerprint, earlier] of unclaimed) {
      if (!isSameFault(finding, earlier)) continue;
      unclaimed.delete(fingerprint);
      return { ...finding, fingerprint, latestFingerprint: finding.fingerprint };
    }
    return finding;
  }
  return { findings: findings.map(identify), silenced: silenced.map(identify) };
}

function isSameFault(one: Finding, other: Finding): boolean {
  if (one.rule !== other.rule || one.pattern !== other.pattern) return false;
  const isSamePlace = (one.function ?? one.path) === (other.function ?? other.path);
  return one.condition === other.condition || (isSamePlace && one.headline === other.headline);
}
