/** Signed deliveries. As on GitHub, one that fails is logged and never sent again unless the App asks. */
import { createHmac, randomUUID } from "node:crypto";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { FakeGitHub } from "./github.js";

export interface Delivery {
  /** Its place in the log, from 1. The API shows it as a number over 2^53. */
  number: number;
  guid: string;
  event: string;
  action: string | null;
  installationId: number | null;
  repositoryId: number | null;
  redelivery: boolean;
  deliveredAt: string;
  /** 0 when nothing answered. */
  status: number;
  durationMs: number;
  /** The body, compressed: a benchmark keeps tens of thousands. */
  packed: Buffer;
}

type Message = Pick<Delivery, "guid" | "event" | "action" | "installationId" | "repositoryId" | "packed">;
type Payload = { action?: string; installation?: object; repository?: object; [field: string]: unknown };

export class Webhooks {
  /** Finished attempts, oldest first. */
  readonly deliveries: Delivery[] = [];
  timeoutMs = 10_000;
  /** The switch in the App's settings. */
  active = true;
  private mode: "send" | "drop" | "skip" = "send";
  private held?: Message[];

  constructor(private readonly github: FakeGitHub) {}

  async send(event: string, payload: Payload): Promise<Delivery | undefined> {
    if (!this.active || this.mode === "skip") return undefined;
    const message: Message = {
      guid: randomUUID(),
      event,
      action: payload.action ?? null,
      installationId: payload.installation?.["id"] ?? null,
      repositoryId: payload.repository?.["id"] ?? null,
      packed: deflateRawSync(JSON.stringify(payload), { level: 1 }),
    };
    if (this.mode === "drop") return this.log(message, { status: 0, durationMs: 0, redelivery: false });
    if (!this.held) return this.deliver(message, false);
    this.held.push(message);
    return undefined;
  }

  /** What happens inside `scenario` is logged as undelivered, as when the App is down. */
  dropping<T>(scenario: () => Promise<T>): Promise<T> {
    return this.during("drop", scenario);
  }

  /** What happens inside `scenario` causes no event at all. */
  silently<T>(scenario: () => Promise<T>): Promise<T> {
    return this.during("skip", scenario);
  }

  /** Delays events until `release`. */
  hold(): this {
    this.held ??= [];
    return this;
  }

  async release({ reverse = false } = {}): Promise<void> {
    const messages = this.held ?? [];
    this.held = undefined;
    for (const message of reverse ? messages.toReversed() : messages) await this.deliver(message, false);
  }

  duplicate(delivery: Delivery, { newGuid = false } = {}): Promise<Delivery> {
    return this.deliver(newGuid ? { ...delivery, guid: randomUUID() } : delivery, false);
  }

  async deliver(message: Message, redelivery: boolean): Promise<Delivery> {
    const { webhookUrl, app } = this.github;
    // Nothing leaves the machine, whatever address a manifest registered.
    if (!/^http:\/\/(127\.0\.0\.1|localhost):\d+\//.test(`${webhookUrl}/`))
      return this.log(message, { status: 0, durationMs: 0, redelivery });
    const body = inflateRawSync(message.packed);
    const headers = {
      "content-type": "application/json",
      "x-github-event": message.event,
      "x-github-delivery": message.guid,
      "x-hub-signature-256": `sha256=${createHmac("sha256", app.webhookSecret).update(body).digest("hex")}`,
    };
    const started = performance.now();
    const status = await fetch(webhookUrl, {
      method: "POST",
      headers,
      body,
      signal: AbortSignal.timeout(this.timeoutMs),
    })
      .then((response) => response.arrayBuffer().then(() => response.status))
      .catch(() => 0);
    return this.log(message, { status, durationMs: performance.now() - started, redelivery });
  }

  private log(message: Message, outcome: Pick<Delivery, "status" | "durationMs" | "redelivery">): Delivery {
    const delivery = {
      ...message,
      ...outcome,
      number: this.deliveries.length + 1,
      deliveredAt: this.github.timestamp(),
    };
    this.deliveries.push(delivery);
    return delivery;
  }

  private async during<T>(mode: "drop" | "skip", scenario: () => Promise<T>): Promise<T> {
    const before = this.mode;
    this.mode = mode;
    return scenario().finally(() => (this.mode = before));
  }
}
