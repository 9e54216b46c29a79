/** How far each repository is learnt and audited. */

import type { VNode } from "preact";
import { counted, grouped, percent } from "../../core/numbers.js";
import type { Audit } from "../../store/audits.js";
import type { Training } from "../../store/knowledge/trainings.js";
import type { VisibleRepository } from "./access.js";
import { Table, type Visit } from "./layout.js";
import { accountPath } from "./paths.js";

export interface Progress {
  repository: VisibleRepository;
  training: Training | undefined;
  audit: Audit | undefined;
  open: number;
}

/** Its first audit has not ended, so having no findings means nothing yet. */
export function isUnderWay({ training, audit }: Pick<Progress, "training" | "audit">): boolean {
  return training?.state !== "failed" && !audit?.failedAt && !audit?.finishedAt && !hasNoCode(training);
}

function hasNoCode(training: Training | undefined): boolean {
  return (training?.state === "ready" || training?.state === "empty") && training.files === 0;
}

export function Repositories({ visit: { account }, progress }: { visit: Visit; progress: Progress[] }): VNode {
  const withoutCode = progress.filter(({ training }) => hasNoCode(training));
  const withCode = progress.filter(({ training }) => !hasNoCode(training));
  return (
    <section class="card">
      <h2>Repositories</h2>
      {withCode.length > 0 && (
        <Table label="Repositories">
          <thead>
            <tr>
              <th>Repository</th>
              <th>Training</th>
              <th class="number wide">Files</th>
              <th class="number wide">Lines</th>
              <th class="number wide">Conditions</th>
              <th>Audit</th>
              <th class="number">Open</th>
            </tr>
          </thead>
          <tbody>
            {withCode.map(({ repository: { name }, training, audit, open }) => (
              <tr>
                <th scope="row">
                  <a href={accountPath(account, "findings", { repository: name })}>{name}</a>
                </th>
                <td>
                  <TrainingState training={training} />
                </td>
                {[training?.files, training?.lines, training?.conditions].map((count) => (
                  <td class="number wide">{grouped(count ?? 0)}</td>
                ))}
                <td>
                  <AuditState audit={audit} files={training?.files ?? 0} />
                </td>
                <td class="number">{audit ? grouped(open) : "–"}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      {withoutCode.length > 0 && (
        <details>
          <summary>
            {counted(withoutCode.length, "repository has", "repositories have")} no C or C++ to learn from
          </summary>
          <p>{withoutCode.map(({ repository }) => repository.name).join(", ")}</p>
        </details>
      )}
    </section>
  );
}

function TrainingState({ training }: Pick<Progress, "training">): VNode {
  if (!training) return <span class="badge muted">Waiting</span>;
  const { state, files, pendingFiles, error } = training;
  if (state === "failed") return <Failed cause={error} />;
  if (state !== "training") return <span class="badge good">Learnt</span>;
  return <Bar label="Training" share={pendingFiles > 0 ? files / (files + pendingFiles) : undefined} />;
}

function AuditState({ audit, files }: { audit: Audit | undefined; files: number }): VNode {
  if (!audit) return <span class="badge muted">Waiting</span>;
  if (audit.failedAt) return <Failed cause="the server's log has the cause" />;
  if (audit.pendingFiles > 0) return <Bar label="Audit" share={Math.max(0, 1 - audit.pendingFiles / files)} />;
  if (!audit.finishedAt) return <Bar label="Audit" />;
  return (
    <>
      <span class="badge good">Done</span>{" "}
      {audit.skipped > 0 && (
        <small class="muted" title="Files or conditions that iffy could not read. `iffy check` lists them.">
          {grouped(audit.skipped)} not checked
        </small>
      )}
    </>
  );
}

function Bar({ label, share }: { label: string; share?: number }): VNode {
  return (
    <span class="whole">
      <progress aria-label={label} value={share} />
      {share !== undefined && <small>{percent(share)}</small>}
    </span>
  );
}

function Failed({ cause }: { cause: string | null }): VNode {
  return (
    <>
      <span class="badge bad">Failed</span> <small class="muted">{cause}; iffy tries again hourly</small>
    </>
  );
}
