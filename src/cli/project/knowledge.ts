/** What a project's files are judged by: the project itself, or a trained model. */

import { FactTable } from "../../core/knowledge/table.js";
import { type SharedKnowledge, shareModelFile, shareTable } from "../../runtime/shared-knowledge.js";
import type { Threads } from "../../runtime/threads.js";
import { withFile } from "../errors.js";
import { FactCache } from "./cache.js";
import { learnFrom, noStats } from "./learning.js";
import type { Workspace } from "./workspace.js";

export interface KnowledgeOptions {
  model?: string;
  cache: boolean;
  threads?: number;
}

export async function knowledgeFor(
  workspace: Workspace,
  threads: Threads,
  { model, cache: isCached }: KnowledgeOptions,
): Promise<SharedKnowledge> {
  if (model !== undefined) return withFile(model, () => shareModelFile(model));
  const table = new FactTable();
  const cache = isCached ? new FactCache(workspace.root) : undefined;
  try {
    await learnFrom(workspace, { threads, cache, taught: new Set(), stats: noStats(), add: table.add.bind(table) });
  } finally {
    cache?.close();
  }
  return shareTable(table);
}
