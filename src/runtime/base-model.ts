import { type Knowledge, noKnowledge } from "../core/knowledge/knowledge.js";

/** What iffy knows before it has seen a repository. */
export function loadBaseModel(): Promise<Knowledge> {
  return Promise.resolve(noKnowledge);
}
