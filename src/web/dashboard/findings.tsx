/** The list of findings: by default, what the audit says is wrong on the default branches now. */

import type { VNode } from "preact";
import { counted, percent } from "../../core/numbers.js";
import { rules } from "../../core/rules/index.js";
import { listAudits } from "../../store/audits.js";
import { searchFindings, type ListedFinding } from "../../store/finding-search.js";
import { listTrainings } from "../../store/knowledge/trainings.js";
import { page, redirect, type Reply } from "../pages/reply.js";
import { Code, Place, PullLink, StatusBadge, statuses, Votes } from "./finding-parts.js";
import { Prose, Time } from "./format.js";
import { chosen, chosenRepositories, Empty, Layout, pageNumberOf, Pager, RepositorySelect, Select } from "./layout.js";
import type { Visit } from "./layout.js";
import { accountPath } from "./paths.js";
import { isUnderWay } from "./repositories.js";

const pageSize = 25;
const sources = { audit: "Default branch", pulls: "Pull requests", all: "Everywhere" };
const anyStatus = { ...statuses, any: "Any" };
const orders = { confidence: "Most confident", newest: "Newest" };
const ruleOptions = [...rules.map(({ name }) => name), "custom"].sort().map((name) => [name, name] as const);

export async function findingsPage(visit: Visit): Promise<Reply> {
  const { context, account } = visit;
  const { kept, ...fields } = visit.fields;
  const { rule, path } = fields;
  const repositoryIds = chosenRepositories(visit).map(({ id }) => id);
  const source = chosen(fields.source, sources, "audit");
  const status = chosen(fields.status, anyStatus, "open");
  const order = chosen(fields.order, orders, "confidence");
  const number = pageNumberOf(fields);
  const search = {
    repositoryIds,
    rule,
    path,
    source: source === "all" ? undefined : source,
    status: status === "any" ? undefined : status,
    keptId: /^\d{1,15}$/.test(kept ?? "") ? Number(kept) : undefined,
  };
  const { total, findings } = await searchFindings(context.database, search, {
    order,
    offset: (number - 1) * pageSize,
    limit: pageSize,
  });
  const pages = Math.max(1, Math.ceil(total / pageSize));
  if (number > pages) return redirect(accountPath(account, "findings", { ...fields, page: pages }));
  const gap = source === "pulls" ? undefined : await describeGap(visit, repositoryIds);

  return page(
    <Layout visit={visit} tab="findings" title="Findings">
      <div class="heading">
        <h1>Findings</h1>
        <p class="muted" role="status">
          {counted(total, "finding")}
        </p>
      </div>
      <form class="filters">
        <RepositorySelect visit={visit} offersAll />
        <Select name="source" label="Found in" chosen={source} options={Object.entries(sources)} />
        <Select name="status" label="Status" chosen={status} options={Object.entries(anyStatus)} />
        <Select name="rule" label="Rule" chosen={rule} options={[["", "All"], ...ruleOptions]} />
        <div class="field">
          <label for="path">Path contains</label>
          <input id="path" name="path" value={path} autocapitalize="off" spellcheck={false} />
        </div>
        <Select name="order" label="First" chosen={order} options={Object.entries(orders)} />
        <button>Show</button>
      </form>
      {gap && (
        <div class="callout accent">
          <p>
            {gap} <a href={accountPath(account, "overview")}>See the progress</a>
          </p>
        </div>
      )}
      {total === 0 ? (
        <Empty title={gap ? "No findings yet" : "No findings"}>Nothing that iffy has found fits these filters.</Empty>
      ) : (
        <ol class="card list">
          {findings.map((listed) => (
            <Entry
              visit={visit}
              listed={listed}
              next={accountPath(account, "findings", { ...fields, kept: listed.id })}
            />
          ))}
        </ol>
      )}
      <Pager visit={{ ...visit, fields }} tab="findings" page={number} hasNext={number < pages} pages={pages} />
    </Layout>,
  );
}

/** An empty list must not pass for clean code. */
async function describeGap({ context: { database }, account }: Visit, ids: number[]): Promise<string | undefined> {
  const [trainings, audits] = await Promise.all([
    listTrainings(database, account.installationId),
    listAudits(database, ids),
  ]);
  const states = ids.map((id) => ({ training: trainings.get(id), audit: audits.get(id) }));
  const failed = states.filter(({ training, audit }) => training?.state === "failed" || audit?.failedAt).length;
  const unfinished = states.filter(isUnderWay).length;
  if (failed > 0) return `iffy could not finish reading ${counted(failed, "repository", "repositories")}.`;
  return unfinished > 0
    ? `The audit of ${counted(unfinished, "repository", "repositories")} has not finished.`
    : undefined;
}

function Entry({ visit, listed, next }: { visit: Visit; listed: ListedFinding; next: string }): VNode {
  const { id, finding } = listed;
  return (
    <li id={`finding-${id}`}>
      <p class="meta">
        <StatusBadge status={listed.status} />
        <Place visit={visit} listed={listed} />
        {listed.pullNumber !== null && <PullLink visit={visit} listed={listed} />}
      </p>
      <h2>
        <a href={accountPath(visit.account, `findings/${id}`)}>
          <Prose text={finding.headline} />
        </a>
      </h2>
      <Code finding={finding} context={1} />
      <div class="heading">
        <p class="meta">
          <span>{finding.rule}</span>
          <span>{percent(finding.confidence)} confidence</span>
          {finding.evidence && (
            <span>
              <Prose text={finding.evidence} />
            </span>
          )}
          <Time at={listed.createdAt} />
        </p>
        <Votes visit={visit} listed={listed} next={`${next}#finding-${id}`} />
      </div>
    </li>
  );
}
