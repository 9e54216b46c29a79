/** The parts of a finding that the list and its own page both show. */

import type { VNode } from "preact";
import type { Finding } from "../../core/finding.js";
import { grouped } from "../../core/numbers.js";
import { webUrlOf } from "../../github/addresses.js";
import type { ListedFinding, ListedVote, Status } from "../../store/finding-search.js";
import type { VisibleRepository } from "./access.js";
import { visible } from "./format.js";
import { OwnForm, type Visit } from "./layout.js";
import { accountPath } from "./paths.js";

export const statuses: Record<Status, string> = {
  open: "Open",
  fixed: "Fixed",
  dismissed: "Dismissed",
  silenced: "Silenced",
  withdrawn: "Withdrawn",
};

const tones: Partial<Record<Status, string>> = { open: "warning", fixed: "good" };

export function StatusBadge({ status }: { status: Status }): VNode {
  return <span class={`badge ${tones[status] ?? "muted"}`}>{statuses[status]}</span>;
}

export function repositoryOf({ account }: Visit, { repositoryId }: { repositoryId: number }): VisibleRepository {
  return account.repositories.find(({ id }) => id === repositoryId)!;
}

/** A page on GitHub, under the finding's repository. */
export function githubUrl(visit: Visit, listed: ListedFinding, path: string, anchor?: string): string {
  const { owner, name } = repositoryOf(visit, listed);
  const steps = `${owner}/${name}/${path}`.split("/").map(encodeURIComponent);
  return `${webUrlOf(visit.context.credentials.apiUrl)}/${steps.join("/")}${anchor ? `#${anchor}` : ""}`;
}

export function Place({ visit, listed }: { visit: Visit; listed: ListedFinding }): VNode {
  const { path, line } = listed.finding;
  return (
    <a href={githubUrl(visit, listed, `blob/${listed.commit}/${path}`, `L${line}`)}>
      <b>{repositoryOf(visit, listed).name}</b> {visible(path)}:{line}
    </a>
  );
}

export function PullLink({ visit, listed }: { visit: Visit; listed: ListedFinding }): VNode {
  const { pullNumber, commentId } = listed;
  return (
    <a href={githubUrl(visit, listed, `pull/${pullNumber}`, commentId ? `discussion_r${commentId}` : undefined)}>
      Pull request #{pullNumber}
    </a>
  );
}

/** The faulty part marked, within `context` lines on either side. */
export function Code({ finding, context = Infinity }: { finding: Finding; context?: number }): VNode {
  const { line, endLine, column, endColumn, excerpt } = finding;
  const isCutOff = (excerpt?.lines[line - excerpt.line]?.length ?? 0) <= column;
  if (!excerpt || isCutOff)
    return <Lines label="The code" rows={[{ number: line, text: finding.condition, tone: "faulty" }]} />;
  const rows = excerpt.lines.map((text, index): Row => {
    const number = excerpt.line + index;
    if (number < line || number > endLine) return { number, text };
    const start = number === line ? column - 1 : indentOf(text);
    return { number, text, tone: "faulty", mark: [start, number === endLine ? endColumn - 1 : text.length] };
  });
  return (
    <Lines
      label="The code"
      rows={rows.filter(({ number }) => number >= line - context && number <= endLine + context)}
    />
  );
}

export function Suggestion({ finding: { suggestion = "", line } }: { finding: Finding }): VNode {
  const rows = suggestion.split("\n").map((text, index): Row => ({ number: line + index, text, tone: "added" }));
  return <Lines label="The suggestion" rows={rows} />;
}

interface Row {
  number: number;
  text: string;
  tone?: "faulty" | "added";
  mark?: [start: number, end: number];
}

function Lines({ label, rows }: { label: string; rows: Row[] }): VNode {
  // Deeply nested code would begin beyond the edge of a phone.
  const indent = sharedIndent(rows.map(({ text }) => text).filter((text) => text.trim()));
  return (
    <pre class="code" role="group" aria-label={label} tabindex={0}>
      <code>
        {rows.map(({ number, text, tone, mark: [start, end] = [text.length, text.length] }) => (
          <span data-line={number} class={tone}>
            {visible(text.slice(indent, start))}
            {start < end && <mark>{visible(text.slice(start, end))}</mark>}
            {visible(text.slice(end))}
          </span>
        ))}
      </code>
    </pre>
  );
}

function sharedIndent([first = "", ...others]: string[]): number {
  let length = indentOf(first);
  while (!others.every((text) => text.startsWith(first.slice(0, length)))) length--;
  return length;
}

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

/** Buttons for a maintainer, of which the pressed one takes a vote back; for others, the counts alone. */
export function Votes({ visit, listed, next }: { visit: Visit; listed: ListedFinding; next: string }): VNode {
  const { account, session } = visit;
  const own = listed.votes.find(({ accountId }) => accountId === session.id);
  const choices = [true, false].map((useful) => {
    const count = listed.votes.filter((vote) => vote.accountId !== null && vote.useful === useful).length;
    const label = (
      <>
        <Thumb useful={useful} /> {useful ? "Useful" : "Not useful"} {count > 0 && <b>{grouped(count)}</b>}
      </>
    );
    return { useful, count, label, isOwn: own?.useful === useful };
  });
  if (!repositoryOf(visit, listed).canWrite) {
    return <p class="meta">{choices.map(({ count, label }) => count > 0 && <span>{label}</span>)}</p>;
  }
  return (
    <OwnForm session={session} action={accountPath(account, `findings/${listed.id}/vote`)} next={next} class="votes">
      {choices.map(({ useful, label, isOwn }) => {
        // The next poll would bring back a vote that still stands on GitHub.
        const isElsewhere = isOwn && own?.source !== "dashboard";
        const choice = useful ? "up" : "down";
        return (
          <button
            name="vote"
            value={isOwn ? "none" : choice}
            aria-pressed={isOwn}
            disabled={isElsewhere}
            title={isElsewhere ? "You voted on GitHub; take it back there" : undefined}
          >
            {label}
          </button>
        );
      })}
    </OwnForm>
  );
}

export function VoteWords({ vote: { source, login, useful, reason } }: { vote: ListedVote }): VNode {
  if (source === "merge") return <span>{useful ? "Changed before the merge" : "Merged unchanged"}</span>;
  const means = { reaction: "by reaction", reply: "by reply", dashboard: "on the dashboard" }[source];
  return (
    <span>
      <span class={useful ? "good" : "bad"}>
        <Thumb useful={useful} />
      </span>{" "}
      <b>{login}</b> voted {useful ? "useful" : "not useful"} {means}
      {reason && `: “${visible(reason)}”`}
    </span>
  );
}

function Thumb({ useful }: { useful: boolean }): VNode {
  return (
    <svg class={useful ? "thumb" : "thumb down"} viewBox="0 0 16 16" aria-hidden="true">
      <path d="M1 7h2.5v8H1zM5 7l3-6c1.5 0 2.2 1 2 2.4L9.6 6H14c.9 0 1.5.8 1.3 1.7l-1.3 6c-.2.8-.8 1.3-1.6 1.3H5z" />
    </svg>
  );
}
