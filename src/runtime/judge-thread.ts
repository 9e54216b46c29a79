/** What each of the `Judge`'s threads runs. */

import { once } from "node:events";
import { judgeChange, type Verdict } from "../core/change.js";
import { loadBaseModel } from "./base-model.js";
import type { JudgeTask } from "./judge.js";
import { loadParser } from "./parser.js";

export default async function judge({ change, port }: JudgeTask): Promise<Verdict> {
  const [parser, base] = await Promise.all([loadParser(), loadBaseModel()]);
  return judgeChange(change, parser, base, async (keys) => {
    port.postMessage(keys);
    const [tallies] = await once(port, "message");
    if (!tallies) throw new Error("the pattern table could not be read");
    return tallies;
  });
}
