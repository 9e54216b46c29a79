/** Replays a project's commits as pull requests through the whole App: how much iffy says, how soon, and at what cost. */

import { rmSync } from "node:fs";
import { Command } from "commander";
import { failedResult } from "../src/github/check-result.js";
import { listTrainings } from "../src/store/knowledge/trainings.js";
import { startHarness } from "../test/app/harness.js";
import { excerpt } from "./excerpt.js";
import { percentile } from "./deployment.js";
import { makeSharedDirectory, startPostgres } from "./stores.js";
import { chooseHistory, type Choice } from "./replay/history.js";
import { replay, type Replayed } from "./replay/replay.js";
import { printTable, sum } from "./tables.js";

const options = new Command("bench:replay")
  .option("--project <name>", "a name in corpus.json, or owner/name", "curl")
  .option("--from <commit>", "start after this commit (default: the pin; without one, the latest commits)")
  .option("--commits <count>", "how many commits", Number, 200)
  .option("--refactorings", "only commits whose subjects call them refactorings")
  .option("--settings <yaml>", "the organisation's iffy.yml, such as 'confidence: 0.5'")
  .option("--postgres [folder]", "on Postgres: empty, or in the organisation that `bench:training --keep` left there")
  .option("--comments", "print every comment, with its code")
  .option("--check-runs", "print every check run that has something to list")
  .parse()
  .opts<Choice & { settings?: string; postgres?: string | true; comments?: true; checkRuns?: true }>();

const history = chooseHistory(options);
const directory = makeSharedDirectory();
const kept = options.postgres === true ? undefined : options.postgres;
const postgres = options.postgres ? await startPostgres(directory, kept) : undefined;
const harness = await startHarness({ env: postgres && { DATABASE_URL: postgres.url } });
try {
  const results: Replayed[] = [];
  for await (const result of replay(harness, history, options.settings)) {
    results.push(result);
    if (options.comments) await printComments(result);
    if (options.checkRuns) printCheckRun(result);
  }
  printSummary(results, await linesLearnt());
} finally {
  await harness.app.close();
  await postgres?.stop("SIGQUIT");
  rmSync(directory, { recursive: true });
}

async function printComments({ commit, pull }: Replayed): Promise<void> {
  for (const { path, originalLine: line, body } of pull.comments) {
    const code = excerpt((await pull.repository.read(path, commit.sha))!, { line, endLine: line }, ">", 8);
    console.log(`\n=== ${commit.sha.slice(0, 10)} ${path}:${line} (${commit.subject})\n${code}\n\n${body}`);
  }
}

function printCheckRun({ commit, pull }: Replayed): void {
  const { title, summary, text } = pull.checkRun!.output;
  if (text) console.log(`\n=== ${commit.sha.slice(0, 10)} (${commit.subject})\n${title}\n\n${summary}\n\n${text}`);
}

async function linesLearnt(): Promise<number> {
  const trainings = await listTrainings(harness.app.database, harness.github.installations[0]!.id);
  return sum([...trainings.values()], ({ lines }) => lines);
}

function printSummary(results: Replayed[], lines: number): void {
  const withSource = results.filter(({ sourceFiles }) => sourceFiles > 0);
  const commented = results.filter(({ pull }) => pull.comments.length > 0);
  const comments = sum(results, ({ pull }) => pull.comments.length);
  const faults = {
    "Over 12 calls plus two a file": results.filter(({ calls, sourceFiles }) => calls > 12 + 2 * sourceFiles).length,
    "Rejected anchors": harness.github.rejectedReviews.length,
    "Failed reviews": results.filter(({ pull }) => pull.checkRun!.output.title === failedResult().title).length,
    "Warnings and errors logged": harness.app.problems().length,
  };
  printTable(
    `${history.name}, ${history.commits[0]!.sha.slice(0, 10)} to ${history.commits.at(-1)!.sha.slice(0, 10)}`,
    ["", "Count"],
    [
      ["Lines learnt", lines],
      ["Pull requests", results.length],
      ["With C or C++", withSource.length],
      ["With a comment", commented.length],
      ["Comments", comments],
      ["Comments per pull request", (comments / results.length).toFixed(3)],
      ...Object.entries(faults),
    ],
  );
  printTable(
    "For each pull request. Times include the fake GitHub's own, but no pause between writes.",
    ["", "p50", "p99", "Most"],
    [
      ["Webhook to review, ms", ...percentiles(results.map(({ ms }) => ms))],
      ["The same, with C or C++", ...percentiles(withSource.map(({ ms }) => ms))],
      ...(commented.length > 0 ? [["The same, with a comment", ...percentiles(commented.map(({ ms }) => ms))]] : []),
      ["CPU time, ms", ...percentiles(results.map(({ cpuMs }) => cpuMs))],
      ["API calls", ...percentiles(results.map(({ calls }) => calls))],
      ["C and C++ files", ...percentiles(results.map(({ sourceFiles }) => sourceFiles))],
    ],
  );
  for (const problem of [...harness.github.rejectedReviews, ...harness.app.problems()].slice(0, 10))
    console.error(problem);
  if (Object.values(faults).some(Boolean)) process.exitCode = 1;
}

function percentiles(values: number[]): number[] {
  return [0.5, 0.99, 1].map((share) => percentile(values, share));
}
