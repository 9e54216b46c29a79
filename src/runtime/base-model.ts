import type { Knowledge } from "../core/knowledge/knowledge.js";
import { openModel } from "../core/knowledge/model.js";
import { codec, readModelFile } from "./model-file.js";
import { packagePath } from "./package.js";

export const BASE_MODEL_PATH = packagePath("models/base.iffy");

let model: Knowledge | undefined;

/** What iffy knows before it has seen a repository. Opened once on each thread. */
export async function loadBaseModel(): Promise<Knowledge> {
  return (model ??= openModel(readModelFile(BASE_MODEL_PATH), codec));
}
