/** A table or a model on its way to other threads. Its memory is shared, and each thread opens it once. */

import { randomUUID } from "node:crypto";
import type { Knowledge } from "../core/knowledge/knowledge.js";
import { openModel } from "../core/knowledge/model.js";
import { readTable, type SharedTable } from "../core/knowledge/table-entries.js";
import type { FactTable } from "../core/knowledge/table.js";
import { codec, readModelFile } from "./model-file.js";

export type SharedKnowledge = { id: string } & ({ table: SharedTable } | { model: Uint8Array });

export function shareTable(table: FactTable): SharedKnowledge {
  return { id: randomUUID(), table: table.share() };
}

export function shareModelFile(path: string): SharedKnowledge {
  return { id: randomUUID(), model: readModelFile(path) };
}

let latest: { id: string; knowledge: Knowledge } | undefined;

export function openKnowledge(shared: SharedKnowledge): Knowledge {
  if (latest?.id !== shared.id) {
    const knowledge = "table" in shared ? readTable(shared.table, "repository") : openModel(shared.model, codec);
    latest = { id: shared.id, knowledge };
  }
  return latest.knowledge;
}
