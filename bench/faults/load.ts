/** Floods a server and three workers on Redis with pull requests: how soon webhooks are answered, and whether memory grows. */

import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Service } from "../../test/app/service.js";
import type { PullRequest } from "../../test/fake-github/index.js";
import { sum } from "../tables.js";
import {
  cpuSeconds,
  drained,
  installMany,
  openNumbered,
  percentile,
  sourceWith,
  withDeployment,
} from "../deployment.js";
import type { Order, Reply } from "./sender.js";

export interface LoadOptions {
  reviews: number;
  perSecond: number;
  seconds: number;
}

/** Enough that GitHub's pause between one installation's writes does not set the pace. */
const installations = 100;

export function runLoad({ reviews, perSecond, seconds }: LoadOptions): Promise<{ figures: object; failures: object }> {
  // No poll may find the pull requests before their webhooks are sent.
  return withDeployment({ backEnd: "redis", workers: 3, env: { IFFY_POLL_SECONDS: "86400" } }, async (deployment) => {
    const { github, server, workers } = deployment;
    const repositories = await installMany(github, installations, { "lib.c": sourceWith() });
    await drained(server);

    const pulls: PullRequest[] = [];
    await github.webhooks.dropping(async () => {
      while (pulls.length < reviews) pulls.push(await openNumbered(repositories, pulls.length));
    });
    // Each one is stored as a job. Once all have been sent, they come again as duplicates.
    const events = github.webhooks.deliveries.filter(({ event }) => event === "pull_request");
    const count = Math.max(reviews, perSecond * seconds);
    const deliveries = Array.from({ length: count }, (_, index) => events[index % events.length]!);

    const cpuBefore = cpuSeconds([server]);
    const sending = send({ url: github.webhookUrl, secret: github.app.webhookSecret, perSecond, deliveries });
    const samples: Sample[] = [];
    const done = (): number => pulls.filter((pull) => pull.checkRun).length;
    for (let lastChangeAt = Date.now(); done() < reviews && Date.now() - lastChangeAt < 120_000; await sleep(2000)) {
      if (done() !== samples.at(-1)?.reviews) lastChangeAt = Date.now();
      samples.push({ reviews: done(), ...(await memoryOf(workers)) });
    }
    const replies = await sending;
    await drained(server);
    const ofServer = cpuSeconds([server]) - cpuBefore;

    const times = replies.map(({ ms }) => ms);
    const byQuarter = (kind: "resident" | "heap"): string =>
      [0, 1, 2, 3]
        .map((quarter) => samples.filter((sample) => Math.floor((4 * sample.reviews) / reviews) === quarter))
        .map((taken) =>
          percentile(
            taken.map((sample) => sample[kind]),
            0.5,
          ),
        )
        .join(", ");
    const figures = {
      Webhooks: replies.length,
      "Acknowledged in, p50, ms": percentile(times, 0.5),
      "Acknowledged in, p99, ms": percentile(times, 0.99),
      "Acknowledged in, at most, ms": percentile(times, 1),
      Reviews: done(),
      "Webhooks a second of the server's CPU": Math.round(replies.length / ofServer),
      "A worker's memory by quarter, MB": byQuarter("resident"),
      "Its heap by quarter, MB": byQuarter("heap"),
    };
    const failures = {
      "Webhooks not acknowledged": replies.filter(({ status }) => status !== 200).length,
      "Reviews lost": reviews - done(),
      "Comments repeated": github.duplicateComments().length,
    };
    return { figures, failures };
  });
}

interface Sample {
  reviews: number;
  resident: number;
  heap: number;
}

async function send(order: Order): Promise<Reply[]> {
  const sender = fork(new URL("sender.ts", import.meta.url), { serialization: "advanced" });
  sender.send(order);
  return (await once(sender, "message"))[0] as Reply[];
}

async function memoryOf(workers: Service[]): Promise<Omit<Sample, "reviews">> {
  const all = await Promise.all(workers.map((worker) => worker.metrics()));
  const megabytes = (name: string): number => sum(all, (metric) => metric(name)) / all.length / 2 ** 20;
  return { resident: megabytes("process_resident_memory_bytes"), heap: megabytes("nodejs_heap_size_used_bytes") };
}
