/** This process's Prometheus metrics. No label names an account, a repository or a path. */

import { Counter, Gauge, Histogram, Registry } from "prom-client";

export class Metrics {
  readonly registry = new Registry();
  readonly webhooks = this.counter("webhooks_total", "Deliveries, by the status of the reply", ["status"]);
  readonly jobs = this.counter("jobs_total", "Attempts at jobs, by how they ended", ["job", "outcome"]);
  readonly findings = this.counter("findings_total", "Findings reported", ["rule"]);
  readonly votes = this.counter("votes_total", "Votes received", ["vote"]);
  readonly queueDepth = this.gauge("queue_jobs", "Jobs in the queue", ["lane", "state"]);
  readonly queueAge = this.gauge("queue_oldest_seconds", "Age of the next job in line", ["lane"]);
  readonly rateLimitLeft = this.gauge("rate_limit_remaining", "REST calls left this hour", ["installation"]);
  readonly reviewSeconds = new Histogram({
    name: "iffy_review_seconds",
    help: "Time to review a pull request",
    buckets: [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120],
    registers: [this.registry],
  });

  private counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> {
    return new Counter({ name: `iffy_${name}`, help, labelNames, registers: [this.registry] });
  }

  private gauge<Label extends string>(name: string, help: string, labelNames: Label[]): Gauge<Label> {
    return new Gauge({ name: `iffy_${name}`, help, labelNames, registers: [this.registry] });
  }
}
