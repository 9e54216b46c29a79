/** Findings, fixes and the useful rate over time, in all and by rule; and how far each repository has come. */

import type { VNode } from "preact";
import { counted, grouped, percent } from "../../core/numbers.js";
import { listAudits } from "../../store/audits.js";
import { listTrainings } from "../../store/knowledge/trainings.js";
import { countOpen, listActivity, type Activity } from "../../store/statistics.js";
import { page, type Reply } from "../pages/reply.js";
import { BarChart, ShareChart, Sparkline } from "./charts.js";
import { dayOf } from "./format.js";
import { chosen, chosenRepositories, Layout, RepositorySelect, Select, Table, type Visit } from "./layout.js";
import { accountPath } from "./paths.js";
import { isUnderWay, Repositories } from "./repositories.js";

const ranges = { month: "30 days", quarter: "13 weeks", year: "52 weeks" };
const sources = { "": "Everywhere", pulls: "Pull requests", audit: "Default branch" };
const dayMs = 86_400_000;

type Measure = Exclude<keyof Activity, "rule" | "period">;
/** By period. */
type Trend = Record<Measure, number[]>;

export async function overviewPage(visit: Visit): Promise<Reply> {
  const { context, account, fields } = visit;
  const { database } = context;
  const repositories = chosenRepositories(visit);
  const repositoryIds = repositories.map(({ id }) => id);
  const range = chosen(fields.range, ranges, "month");
  const source = chosen(fields.source, sources, "") || undefined;
  const starts = periodStarts(range, context.now());
  const [activity, open, trainings, audits] = await Promise.all([
    listActivity(database, { repositoryIds, source }, starts),
    countOpen(database, repositoryIds),
    listTrainings(database, account.installationId),
    listAudits(database, repositoryIds),
  ]);
  const progress = repositories.map((repository) => {
    const { id } = repository;
    return { repository, training: trainings.get(id), audit: audits.get(id), open: open.get(id) ?? 0 };
  });
  const { all, byRule } = trendsOf(activity, starts.length);
  const labels = starts.map(dayOf);
  const unit = range === "month" ? "day" : "week";
  const isStarting = progress.some(isUnderWay);

  const content = (
    <Layout visit={visit} tab="overview" title="Overview">
      <div class="heading">
        <h1>Overview</h1>
        <form class="filters">
          <RepositorySelect visit={visit} offersAll />
          <Select name="source" label="Found in" chosen={source} options={Object.entries(sources)} />
          <Select name="range" label="Last" chosen={range} options={Object.entries(ranges)} />
          <button>Show</button>
        </form>
      </div>
      {isStarting && (
        <div class="callout accent" role="status">
          <p>
            iffy is still reading some repositories. What it finds appears here as it goes, and none of it is posted.{" "}
            <a href={visit.url}>Refresh</a>
          </p>
        </div>
      )}
      <div class="tiles">
        <a class="card" href={accountPath(account, "findings", { repository: fields.repository })}>
          <Figure name="Open now" value={grouped(sum([...open.values()]))} note="on default branches" />
        </a>
        <div class="card">
          <Figure name="Found" value={grouped(sum(all.found))} note={`in ${ranges[range]}`} />
        </div>
        <div class="card">
          <Figure name="Fixed" value={grouped(sum(all.fixed))} note={`in ${ranges[range]}`} />
        </div>
        <div class="card">
          <Figure name="Useful" value={usefulRate(all)} note={`of ${counted(votesIn(all), "vote")}`} />
        </div>
      </div>
      {activity.length > 0 && <Charts trend={all} labels={labels} unit={unit} />}
      <Repositories visit={visit} progress={progress} />
      {byRule.length > 0 && <Rules visit={visit} byRule={byRule} source={source} />}
    </Layout>
  );
  return page(content);
}

/** Whole days or weeks, of which the last holds today. Weeks begin on Monday. */
function periodStarts(range: keyof typeof ranges, now: Date): Date[] {
  const [days, count] = ({ month: [1, 30], quarter: [7, 13], year: [7, 52] } as const)[range];
  const lastDay = Math.floor(now.getTime() / dayMs) - (days === 7 ? (now.getUTCDay() + 6) % 7 : 0);
  return Array.from({ length: count }, (_, at) => new Date((lastDay - days * (count - 1 - at)) * dayMs));
}

function trendsOf(activity: Activity[], count: number): { all: Trend; byRule: [string, Trend][] } {
  const zeros = (): number[] => Array<number>(count).fill(0);
  const empty = (): Trend => ({ found: zeros(), fixed: zeros(), useful: zeros(), notUseful: zeros() });
  const all = empty();
  const byRule = new Map<string, Trend>();
  for (const row of activity) {
    const own = byRule.get(row.rule) ?? empty();
    byRule.set(row.rule, own);
    for (const measure of Object.keys(all) as Measure[])
      for (const trend of [all, own]) trend[measure][row.period]! += row[measure];
  }
  return {
    all,
    byRule: [...byRule].sort(([a, one], [b, other]) => sum(other.found) - sum(one.found) || a.localeCompare(b)),
  };
}

function Figure({ name, value, note }: { name: string; value: string; note: string }): VNode {
  return (
    <>
      <span class="muted">{name}</span>
      <strong>{value}</strong>
      <small class="muted">{note}</small>
    </>
  );
}

function Charts({ trend, labels, unit }: { trend: Trend; labels: string[]; unit: string }): VNode {
  const shares = sharesOf(trend);
  const describe = (at: number): string =>
    shares[at] === undefined
      ? "no votes"
      : `${percent(shares[at])} of ${counted(trend.useful[at]! + trend.notUseful[at]!, "vote")}`;
  return (
    <div class="columns">
      <section class="card">
        <div class="heading">
          <h2>Findings and fixes by {unit}</h2>
          <p class="meta">
            <span class="key accent">Found</span>
            <span class="key good">Fixed</span>
          </p>
        </div>
        <BarChart
          labels={labels}
          series={[
            { name: "found", tone: "accent", values: trend.found },
            { name: "fixed", tone: "good", values: trend.fixed },
          ]}
        />
      </section>
      <section class="card">
        <div class="heading">
          <h2>Useful rate by {unit}</h2>
          <p class="meta">{votesIn(trend) > 0 ? "Share of maintainers' votes" : "No votes yet"}</p>
        </div>
        <ShareChart labels={labels} shares={shares} describe={describe} />
      </section>
    </div>
  );
}

function Rules({ visit, byRule, source }: { visit: Visit; byRule: [string, Trend][]; source?: string }): VNode {
  const { account, fields } = visit;
  return (
    <section class="card">
      <h2>By rule</h2>
      <Table label="By rule">
        <thead>
          <tr>
            <th>Rule</th>
            <th class="number">Found</th>
            <th class="number">Fixed</th>
            <th class="wide">Found and fixed over time</th>
            <th class="number wide">Votes</th>
            <th class="number">Useful</th>
            <th class="wide">Useful over time</th>
          </tr>
        </thead>
        <tbody>
          {byRule.map(([rule, trend]) => (
            <tr>
              <th scope="row">
                <a
                  href={accountPath(account, "findings", {
                    source: source ?? "all",
                    status: "any",
                    repository: fields.repository,
                    rule,
                  })}
                >
                  {rule}
                </a>
              </th>
              <td class="number">{grouped(sum(trend.found))}</td>
              <td class="number">{grouped(sum(trend.fixed))}</td>
              <td class="wide">
                <Sparkline
                  label={`Found: ${trend.found.join(", ")}`}
                  series={[
                    ["good", trend.fixed],
                    ["accent", trend.found],
                  ]}
                />
              </td>
              <td class="number wide">{grouped(votesIn(trend))}</td>
              <td class="number">{usefulRate(trend)}</td>
              <td class="wide">
                {votesIn(trend) > 0 && (
                  <Sparkline
                    label={`Useful votes: ${trend.useful.join(", ")}`}
                    series={[["accent", sharesOf(trend)]]}
                    top={1}
                  />
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </section>
  );
}

function sharesOf({ useful, notUseful }: Trend): (number | undefined)[] {
  return useful.map((count, at) => (count + notUseful[at]! > 0 ? count / (count + notUseful[at]!) : undefined));
}

function usefulRate(trend: Trend): string {
  return votesIn(trend) > 0 ? percent(sum(trend.useful) / votesIn(trend)) : "–";
}

function votesIn({ useful, notUseful }: Trend): number {
  return sum(useful) + sum(notUseful);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
