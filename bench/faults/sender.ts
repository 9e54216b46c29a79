/** Sends webhooks at a fixed pace, from a process of its own so that the fake GitHub's work is not in their times. */

import { createHmac } from "node:crypto";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { inflateRawSync } from "node:zlib";

export interface Order {
  url: string;
  secret: string;
  perSecond: number;
  deliveries: { guid: string; event: string; packed: Buffer }[];
}

export interface Reply {
  status: number;
  /** From when it was due, not from when it was sent, so that a stall counts against all that waited. */
  ms: number;
}

const [{ url, secret, perSecond, deliveries }] = (await once(process, "message")) as [Order];
const agent = new Agent({ keepAlive: true });
const messages = deliveries.map(({ guid, event, packed }) => {
  const body = inflateRawSync(packed);
  const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
  const named = { "x-github-event": event, "x-github-delivery": guid, "x-hub-signature-256": signature };
  return { body, headers: { ...named, "content-type": "application/json" } };
});

const startedAt = performance.now();
const replies: Promise<Reply>[] = [];
for (const [index, { body, headers }] of messages.entries()) {
  const dueAt = startedAt + (index * 1000) / perSecond;
  if (dueAt > performance.now()) await sleep(dueAt - performance.now());
  const status = new Promise<number>((resolve) => {
    request(url, { method: "POST", headers, agent }, (response) => resolve(response.resume().statusCode ?? 0))
      .on("error", () => resolve(0))
      .end(body);
  });
  replies.push(status.then((code) => ({ status: code, ms: performance.now() - dueAt })));
}
process.send!(await Promise.all(replies), () => process.exit());
