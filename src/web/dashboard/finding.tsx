/** One finding, with its code, evidence and votes; and voting on it. */

import type { VNode } from "preact";
import { percent } from "../../core/numbers.js";
import { rules } from "../../core/rules/index.js";
import { dialectOf } from "../../core/source/dialect.js";
import { castVote } from "../../jobs/feedback/actions.js";
import { readFindings, type ListedFinding, type Status } from "../../store/finding-search.js";
import { page, redirect, Refusal, type Reply } from "../pages/reply.js";
import {
  Code,
  githubUrl,
  Place,
  PullLink,
  repositoryOf,
  StatusBadge,
  Suggestion,
  Votes,
  VoteWords,
} from "./finding-parts.js";
import { Prose, Time, visible } from "./format.js";
import { Layout, notFound, type Visit } from "./layout.js";
import { accountPath, localPath } from "./paths.js";

const meanings: Record<Status, string> = {
  open: "It was still there when iffy last looked.",
  fixed: "The condition was changed or removed.",
  dismissed: "A maintainer voted it down, so it is not reported again.",
  silenced: "An `iffy-ignore` comment silences it.",
  withdrawn: "Given what iffy has learnt since, or other settings, it is no longer reported.",
};

export async function findingPage(visit: Visit): Promise<Reply> {
  const listed = await findListed(visit);
  const { finding, votes } = listed;
  const consequence = finding.message.slice(finding.headline.length).trim();
  return page(
    <Layout visit={visit} tab="findings" title={`${visible(finding.path)}:${finding.line}`}>
      <p class="meta">
        <StatusBadge status={listed.status} />
        <Place visit={visit} listed={listed} />
      </p>
      <h1 class="sentence">
        <Prose text={finding.headline} />
      </h1>
      <section class="card">
        {consequence && (
          <p>
            <Prose text={consequence} />
          </p>
        )}
        <Code finding={finding} />
        {finding.suggestion !== undefined && (
          <>
            <h2>Suggestion</h2>
            <Suggestion finding={finding} />
          </>
        )}
      </section>
      <div class="columns">
        <Evidence visit={visit} listed={listed} />
        <section class="card" id="votes">
          <h2>Votes</h2>
          <ul class="plain">
            {votes.length === 0 && <li class="muted">None yet.</li>}
            {votes.map((vote) => (
              <li class="heading">
                <VoteWords vote={vote} />
                <small class="muted">
                  <Time at={vote.createdAt} />
                </small>
              </li>
            ))}
          </ul>
          {repositoryOf(visit, listed).canWrite ? (
            <Votes visit={visit} listed={listed} next={`${visit.url}#votes`} />
          ) : (
            <small class="muted">Voting takes write access to the repository.</small>
          )}
        </section>
      </div>
    </Layout>,
  );
}

function Evidence({ visit, listed }: { visit: Visit; listed: ListedFinding }): VNode {
  const { rule, confidence, ruleConfidence, evidence, example, pattern, condition, path } = listed.finding;
  const { name: repository, defaultBranch } = repositoryOf(visit, listed);
  const language = dialectOf(path)?.startsWith("cpp") ? "cpp" : undefined;
  const why = rules.find(({ name }) => name === rule)?.why;
  const facts = {
    Rule: (
      <>
        <a href={accountPath(visit.account, "findings", { source: "all", rule })}>{rule}</a>
        {why && (
          <p class="muted">
            <Prose text={why} />
          </p>
        )}
      </>
    ),
    Confidence: percent(confidence) + (ruleConfidence ? `, weighted from ${percent(ruleConfidence)}` : ""),
    Known: evidence && <Prose text={evidence} />,
    "Typical use": example && (
      <a href={githubUrl(visit, listed, `blob/${defaultBranch}/${example.path}`, `L${example.line}`)}>
        {visible(example.path)}:{example.line}
      </a>
    ),
    Pattern: (
      <a href={accountPath(visit.account, "patterns", { repository, condition, language })}>
        <code>{visible(pattern)}</code>
      </a>
    ),
    Function: listed.finding.function && <code>{visible(listed.finding.function)}</code>,
    Found: (
      <>
        {listed.pullNumber === null ? "By the audit" : <PullLink visit={visit} listed={listed} />},{" "}
        <Time at={listed.createdAt} />
      </>
    ),
    Status: <Prose text={meanings[listed.status]} />,
  };
  return (
    <section class="card">
      <h2>Evidence</h2>
      <dl class="facts">
        {Object.entries(facts).map(([name, value]) => value && [<dt>{name}</dt>, <dd>{value}</dd>])}
      </dl>
    </section>
  );
}

export async function vote(visit: Visit): Promise<Reply> {
  const { context, account, session, fields } = visit;
  const listed = await findListed(visit);
  if (!repositoryOf(visit, listed).canWrite) {
    throw new Refusal(403, "Only maintainers vote", "Voting takes write access to the finding's repository.");
  }
  if (!["up", "down", "none"].includes(fields.vote ?? "")) {
    throw new Refusal(400, "That is no vote", "Use the buttons beside the finding.");
  }
  const own = listed.votes.find(({ accountId, source }) => accountId === session.id && source === "dashboard");
  await castVote(context, account.installationId, {
    // The same fault can be listed for a pull request and for the default branch, and has one vote from each person.
    findingId: own?.findingId ?? listed.id,
    source: "dashboard",
    account: { id: session.id, login: session.login },
    useful: fields.vote === "none" ? undefined : fields.vote === "up",
  });
  return redirect(localPath(fields.next));
}

async function findListed({ context, account, id }: Visit): Promise<ListedFinding> {
  const [listed] = await readFindings(
    context.database,
    account.repositories.map((repository) => repository.id),
    [id],
  );
  if (!listed) throw notFound();
  return listed;
}
