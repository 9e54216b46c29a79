/** What each of the `Judge`'s threads runs. */

import { once } from "node:events";
import { parentPort, receiveMessageOnPort } from "node:worker_threads";
import { type Change, judgeChange } from "../core/change.js";
import type { Fetched } from "../core/knowledge/knowledge.js";
import { loadBaseModel } from "./base-model.js";
import type { Answer } from "./judge.js";
import { loadParser } from "./parser.js";
import { withSolver } from "./solver.js";

async function tell<Reply>(message: Answer | "ready"): Promise<Reply> {
  parentPort!.postMessage(message);
  const [reply] = await once(parentPort!, "message");
  return reply as Reply;
}

const neverNotified = new Int32Array(new SharedArrayBuffer(4));

/** Blocks this thread, in the middle of a rule if need be. */
function fetchNow(keys: string[]): Fetched {
  parentPort!.postMessage({ keys } satisfies Answer);
  for (;;) {
    const reply = receiveMessageOnPort(parentPort!);
    if (reply) return reply.message as Fetched;
    Atomics.wait(neverNotified, 0, 0, 0.5);
  }
}

const [parser, base] = await Promise.all([loadParser(), loadBaseModel()]);
for (let change = await tell<Change>("ready"); ;) {
  const verdict = await withSolver((solver) => judgeChange(change, parser, base, fetchNow, solver));
  change = await tell({ verdict });
}
