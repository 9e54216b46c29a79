/** What each of the `Judge`'s threads runs. */

import { once } from "node:events";
import { parentPort } from "node:worker_threads";
import { type Change, judgeChange } from "../core/change.js";
import { loadBaseModel } from "./base-model.js";
import type { Answer } from "./judge.js";
import { loadParser } from "./parser.js";
import { withSolver } from "./solver.js";

async function tell<Reply>(message: Answer | "ready"): Promise<Reply> {
  parentPort!.postMessage(message);
  const [reply] = await once(parentPort!, "message");
  return reply as Reply;
}

const [parser, base] = await Promise.all([loadParser(), loadBaseModel()]);
for (let change = await tell<Change>("ready"); ;) {
  const verdict = await withSolver((solver) => judgeChange(change, parser, base, (keys) => tell({ keys }), solver));
  change = await tell({ verdict });
}
