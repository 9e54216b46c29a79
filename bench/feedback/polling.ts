/** What polling costs: 10,000 live comments on the fake GitHub, through one hour of the App's clock. */

import { pollVotesJob } from "../../src/jobs/feedback/poll.js";
import { startHarness } from "../../test/app/harness.js";
import { addLiveComments } from "../../test/app/live-comments.js";
import { percent, printTable, type Row } from "../tables.js";

const COMMENTS = 10_000;

export async function printPollingCost(): Promise<void> {
  const { app, github } = await startHarness();
  const rows: Row[] = [];
  for (const [name, days] of [
    ["all new", 0],
    ["spread over 30 days", 30],
  ] as const) {
    const repository = await github.createRepository(`org${days}/lib`, { files: { "README.md": "" } });
    const installation = await github.install(`org${days}`);
    const pull = await repository.openPullRequest({ files: { "a.c": "int a;\n" } });
    await app.idle();
    await addLiveComments({ app, github }, pull, COMMENTS, days);

    const before = { ...installation.used };
    for (let minute = 0; minute < 60; minute++) {
      // GitHub's clock stays, so that its meter counts the whole hour.
      app.advanceClock(60_000);
      github.advanceClock(-60_000);
      await app.context.queue.add(pollVotesJob, { installationId: installation.id });
      await app.idle();
    }
    const [polled] = await app.database.query<{ count: number }>(
      "SELECT count(*) FROM comment_polls JOIN findings ON id = finding_id WHERE repository_id = $1",
      [repository.id],
    );
    const points = installation.used.graphql - before.graphql;
    const share = percent(points, installation.limits.graphql, 1);
    rows.push([name, polled?.count ?? 0, points, share, installation.used.core - before.core]);
  }
  await app.close();
  printTable(
    "One hour of polling",
    ["Comments' ages", "Comments polled", "GraphQL points", "Of the limit", "REST calls"],
    rows,
  );
}
