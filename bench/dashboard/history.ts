/** A year of made-up findings and votes, written with the App's own functions where it has them. */

import type { Finding } from "../../src/core/finding.js";
import { rules } from "../../src/core/rules/index.js";
import { saveAuditedFiles } from "../../src/store/audits.js";
import type { Database } from "../../src/store/database.js";
import { saveFindings } from "../../src/store/findings.js";
import { refineGenerations } from "../../src/store/generations.js";
import { groupBy } from "../tables.js";

export interface History {
  installationId: number;
  repositoryIds: number[];
  findings: number;
}

const generations = 10;
const findingsInPullRequest = 4;

/** Half are on default branches, half in pull requests. People vote on a tenth; four in five pull requests merge. */
export async function writeHistory(database: Database, history: History): Promise<void> {
  const { installationId, repositoryIds } = history;
  const seen = { commit: "c".repeat(40), threshold: 0.5, at: new Date() };
  const each = Math.ceil(history.findings / repositoryIds.length);
  for (const [order, repositoryId] of repositoryIds.entries()) {
    const findings = Array.from({ length: each }, (_, index) => findingAt(order * each + index));
    const audited = findings.splice(0, each / 2);
    await saveFindings(database, { repositoryId, number: null }, audited, seen);
    const files = groupBy(audited, ({ path }) => path).map(([path, own]) => {
      return { path, contentId: "", skipped: 0, found: { findings: own, silenced: [] } };
    });
    await saveAuditedFiles(database, repositoryId, files);
    await saveFindings(database, { repositoryId, number: 0 }, findings, seen);
  }
  await database.query(`
    UPDATE findings SET created_at = now() - interval '1 hour' * (id * 7919 % 8760),
      pull_number = CASE WHEN pull_number = 0 THEN 1 + id / ${findingsInPullRequest} END,
      state = CASE WHEN pull_number = 0 AND id % 3 > 0 THEN 'fixed' ELSE 'open' END,
      closed_at = CASE WHEN pull_number = 0 AND id % 3 > 0 THEN now() - interval '1 hour' * (id * 7919 % 8760) END`);
  for (let round = 0; round < generations; round++) {
    await database.query(`
      INSERT INTO votes (finding_id, source, account_id, login, useful, created_at)
      SELECT id, 'dashboard', id % 29, 'account' || id % 29, id % 7 > 0 AND path NOT LIKE 'part${round}/%', created_at
      FROM findings WHERE id % 10 = 3 AND id / 10 % ${generations} = ${round}
      UNION ALL
      SELECT id, 'merge', NULL, NULL, state = 'fixed', created_at
      FROM findings WHERE pull_number % 5 > 0 AND id / 10 % ${generations} = ${round}`);
    await database.query("ANALYZE");
    await refineGenerations(database, installationId, new Date());
  }
  // Each comment was folded when it was voted down.
  await database.query(`
    UPDATE findings SET fold_note = 'Marked as not useful.'
    WHERE pull_number IS NOT NULL AND id IN (SELECT finding_id FROM votes WHERE account_id IS NOT NULL AND NOT useful)`);
  await database.query("VACUUM (ANALYZE)");
}

/** As long as a real one, with its seven lines of code. */
function findingAt(index: number): Finding {
  const call = `lookup_entry_${index % 977}`;
  const condition = `!${call}(table, key, flags) > ${index}`;
  const headline = `\`!\` applies to \`${call}(table, key, flags)\` only, so its result is never compared with ${index}.`;
  const line = 10 + (index % 2000);
  const around = (offset: number): string =>
    `    status = update_entry(table, &entries[${index + offset}], key, flags);`;
  return {
    path: `part${index % 41}/module${index % 13}/source.c`,
    line,
    endLine: line,
    column: 9,
    endColumn: 9 + condition.length,
    // A few rules find most.
    rule: rules[Math.floor(rules.length * ((index * 0.618034) % 1) ** 3)]!.name,
    confidence: 0.6 + ((index * 37) % 40) / 100,
    headline,
    message: `${headline} The left side is 0 or 1, so the branch is never taken.`,
    evidence: `\`${call}()\` is compared in 212 of 213 places`,
    suggestion: `    if (${condition.slice(1)}) {`,
    fingerprint: ((index * 2654435761) % 2 ** 32).toString(16).padStart(16, "0"),
    condition,
    pattern: `!f(a, b, c) > ${index % 5}`,
    names: [call],
    function: `handle_request_${index}`,
    excerpt: { line: line - 3, lines: [...[1, 2, 3].map(around), `    if (${condition}) {`, ...[4, 5, 6].map(around)] },
  };
}
